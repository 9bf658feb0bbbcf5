import { existsSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { stage } from "./shell.ts";
import { nativeToolchain, type Toolchain, wasmToolchain } from "./toolchain/conda.ts";
import { wasmLibraries } from "./toolchain/wasm-libraries.ts";

export const NATIVE_BUILD = "build/native";
export const WASM_BUILD = "build/wasm";

/** Configures `folder`, afresh if the options have changed: CMake would keep finding the old libraries. */
async function configure(toolchain: Toolchain, folder: string, ownOptions: string[]): Promise<void> {
  const options = [
    "-S",
    ".",
    "-B",
    folder,
    `-DCMAKE_CXX_COMPILER_LAUNCHER=${join(toolchain.prefix, "bin/ccache")}`,
    ...ownOptions,
  ];
  const record = join(folder, "options.json");
  const wanted = JSON.stringify([process.cwd(), options]);
  if (existsSync(record) && (await readFile(record, "utf8")) === wanted) return;
  await rm(folder, { recursive: true, force: true });
  await toolchain.run("cmake", options);
  await writeFile(record, wanted);
}

export async function configureNative(folder = NATIVE_BUILD, options: string[] = []): Promise<Toolchain> {
  const toolchain = await nativeToolchain();
  const compiler = join(toolchain.prefix, "bin/clang++");
  await configure(toolchain, folder, [
    "-GNinja",
    `-DCMAKE_CXX_COMPILER=${compiler}`,
    `-DCMAKE_PREFIX_PATH=${toolchain.prefix}`,
    ...options,
  ]);
  return toolchain;
}

export async function buildNative(target: "cairn" | "all"): Promise<Toolchain> {
  const toolchain = await configureNative();
  const title = target === "all" ? "Compile the native program and its tests" : "Compile the native program";
  await stage(title, () => toolchain.run("cmake", ["--build", NATIVE_BUILD, "--target", target]));
  return toolchain;
}

export async function configureWasm(): Promise<Toolchain> {
  const toolchain = await wasmToolchain(await nativeToolchain());
  await configure(toolchain, WASM_BUILD, [...toolchain.cmakeOptions, await wasmLibraries(toolchain)]);
  return toolchain;
}

export async function buildWasm(): Promise<Toolchain> {
  const toolchain = await configureWasm();
  await stage("Compile Cairn to WebAssembly", () => toolchain.run("cmake", ["--build", WASM_BUILD]));
  return toolchain;
}
