// When npm's `prepare` builds, with the real npm and run.mjs, in a project whose only task is to note that it ran.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ROOT, scratchFolder, USER_ENV } from "../support/files.ts";

const scratch = scratchFolder();
const log = scratch.file("tasks.log");
const { scripts } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

const FILES = {
  "checkout/package.json": JSON.stringify({
    name: "stand-in",
    version: "1.0.0",
    type: "module",
    scripts,
    devDependencies: { tsx: "file:tsx" },
  }),
  "checkout/.gitignore": "node_modules",
  "checkout/scripts/run.mjs": readFileSync(join(ROOT, "scripts/run.mjs")),
  "checkout/scripts/tasks.ts": `import fs from "node:fs"; fs.appendFileSync(${JSON.stringify(log)}, process.argv[2]); console.log("Built");`,
  // The checkout's own, so that no registry is needed.
  "checkout/tsx/package.json": JSON.stringify({ name: "tsx", version: "1.0.0", exports: { "./esm/api": "./api.mjs" } }),
  "checkout/tsx/api.mjs": `export * from "${pathToFileURL(join(ROOT, "node_modules/tsx/dist/esm/api/index.mjs"))}";`,
  "app/package.json": "{}",
};

/** What a command prints, and the tasks that it ran. */
function run(folder, command) {
  writeFileSync(log, "");
  const env = { ...USER_ENV, npm_config_offline: "true", npm_config_audit: "false" };
  const printed = execFileSync("sh", ["-ec", command], {
    cwd: scratch.file(folder),
    env,
    encoding: "utf8",
    stdio: "pipe",
  });
  return { printed, tasks: readFileSync(log, "utf8") };
}

afterAll(scratch.remove);

describe.skipIf(!process.env.CAIRN_FULL)("prepare", () => {
  beforeAll(() => {
    for (const [path, text] of Object.entries(FILES)) {
      mkdirSync(dirname(scratch.file(path)), { recursive: true });
      writeFileSync(scratch.file(path), text);
    }
    run("checkout", "npm install --package-lock-only --ignore-scripts; git init; git add .");
    run("checkout", "git -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit -m Start");
  });

  test("npm ci builds nothing, and the next task does not install again", () => {
    const { printed, tasks } = run("checkout", "npm ci; npm run lint");
    expect(tasks).toBe("lint");
    expect(printed).not.toContain("Install npm packages");
  });

  test("npm pack builds once, and prints only the tarball's name", () => {
    expect(run("checkout", "npm pack --silent")).toEqual({ printed: "stand-in-1.0.0.tgz\n", tasks: "prepare" });
  });

  test("an install from git builds once", () => {
    expect(run("app", `npm install git+${pathToFileURL(scratch.file("checkout"))}`).tasks).toBe("prepare");
  });
});
