// The entry point of every npm script. It is plain JavaScript because it must run before any package is
// installed; it installs them, then hands over to tasks.ts.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Building Cairn needs Node 20.19 or newer; this is Node ${process.versions.node}.`);
  process.exit(2);
}

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

// Written last, so that an interrupted install is repeated.
const installedLock = "node_modules/.installed-lock.json";
const lock = readFileSync("package-lock.json", "utf8");
if (!existsSync(installedLock) || readFileSync(installedLock, "utf8") !== lock) {
  const startedMs = performance.now();
  process.stdout.write("Install npm packages ... ");
  const { status } = spawnSync("npm", ["ci", "--include=dev", "--ignore-scripts", "--loglevel=error"], {
    stdio: ["ignore", "ignore", "inherit"],
  });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(installedLock, lock);
  console.log(`${((performance.now() - startedMs) / 1000).toFixed(1)} s`);
}

const { register } = await import("tsx/esm/api");
register();
await import("./tasks.ts");
