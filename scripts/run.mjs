// The entry point of every npm script. It is plain JavaScript because it must run before any package is
// installed; it installs them, then hands over to tasks.ts.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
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

// npm runs `prepare` before it packs Cairn, as it must to install from git, but also after it has installed a checkout's
// own packages. Only packing needs a build.
if (process.argv[2] === "prepare") {
  const { npm_command: command = "", npm_config_local_prefix: project = "." } = process.env;
  // npm 10 runs it for `npm pack --ignore-scripts` too.
  if (process.env.npm_config_ignore_scripts === "true") process.exit(0);
  if (!/^(pack|publish|run)/.test(command) && realpathSync(project) === process.cwd()) {
    if (existsSync("node_modules/tsx")) writeFileSync(installedLock, lock);
    process.exit(0);
  }
  // Standard output is npm's own: scripts read the tarball's name from it.
  process.stdout.write = process.stderr.write.bind(process.stderr);
}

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
