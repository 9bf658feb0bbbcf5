// The manual, as docs/development.md describes: its links lead somewhere, and its examples run as they are written.
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, relative } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { nativeToolchain } from "../../scripts/toolchain/conda.ts";
import { cairn, PROGRAMS, ROOT, scratchFolder } from "../support/files.ts";
import { codeBlocks, PAGES, prose } from "../support/markdown.ts";

const PEERS = process.env.CAIRN_PEERS;
const { scripts, name, version, bin } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

/** The browser tests and the benchmarks run these pages' examples. */
const RUN_ELSEWHERE = ["install", "embedding", "hosting", "performance"].map((name) => `docs/${name}.md`);
const RUNNERS = { sh: ["bash", "-ec"], js: ["node", "--input-type=module", "--eval"], python: ["python", "-c"] };

const setsUp = ({ language, code }) => language === "sh" && /^(\w+=\S+ )*(npm|micromamba) /m.test(code);
/** A step to run, what the step before it prints, or with a title a file that a step reads. */
const isRunOrRead = (block) => !setsUp(block) && (block.title || block.language !== "text");
const needsPeers = ({ language, code }) => language === "python" || code.startsWith("parallel ");

/** As GitHub names them. */
function anchorsOf(page) {
  return Array.from(prose(page).matchAll(/^#+ (.+)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

function linksOf(page) {
  return Array.from(prose(page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g), ([, path, anchor]) => ({
    path: path ? relative(ROOT, join(ROOT, dirname(page), path)) : page,
    anchor,
  }));
}

describe("What the manual names", () => {
  test.each(PAGES)("%s links to files and headings that exist", (page) => {
    const isBroken = ({ path, anchor }) =>
      !existsSync(join(ROOT, path)) || (anchor && !anchorsOf(path).includes(anchor));
    expect(linksOf(page).filter(isBroken)).toEqual([]);
  });

  test("the pages that show how to use a part have examples to run", () => {
    const guides = ["api", "cli", "cpp", "live", "maze", "obstacles", "rehearsing", "scenarios"].map(
      (name) => `docs/${name}.md`,
    );
    expect(guides.filter((page) => !codeBlocks(page).some(isRunOrRead))).toEqual([]);
  });

  test("the README leads to every page", () => {
    const linked = linksOf("README.md").map(({ path }) => path);
    expect(PAGES.filter((page) => !linked.includes(page))).toEqual(["README.md"]);
  });

  test("its npm scripts and its tarball are the package's", () => {
    const text = PAGES.map((page) => readFileSync(join(ROOT, page), "utf8")).join("\n");
    expect(text.match(/(?<=npm run )[\w:]+/g).filter((script) => !(script in scripts))).toEqual([]);
    expect(new Set(text.match(/[\w.-]+\.tgz/g))).toEqual(new Set([`${name}-${version}.tgz`]));
  });
});

describe("The manual's examples", () => {
  const scratch = scratchFolder();
  let env;

  function link(target, path) {
    mkdirSync(dirname(path), { recursive: true });
    symlinkSync(target, path);
  }

  beforeAll(async () => {
    cairn("native", ["example", "-o", scratch.path]);
    link(ROOT, scratch.file(`node_modules/${name}`));
    link(join(ROOT, bin.cairn), scratch.file("node_modules/.bin/cairn"));
    writeFileSync(scratch.file("package.json"), "{}");
    link(PROGRAMS.native[0], scratch.file("bin/cairn"));
    // Ahead of the toolchain's, which is newer than a user's may be.
    link(process.execPath, scratch.file("bin/node"));
    const { prefix } = await nativeToolchain();
    env = {
      HOME: scratch.path,
      PATH: [scratch.file("bin"), PEERS, join(prefix, "bin"), process.env.PATH].filter(Boolean).join(delimiter),
      CXX: "clang++",
      CMAKE_PREFIX_PATH: prefix,
      CMAKE_GENERATOR: "Ninja",
      SLURM_ARRAY_TASK_ID: "3",
      npm_config_offline: "true",
    };
  });
  afterAll(scratch.remove);

  test.for(PAGES.filter((page) => !RUN_ELSEWHERE.includes(page) && codeBlocks(page).some(isRunOrRead)))(
    "%s",
    async (page, { skip }) => {
      const cwd = scratch.file(page);
      for (const path of ["web", "cpp", "build/native"]) link(join(ROOT, path), join(cwd, path));
      cpSync(scratch.file("synthetic-badlands.laz"), join(cwd, "survey.laz"));
      cpSync(scratch.file("synthetic-waypoints.csv"), join(cwd, "targets.csv"));

      const blocks = codeBlocks(page).filter(isRunOrRead);
      const steps = blocks.filter(({ title }) => !title);
      for (const { title, code } of blocks.filter(({ title }) => title)) {
        expect(steps.map((step) => step.code).join(), `${title} is used`).toContain(title.split("/")[0]);
        mkdirSync(dirname(join(cwd, title)), { recursive: true });
        writeFileSync(join(cwd, title), code);
      }
      const runnable = steps.filter((step) => PEERS || !needsPeers(step));
      skip(runnable.length === 0, "its examples all need other projects' programs");
      let printed = [];
      for (const { language, code } of runnable) {
        if (language === "console") {
          expect.soft(printed).toEqual(expect.arrayContaining(code.trimEnd().split("\n")));
          continue;
        }
        expect(Object.keys(RUNNERS), "a block needs a title, or a language that runs").toContain(language);
        const [program, ...args] = RUNNERS[language];
        const { stdout, stderr } = await promisify(execFile)(program, [...args, code], { cwd, env });
        printed = `${stdout}\n${stderr}`.split("\n");
      }
    },
  );
});
