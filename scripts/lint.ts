import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { inLanes } from "../web/api/lanes.ts";
import { configureNative, configureWasm, NATIVE_BUILD, WASM_BUILD } from "./build.ts";
import { run, runPackage, stage, TaskError } from "./shell.ts";
import { cacheRoot, sha256 } from "./toolchain/cache.ts";
import { EMSCRIPTEN, install, nativeToolchain, type Toolchain } from "./toolchain/conda.ts";

/** Newer than the compiler, since from version 22 it passes over system headers, and takes a quarter of the time. */
const CLANG_TIDY = ["clang-tools=22.1", "clang-22=22.1"];

async function cppFiles(): Promise<string[]> {
  const listed = await run("git", ["ls-files", "--cached", "--others", "--exclude-standard", "*.cpp", "*.hpp"]);
  return listed.split("\n").filter(existsSync);
}

/** A file's text and that of every header of ours that it includes, however indirectly. */
async function withIncludes(path: string, texts = new Map<string, string>()): Promise<Map<string, string>> {
  const text = await readFile(path, "utf8");
  texts.set(path, text);
  for (const [, name = ""] of text.matchAll(/^#include "(.+)"/gm)) {
    const header = [dirname(path), "cpp", "native-tests"].map((folder) => join(folder, name)).find(existsSync);
    if (header && !texts.has(header)) await withIncludes(header, texts);
  }
  return texts;
}

/** How a build compiles each source, in words that are the same in every checkout. */
async function compileCommands(build: string): Promise<Map<string, string>> {
  const path = join(build, "compile_commands.json");
  const text = existsSync(path) ? await readFile(path, "utf8") : "[]";
  const entries: { file: string; command: string }[] = JSON.parse(text.replaceAll(`${process.cwd()}/`, ""));
  return new Map(entries.map(({ file, command }) => [file, command.replace(/ -o .*/, "")]));
}

/** clang-tidy takes seconds a file, so a pass is remembered for as long as nothing that it saw has changed. */
export async function tidy(toolchain: Toolchain, files: string[]): Promise<void> {
  const clangTidy = join(await install("clang-tidy", "Install clang-tidy", CLANG_TIDY), "bin/clang-tidy");
  const passes = join(cacheRoot(), "clang-tidy");
  await mkdir(passes, { recursive: true });
  const settings = await Promise.all([".clang-tidy", "native-tests/.clang-tidy"].map((path) => readFile(path, "utf8")));
  const commands = new Map([...(await compileCommands(WASM_BUILD)), ...(await compileCommands(NATIVE_BUILD))]);
  const sysroot = join(toolchain.prefix, "lib", EMSCRIPTEN, "cache/sysroot");
  // What em++ would add: clang-tidy reads its command line but does not run it.
  const asEmscripten = [
    "--target=wasm32-unknown-emscripten",
    `--sysroot=${sysroot}`,
    `-isystem${sysroot}/include/c++/v1`,
    `-isystem${sysroot}/include/compat`,
    "-Wno-unknown-warning-option",
  ];
  // This check wakes only for a target without threads, and there takes a template's constants for dynamic ones.
  const withoutThreads = "--checks=-bugprone-dynamic-static-initializers";

  const sources = files.filter((path) => path.endsWith(".cpp"));
  const findings: string[] = [];
  await inLanes(sources, Array.from({ length: availableParallelism() }), async (source) => {
    const pass = join(
      passes,
      sha256(JSON.stringify([CLANG_TIDY, settings, commands.get(source), [...(await withIncludes(source))]])),
    );
    if (existsSync(pass)) return;
    const build = source.startsWith("cpp/bindings/")
      ? ["-p", WASM_BUILD, withoutThreads, ...asEmscripten.map((flag) => `--extra-arg=${flag}`)]
      : ["-p", NATIVE_BUILD];
    await toolchain.run(clangTidy, ["--quiet", ...build, source]).then(
      () => writeFile(pass, ""),
      (error) => findings.push(error.message),
    );
  });
  if (findings.length > 0) throw new TaskError(findings.join("\n"));
}

export async function lint(): Promise<void> {
  const toolchain = await configureNative();
  await stage("Biome", () => runPackage("biome", ["ci", "--error-on-warnings", "--colors=off"]));
  await stage("TypeScript", async () => {
    for (const project of ["web", "scripts"])
      await runPackage("tsc", ["--project", project, "--noEmit", "--emitDeclarationOnly", "false"]);
  });
  const actionlint = join(await install("actionlint", "Install actionlint", ["actionlint=1.7", "shellcheck"]), "bin");
  await stage("actionlint", () => run(join(actionlint, "actionlint"), ["-shellcheck", join(actionlint, "shellcheck")]));
  await stage("clang-format", async () =>
    toolchain.run("clang-format", ["--dry-run", "--Werror", ...(await cppFiles())]),
  );
  await configureWasm();
  await stage("clang-tidy", async () => tidy(toolchain, await cppFiles()));
}

export async function format(): Promise<void> {
  await (await nativeToolchain()).run("clang-format", ["-i", ...(await cppFiles())]);
  await runPackage("biome", ["check", "--write"], { live: true });
}
