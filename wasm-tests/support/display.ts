import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** An X display that nobody sees. `env` puts a program on it, and keeps it off the user's desktop. */
export async function startDisplay() {
  const options = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1360x1200x24"];
  const server = spawn("Xvfb", options, { stdio: ["ignore", "pipe", "ignore"] });
  const [number] = await once(createInterface(server.stdout), "line");
  return {
    env: { DISPLAY: `:${number}`, GDK_BACKEND: "x11", DBUS_SESSION_BUS_ADDRESS: "disabled:", NO_AT_BRIDGE: "1" },
    close: () => server.kill(),
  };
}
