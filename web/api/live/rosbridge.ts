import { CairnError } from "../errors.ts";
import type { FixSource } from "../live-types.ts";
import { socketClass } from "../platform.ts";
import type { Connect } from "./link.ts";
import { NavSatFixes } from "./nav-sat-fix.ts";

const DEFAULT_TOPIC = "/fix";
/** For the socket to open, and again for ROS to find the publisher. */
const PATIENCE_S = 10;
/** A socket can die unheard when a radio drops out. It is given up after so many times the age of a stale fix. */
const STALE_SPANS = 3;
const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;

const badSetting = (setting: string, message: string) =>
  new CairnError({ code: "bad_setting", message, settings: [setting] });

const insecure = ({ host }: URL) =>
  badSetting(
    "url",
    `An https page may not open ws://${host}. Open Cairn over http or from localhost, forward the port to ` +
      "ws://localhost, or give rosbridge a certificate and use wss://.",
  );

function socketAddress(url: string): URL {
  const address = URL.canParse(url) ? new URL(url) : undefined;
  if (!address || !/^wss?:$/.test(address.protocol) || address.href.includes("#"))
    throw badSetting("url", `"${url}" is not rosbridge's address, which is like ws://192.168.1.20:9090.`);
  if (globalThis.location?.protocol === "https:" && address.protocol === "ws:" && !LOOPBACK.test(address.hostname))
    throw insecure(address);
  return address;
}

function topicName(topic: string): string {
  const name = typeof topic === "string" ? topic.trim().replace(/^\/?/, "/") : "";
  if (/^(\/\w+)+$/.test(name)) return name;
  throw badSetting("topic", `"${topic}" is not the name of a topic, which is like /gps/fix.`);
}

/** `NavSatFix` from a topic of ROS 1 or 2. */
export async function rosbridgeSource({ url, topic }: Extract<FixSource, { kind: "rosbridge" }>): Promise<Connect> {
  const address = socketAddress(url);
  const name = topicName(topic || DEFAULT_TOPIC);
  const [{ subscribe }, Socket] = await Promise.all([import("./ros-subscription.ts"), socketClass()]).catch((error) => {
    const message = `The code for rosbridge could not be loaded (${error.message}). Reload the page while online.`;
    throw new CairnError({ code: "download_failed", message });
  });
  const fixes = new NavSatFixes();
  const unreachable = `There is no answer from ${address.host}. Check the address, the network, and that rosbridge is running.`;
  const silent = `No new fix has come on ${name}. Check the link, and that the rover publishes NavSatFix there.`;

  return (link, signal) =>
    new Promise((resolve, reject) => {
      if (signal.aborted) return resolve("");
      let socket: WebSocket;
      try {
        socket = new Socket(address.href);
      } catch (error) {
        if ((error as Error).name !== "SecurityError") throw error;
        return reject(insecure(address));
      }
      let watchdog: ReturnType<typeof setTimeout>;
      let loss = unreachable;
      const expectWithin = (seconds: number, otherwise: string) => {
        clearTimeout(watchdog);
        watchdog = setTimeout(() => resolve(otherwise), 1000 * seconds);
      };
      const mostSilenceS = STALE_SPANS * link.staleAfterS;
      expectWithin(PATIENCE_S, unreachable);
      const leave = subscribe(socket, name, {
        onOpen() {
          loss = `The connection to ${address.host} was lost.`;
          fixes.restart();
          expectWithin(Math.max(PATIENCE_S, mostSilenceS), silent);
          link.opened(silent);
        },
        onMessage(message) {
          // A backlog does not count as life: connecting again is what clears it.
          if (fixes.add(message, link) && !signal.aborted) expectWithin(mostSilenceS, silent);
        },
        onRefusal: (reason) => resolve(`rosbridge refused to give ${name}: ${reason}`),
        onClose: () => resolve(loss),
      });
      const end = () => {
        clearTimeout(watchdog);
        leave();
        resolve("");
      };
      signal.addEventListener("abort", end, { once: true });
    });
}
