// Runs clang-tidy on the units that the build compiles, each of which is several files of one folder.
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { inLanes } from "../web/api/lanes.ts";
import { NATIVE_BUILD, WASM_BUILD } from "./build.ts";
import { stage, TaskError } from "./shell.ts";
import { cacheRoot, sha256 } from "./toolchain/cache.ts";
import { EMSCRIPTEN, install, type Toolchain } from "./toolchain/conda.ts";

/** Newer than the compiler, since from version 22 it passes over system headers, and takes a quarter of the time. */
const CLANG_TIDY = ["clang-tools=22.1", "clang-22=22.1"];

const FOLDER = "build/lint";

/** Between two files. After any change to a macro, clang-tidy lets a header be included again. */
const SEPARATOR = "#undef NEXT_FILE\n";

interface Unit {
  sources: string[];
  /** The compiler and its flags. */
  command: string;
}

async function unitsOf(build: string): Promise<Unit[]> {
  const entries: { file: string; command: string }[] = JSON.parse(
    await readFile(join(build, "compile_commands.json"), "utf8"),
  );
  return Promise.all(
    entries.map(async ({ file, command }) => {
      const paths = file.includes("/Unity/") ? (await readFile(file, "utf8")).match(/(?<=#include ").+(?=")/g) : [file];
      return { sources: (paths ?? []).map((path) => relative(".", path)), command: command.replace(/ -o .*/, "") };
    }),
  );
}

/** One unit for each of `files` to be checked in. The bindings compile only for WebAssembly. */
async function unitsFor(files: string[], toolchain: Toolchain): Promise<Unit[]> {
  const sysroot = join(toolchain.prefix, "lib", EMSCRIPTEN, "cache/sysroot");
  // What em++ would add: clang-tidy reads its command line but does not run it.
  const asEmscripten = `--target=wasm32-unknown-emscripten "--sysroot=${sysroot}" "-isystem${sysroot}/include/c++/v1" \
"-isystem${sysroot}/include/compat" -Wno-unknown-warning-option`;
  const native = await unitsOf(NATIVE_BUILD);
  const bindings = (await unitsOf(WASM_BUILD))
    .filter(isBindings)
    .map((unit) => ({ ...unit, command: `${unit.command} ${asEmscripten}` }));
  const units = [...native, ...bindings].filter(({ sources }) => sources.some((path) => files.includes(path)));
  // Such as the example, which is a project of its own.
  const unbuilt = files.filter((path) => path.endsWith(".cpp") && !units.some(({ sources }) => sources.includes(path)));
  const { command = "" } = native.find(({ sources }) => sources.includes("cpp/cli/main.cpp")) ?? {};
  return [...units, ...unbuilt.map((path) => ({ sources: [path], command }))];
}

const isIn = (folder: string, { sources }: Unit) => sources.every((path) => path.startsWith(folder));
const isBindings = (unit: Unit) => isIn("cpp/bindings/", unit);

/** A file's text and that of every header of ours that it includes, however indirectly. */
async function withIncludes(path: string, texts: Map<string, string>): Promise<void> {
  const text = await readFile(path, "utf8");
  texts.set(path, text);
  for (const [, name = ""] of text.matchAll(/^#include "(.+)"/gm)) {
    const header = [dirname(path), "cpp", "native-tests"].map((folder) => join(folder, name)).find(existsSync);
    if (header && !texts.has(header)) await withIncludes(header, texts);
  }
}

/** Of all that clang-tidy's verdict depends on, in words that are the same in every checkout. */
async function fingerprint({ sources, command }: Unit): Promise<string> {
  const texts = new Map<string, string>();
  for (const path of [".clang-tidy", "native-tests/.clang-tidy", ...sources]) await withIncludes(path, texts);
  return sha256(JSON.stringify([CLANG_TIDY, command.replaceAll(process.cwd(), ""), [...texts]]));
}

/** Throws the findings. The unit's files are pasted into one, since some checks pass over all that is included. */
async function check(unit: Unit, clangTidy: string, toolchain: Toolchain): Promise<void> {
  const [first = ""] = unit.sources;
  const folder = resolve(FOLDER, first);
  const pasted = join(folder, "unit.cpp");
  const texts = await Promise.all(unit.sources.map(async (path) => (await readFile(path, "utf8")) + SEPARATOR));
  const command = `${unit.command} "-iquote${resolve(dirname(first))}" -c "${pasted}"`;
  await mkdir(folder, { recursive: true });
  await writeFile(pasted, texts.join(""));
  await writeFile(
    join(folder, "compile_commands.json"),
    JSON.stringify([{ directory: folder, file: pasted, command }]),
  );

  const options = [
    ...(isIn("native-tests/", unit) ? ["--config-file=native-tests/.clang-tidy"] : []),
    // This check wakes only for a target without threads, and there takes a template's constants for dynamic ones.
    ...(isBindings(unit) ? ["--checks=-bugprone-dynamic-static-initializers"] : []),
  ];
  await toolchain.run(clangTidy, ["--quiet", "-p", folder, ...options, pasted]).catch((error) => {
    const origins = texts.flatMap((text, index) =>
      Array.from(text.match(/\n/g) ?? [], (_, line) => `${unit.sources[index]}:${line + 1}`),
    );
    throw new TaskError(
      error.message.replace(/^.*\/unit\.cpp:(\d+)/gm, (_: string, line: string) => origins[Number(line) - 1]),
    );
  });
}

/** A unit takes many seconds, so its pass is remembered for as long as nothing that it saw has changed. */
export async function tidy(toolchain: Toolchain, files: string[]): Promise<void> {
  const clangTidy = join(await install("clang-tidy", "Install clang-tidy", CLANG_TIDY), "bin/clang-tidy");
  const passes = join(cacheRoot(), "clang-tidy");
  await mkdir(passes, { recursive: true });
  const units = await unitsFor(files, toolchain);
  const findings: string[] = [];
  let done = 0;
  await stage("clang-tidy", async (report) => {
    await inLanes(units, Array.from({ length: availableParallelism() }), async (unit) => {
      const pass = join(passes, await fingerprint(unit));
      if (!existsSync(pass))
        await check(unit, clangTidy, toolchain).then(
          () => writeFile(pass, ""),
          (error) => findings.push(error.message),
        );
      report(`${++done} of ${units.length} units`);
    });
    if (findings.length > 0) throw new TaskError(findings.join("\n"));
  });
}
