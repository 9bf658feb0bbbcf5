import { readFile, rm } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { findProgram, run, TaskError } from "../shell.ts";
import { cached, cacheRoot } from "./cache.ts";

/** The folder that environment.yml's pin installs. */
export const EMSCRIPTEN = "emscripten-4.0.9";

/** That Emscripten is packaged with Binaryen 117, which rejects a flag that it passes when optimising. */
const BINARYEN = "binaryen=121";

export interface Toolchain {
  /** Where the native headers and libraries are. */
  prefix: string;
  /** Runs one of the toolchain's programs. */
  run: typeof run;
}

export interface WasmToolchain extends Toolchain {
  /** Makes CMake compile to WebAssembly. */
  cmakeOptions: string[];
}

function findInstaller(): string {
  const installer = findProgram("micromamba", "mamba", "conda") ?? process.env.MAMBA_EXE ?? process.env.CONDA_EXE;
  if (installer) return installer;
  throw new TaskError(
    "Cairn installs its compilers with micromamba, mamba or conda, and none of them is on the PATH.\n" +
      "Install micromamba (https://mamba.readthedocs.io), then run this command again.",
  );
}

export async function createEnvironment(prefix: string, packages: string[]): Promise<void> {
  // A half-linked environment cannot be repaired, but the installer keeps what it has downloaded.
  await rm(prefix, { recursive: true, force: true });
  const channel = ["--override-channels", "--channel", "conda-forge"];
  await run(findInstaller(), ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, ...packages]);
}

export async function install(name: string, title: string, packages: string[]): Promise<string> {
  const folder = await cached({ name, title, pins: packages }, (folder) =>
    createEnvironment(join(folder, "env"), packages),
  );
  return join(folder, "env");
}

/** Other people's programs, which only the full tests run. Returns the folder that holds them. */
export async function peerPrograms(): Promise<string> {
  const readers = ["pyyaml", "zstandard", "gpxpy", "pillow", "pyproj", "rasterio", "shapely"];
  const packages = ["parallel", "python=3.12", "numpy", "scipy", ...readers];
  return join(await install("peers", "Install the programs that the full tests compare with", packages), "bin");
}

/** The packages of environment.yml, each as NAME=VERSION. */
export async function pinnedPackages(): Promise<string[]> {
  const environment = await readFile(new URL("environment.yml", import.meta.url), "utf8");
  return environment.match(/(?<=- )\S+=\S+/g) ?? [];
}

export async function nativeToolchain(): Promise<Toolchain> {
  const prefix = await install("toolchain", "Install compilers and libraries", await pinnedPackages());
  const env = {
    PATH: join(prefix, "bin") + delimiter + process.env.PATH,
    // With paths made relative, every clone shares one compiler cache.
    CCACHE_DIR: join(cacheRoot(), "ccache"),
    CCACHE_BASEDIR: process.cwd(),
  };
  return { prefix, run: withEnv(run, env) };
}

export async function wasmToolchain(native: Toolchain): Promise<WasmToolchain> {
  const binaryen = await install("binaryen", "Install the WebAssembly optimiser", [BINARYEN]);
  const emscripten = join(native.prefix, "lib", EMSCRIPTEN);
  return {
    prefix: native.prefix,
    // Flags that the user's shell sets for the host compiler mean nothing to Emscripten.
    run: withEnv(native.run, { EM_BINARYEN_ROOT: binaryen, CFLAGS: "", CXXFLAGS: "", LDFLAGS: "" }),
    cmakeOptions: ["-GNinja", `-DCMAKE_TOOLCHAIN_FILE=${join(emscripten, "cmake/Modules/Platform/Emscripten.cmake")}`],
  };
}

function withEnv(runner: typeof run, env: NodeJS.ProcessEnv): typeof run {
  return (command, args, options) => runner(command, args, { ...options, env: { ...env, ...options?.env } });
}

/** The peers that Cairn's speed is measured against. Returns their Python. */
export async function benchmarkPython(): Promise<string> {
  const packages = ["python=3.12", "numpy", "scipy", "scikit-image", "laspy", "lazrs-python", "pyproj", "rasterio"];
  return join(await install("benchmark", "Install the benchmark's peers", packages), "bin/python");
}
