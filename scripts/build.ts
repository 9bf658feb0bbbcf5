import { existsSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ninja } from "./ninja.ts";
import { stage } from "./shell.ts";
import { compiledLibraries } from "./toolchain/compile.ts";
import { nativeToolchain, type Toolchain, wasmToolchain } from "./toolchain/conda.ts";

export const NATIVE_BUILD = "build/native";
export const WASM_BUILD = "build/wasm";

/** The WebAssembly modules that the page loads. */
export const MODULES = ["route", "grids", "maze"];

/** On one core. */
const USUAL_STEP_S = 9;

/** Configures `folder`, afresh if the options have changed: CMake would keep finding the old libraries. */
async function configure(toolchain: Toolchain, folder: string, ownOptions: string[]): Promise<Toolchain> {
  const options = ["-S", ".", "-B", folder, ...toolchain.cmakeOptions, ...ownOptions];
  const record = join(folder, "options.json");
  const wanted = JSON.stringify([process.cwd(), options]);
  if (existsSync(record) && (await readFile(record, "utf8")) === wanted) return toolchain;
  await rm(folder, { recursive: true, force: true });
  await toolchain.run("cmake", options);
  await writeFile(record, wanted);
  return toolchain;
}

export async function configureNative(folder = NATIVE_BUILD, options: string[] = []): Promise<Toolchain> {
  const toolchain = await nativeToolchain();
  const prefixes = [await compiledLibraries(toolchain), toolchain.prefix];
  return configure(toolchain, folder, [`-DCMAKE_PREFIX_PATH=${prefixes.join(";")}`, ...options]);
}

export async function configureWasm(): Promise<Toolchain> {
  const toolchain = await wasmToolchain();
  return configure(toolchain, WASM_BUILD, [`-DCMAKE_FIND_ROOT_PATH=${await compiledLibraries(toolchain)}`]);
}

export function compile(title: string, toolchain: Toolchain, folder: string, targets: string[]): Promise<void> {
  return stage(title, (report) => ninja(toolchain, folder, targets, { report, usualStepS: USUAL_STEP_S }));
}

export async function buildNative(targets: string[]): Promise<Toolchain> {
  const toolchain = await configureNative();
  await compile("Compile Cairn natively", toolchain, NATIVE_BUILD, targets);
  return toolchain;
}

export async function buildWasm(targets: string[]): Promise<Toolchain> {
  const toolchain = await configureWasm();
  await compile("Compile Cairn to WebAssembly", toolchain, WASM_BUILD, targets);
  return toolchain;
}
