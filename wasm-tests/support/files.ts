import { execFile, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const SAMPLES = resolve(ROOT, process.env.CAIRN_SAMPLES ?? "../shared/data");

export const HAS_SAMPLES = existsSync(SAMPLES);
export const sample = (path) => join(SAMPLES, path);
export const fixture = (path) => join(ROOT, "native-tests/fixtures", path);

/** The missions whose lengths are known. */
export const KNOWN_MISSIONS = {
  "dem/mdrs_urc2024_site_1m_cog.tif": "38.425776,-110.784407\n38.426363,-110.785093\n38.425900,-110.783112",
  "lidar/isprs_samp53.laz": "48.936484,8.928812\n48.938734,8.931021",
};

/** Two waypoints on the plane that the fixtures show. */
export const PLANE_MISSION = "38.40635, -110.79195, Base\n38.40643, -110.79188, Post";

/** Without what `npm test` sets, which would point npm back at the checkout and have it skip development packages. */
export const USER_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(NODE_ENV$|npm_(?!config_(registry|cache)))/.test(name)),
);

export function scratchFolder() {
  const path = mkdtempSync(join(tmpdir(), "cairn-test-"));
  return { path, file: (name) => join(path, name), remove: () => rmSync(path, { recursive: true }) };
}

const { bin } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
export const PROGRAMS = { native: [join(ROOT, "build/native/cairn")], wasm: [process.execPath, join(ROOT, bin.cairn)] };

/** Runs the command line, with `input` as standard input. */
export function cairn(program, args, input = "") {
  const [command, ...prefix] = PROGRAMS[program];
  const { status, stdout, stderr } = spawnSync(command, [...prefix, ...args], { input, encoding: "utf8" });
  return { status, stdout, stderr, json: args.includes("--json") ? JSON.parse(stdout) : undefined };
}

/** The same without blocking, so that a server in this process can answer it. */
export function cairnAsync(program, args, onStart = (_child) => {}) {
  const [command, ...prefix] = PROGRAMS[program];
  // libcurl would send even loopback requests to a proxy that the environment names.
  const env = { ...process.env, no_proxy: "127.0.0.1" };
  return new Promise((resolve) => {
    const child = execFile(command, [...prefix, ...args], { env }, (_, stdout, stderr) => {
      const json = args.includes("--json") && stdout ? JSON.parse(stdout) : undefined;
      resolve({ status: child.exitCode, signal: child.signalCode, stdout, stderr, json });
    });
    onStart(child);
  });
}
