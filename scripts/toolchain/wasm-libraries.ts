import { existsSync } from "node:fs";
import { cp, mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { cached } from "./cache.ts";
import { EMSCRIPTEN, type Toolchain, type WasmToolchain } from "./conda.ts";
import { debianMirrors, download } from "./download.ts";
import { LIBRARIES, type Library } from "./libraries.ts";

const RECIPES = resolve("scripts/toolchain/recipes");

/** Everything that is linked together must agree on the exception model; see cpp/cmake/Targets.cmake. */
const FLAGS = "-fwasm-exceptions -msimd128 -ffp-contract=off -Wno-version-check";

const OPTIONS = [
  "-DCMAKE_BUILD_TYPE=Release",
  "-DCMAKE_POLICY_VERSION_MINIMUM=3.5",
  "-DCMAKE_INSTALL_LIBDIR=lib",
  "-DBUILD_SHARED_LIBS=OFF",
  `-DCMAKE_C_FLAGS=${FLAGS}`,
  `-DCMAKE_CXX_FLAGS=${FLAGS}`,
];

/** Each conda package's folder of headers. */
export const HEADER_ONLY = {
  eigen: "eigen3",
  nlohmann_json: "nlohmann",
  cli11: "CLI",
  fmt: "fmt",
  fast_float: "fast_float",
};

/** Compiles whichever libraries the cache lacks, and returns the CMake option that finds them all. */
export async function wasmLibraries(toolchain: WasmToolchain): Promise<string> {
  const prefixes = new Map<string, string>();
  for (const library of LIBRARIES) {
    const needed = (library.needs ?? []).map((name) => prefixes.get(name) ?? name);
    prefixes.set(library.name, await compile(library, needed, toolchain));
  }
  return findIn([...prefixes.values(), await headerOnlyLibraries(toolchain)]);
}

function findIn(prefixes: string[]): string {
  return `-DCMAKE_FIND_ROOT_PATH=${prefixes.join(";")}`;
}

/** The native prefix holds host headers too, so the portable ones are copied out of it. */
function headerOnlyLibraries({ prefix }: WasmToolchain): Promise<string> {
  const names = Object.values(HEADER_ONLY);
  return cached({ name: "headers", title: "Copy header-only libraries", pins: [prefix, names] }, async (folder) => {
    for (const name of names) {
      await cp(join(prefix, "include", name), join(folder, "include", name), { recursive: true });
    }
  });
}

async function compile(library: Library, needed: string[], toolchain: WasmToolchain): Promise<string> {
  const { name, cmake } = library;
  const recipeFiles = cmake ? [] : ["CMakeLists.txt", `${name}.cmake`];
  const recipe = await Promise.all(recipeFiles.map((file) => readFile(join(RECIPES, file), "utf8")));
  const pins = [library, recipe, needed, OPTIONS, EMSCRIPTEN];

  return cached({ name, title: `Compile ${name} to WebAssembly`, pins }, async (prefix) => {
    // Left in place by an interruption, so that Ninja carries on where it stopped.
    const work = join(prefix, "work");
    const isResuming = existsSync(work);
    const attempt = () => buildIn(work, prefix, library, needed, toolchain);
    await attempt().catch(async (error) => {
      // The interruption may have left a file half written.
      if (!isResuming) throw error;
      await rm(work, { recursive: true });
      await attempt();
    });
    await rm(work, { recursive: true });
  });
}

async function buildIn(
  work: string,
  prefix: string,
  library: Library,
  needed: string[],
  toolchain: WasmToolchain,
): Promise<void> {
  const { name, cmake } = library;
  const [source, project, build] = [join(work, "source"), join(work, "recipe"), join(work, "build")];
  if (!existsSync(source)) await unpack(library, work, source, toolchain);
  // CMake ties a build folder to one project path, which must outlive this checkout.
  if (!cmake) await cp(RECIPES, project, { recursive: true });

  const options = cmake ? ["-S", source, ...cmake] : ["-S", project, `-DRECIPE=${name}`, `-DSOURCE=${source}`];
  const locations = ["-B", build, `-DCMAKE_INSTALL_PREFIX=${prefix}`, findIn(needed)];
  await toolchain.run("cmake", [...toolchain.cmakeOptions, ...OPTIONS, ...locations, ...options]);
  await toolchain.run("cmake", ["--build", build, "--target", "install"]);
}

/** Downloads a library's source into the folder `work`, and leaves it at `destination`. */
export async function unpack(library: Library, work: string, destination: string, toolchain: Toolchain): Promise<void> {
  const [archive, scratch] = [join(work, "archive"), join(work, "unpacking")];
  await rm(scratch, { recursive: true, force: true });
  await mkdir(scratch, { recursive: true });
  await writeFile(archive, await download(library, await debianMirrors()));
  await toolchain.run("cmake", ["-E", "tar", "xf", archive], { cwd: scratch });
  const [top = ""] = await readdir(scratch);
  await rename(join(scratch, top), destination);
}
