import { readFile, rm } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { findProgram, run, TaskError } from "../shell.ts";
import { cached, cacheRoot } from "./cache.ts";

/** The folder that environment.yml's pin installs. */
export const EMSCRIPTEN = "emscripten-4.0.9";

/** That Emscripten is packaged with Binaryen 117, which rejects a flag that it passes when optimising. */
const BINARYEN = "binaryen=121";

export interface Toolchain {
  target: "native" | "WebAssembly";
  /** Where the compilers and the header-only libraries are. */
  prefix: string;
  /** Runs one of the toolchain's programs. */
  run: typeof run;
  /** Makes CMake use this toolchain. */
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
  const readers = ["pyyaml", "zstandard", "gpxpy", "pillow", "pyarrow", "pyproj", "rasterio", "shapely"];
  const packages = ["parallel", "python=3.12", "numpy", "scipy", ...readers];
  return join(await install("peers", "Install the programs that the full tests compare with", packages), "bin");
}

/** The two parts of environment.yml, each a list of NAME=VERSION. */
export async function pinnedPackages(): Promise<{ tools: string[]; libraries: string[] }> {
  const environment = await readFile(new URL("environment.yml", import.meta.url), "utf8");
  const [tools = [], libraries = []] = environment
    .split("# For plain CMake")
    .map((part) => part.match(/(?<=- )\S+=\S+/g) ?? []);
  return { tools, libraries };
}

export async function nativeToolchain(): Promise<Toolchain> {
  const prefix = await install("toolchain", "Install the compilers", (await pinnedPackages()).tools);
  const env = {
    PATH: join(prefix, "bin") + delimiter + process.env.PATH,
    // With paths made relative, every clone shares one compiler cache.
    CCACHE_DIR: join(cacheRoot(), "ccache"),
    CCACHE_BASEDIR: process.cwd(),
  };
  return {
    target: "native",
    prefix,
    run: withEnv(run, env),
    cmakeOptions: [
      ...commonOptions(prefix),
      `-DCMAKE_C_COMPILER=${join(prefix, "bin/clang")}`,
      `-DCMAKE_CXX_COMPILER=${join(prefix, "bin/clang++")}`,
    ],
  };
}

export async function wasmToolchain(): Promise<Toolchain> {
  const native = await nativeToolchain();
  const binaryen = await install("binaryen", "Install the WebAssembly optimiser", [BINARYEN]);
  const platform = join(native.prefix, "lib", EMSCRIPTEN, "cmake/Modules/Platform/Emscripten.cmake");
  return {
    target: "WebAssembly",
    prefix: native.prefix,
    // Flags that the user's shell sets for the host compiler mean nothing to Emscripten.
    run: withEnv(native.run, { EM_BINARYEN_ROOT: binaryen, CFLAGS: "", CXXFLAGS: "", LDFLAGS: "" }),
    cmakeOptions: [...commonOptions(native.prefix), `-DCMAKE_TOOLCHAIN_FILE=${platform}`],
  };
}

function commonOptions(prefix: string): string[] {
  const ccache = join(prefix, "bin/ccache");
  return [
    "-GNinja",
    "--no-warn-unused-cli",
    `-DCMAKE_C_COMPILER_LAUNCHER=${ccache}`,
    `-DCMAKE_CXX_COMPILER_LAUNCHER=${ccache}`,
  ];
}

function withEnv(runner: typeof run, env: NodeJS.ProcessEnv): typeof run {
  return (command, args, options) => runner(command, args, { ...options, env: { ...env, ...options?.env } });
}

/** The peers that Cairn's speed is measured against. Returns their Python. */
export async function benchmarkPython(): Promise<string> {
  const readers = ["laspy", "lazrs-python", "pyproj", "rasterio", "pdal"];
  const packages = ["python=3.12", "numpy", "scipy", "scikit-image", ...readers];
  return join(await install("benchmark", "Install the benchmark's peers", packages), "bin/python");
}
