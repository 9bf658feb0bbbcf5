// Turns the table of libraries into something that Cairn can link.
import { existsSync } from "node:fs";
import { cp, mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { ninja } from "../ninja.ts";
import { cached } from "./cache.ts";
import type { Toolchain } from "./conda.ts";
import { projDataFolder } from "./database.ts";
import { debianMirrors, download } from "./download.ts";
import { LIBRARIES } from "./libraries.ts";

const RECIPES = resolve("scripts/toolchain/recipes");

/** On one core. */
const USUAL_STEP_S = 1.2;

/** Each conda package's folder of headers. */
export const HEADER_ONLY = {
  eigen: "eigen3",
  nlohmann_json: "nlohmann",
  cli11: "CLI",
  fmt: "fmt",
  fast_float: "fast_float",
};

/** A folder that holds each library's source under its name. */
export function librarySources(toolchain: Toolchain): Promise<string> {
  return cached({ name: "sources", title: "Download the libraries", pins: LIBRARIES }, async (folder) => {
    const mirrors = await debianMirrors();
    const lacking = LIBRARIES.filter(({ name }) => !existsSync(join(folder, name)));
    await Promise.all(
      lacking.map(async (library) => unpack(await download(library, mirrors), join(folder, library.name), toolchain)),
    );
  });
}

/** `destination` appears only once it is whole. */
async function unpack(archive: Uint8Array, destination: string, toolchain: Toolchain): Promise<void> {
  const scratch = `${destination}.unpacking`;
  const content = join(scratch, "content");
  await rm(scratch, { recursive: true, force: true });
  await mkdir(content, { recursive: true });
  await writeFile(join(scratch, "archive"), archive);
  await toolchain.run("cmake", ["-E", "tar", "xf", "../archive"], { cwd: content });
  const [top = ""] = await readdir(content);
  await rename(join(content, top), destination);
  await rm(scratch, { recursive: true });
}

/** The prefix that holds every library, compiled for the toolchain's target. */
export async function compiledLibraries(toolchain: Toolchain): Promise<string> {
  const options = [
    ...toolchain.cmakeOptions,
    "-DCMAKE_BUILD_TYPE=Release",
    "-DCMAKE_INSTALL_LIBDIR=lib",
    `-DLIBRARIES=${LIBRARIES.map(({ name }) => name).join(";")}`,
    `-DSOURCES=${await librarySources(toolchain)}`,
    // In WebAssembly, whoever starts the module says where the database is.
    `-DPROJ_DATA=${toolchain.target === "native" ? await projDataFolder() : "/proj"}`,
  ];
  const recipes = await Promise.all(
    (await readdir(RECIPES)).sort().map((file) => readFile(join(RECIPES, file), "utf8")),
  );
  const entry = {
    name: `libraries-${toolchain.target.toLowerCase()}`,
    title: `Compile the ${toolchain.target} libraries`,
    pins: [options, recipes, HEADER_ONLY],
  };
  return cached(entry, async (prefix, report) => {
    // Left in place by an interruption, so that Ninja carries on where it stopped.
    const work = join(prefix, "work");
    const [project, build] = [join(work, "recipes"), join(work, "build")];
    const attempt = async () => {
      // CMake ties a build folder to one project path, which must outlive this checkout.
      await cp(RECIPES, project, { recursive: true });
      await toolchain.run("cmake", ["-S", project, "-B", build, `-DCMAKE_INSTALL_PREFIX=${prefix}`, ...options]);
      // With paths relative to `work`, a change to one recipe finds the other libraries in the compiler cache.
      await ninja(toolchain, build, ["install"], { report, usualStepS: USUAL_STEP_S }, { CCACHE_BASEDIR: work });
    };
    const isResuming = existsSync(work);
    await attempt().catch(async (error) => {
      // The interruption may have left a file half written.
      if (!isResuming) throw error;
      await rm(work, { recursive: true });
      await attempt();
    });
    await rm(work, { recursive: true });
    // Emscripten must not see the toolchain's own folder of headers, which holds the host's too.
    if (toolchain.target === "native") return;
    for (const name of Object.values(HEADER_ONLY))
      await cp(join(toolchain.prefix, "include", name), join(prefix, "include", name), { recursive: true });
  });
}
