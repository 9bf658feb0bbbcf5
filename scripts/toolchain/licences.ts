// Finds each library's own licence text, so that none has to be kept in this repository.
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { TaskError } from "../shell.ts";
import { cached } from "./cache.ts";
import { HEADER_ONLY, librarySources } from "./compile.ts";
import { createEnvironment, EMSCRIPTEN, pinnedPackages, type Toolchain } from "./conda.ts";
import { LIBRARIES, type Library } from "./libraries.ts";

export interface Notice {
  title: string;
  text: string;
}

const LICENCE_FILE = /^(licen[cs]e|copying|copyright|notice|patents)/i;

/** Source files that carry a notice which their library's licence file does not repeat. */
const OWN_NOTICES: Record<string, string[]> = {
  proj: [
    "include/proj/nn.hpp",
    "include/proj/internal/lru_cache.hpp",
    "src/geodesic.c",
    "src/projections/patterson.cpp",
    "src/projections/s2.cpp",
  ],
  laszip: ["src/laszip.cpp"],
  tiff: ["libtiff/tif_hash_set.c"],
};

/** What Emscripten links into every module, by its folder there. */
const RUNTIME = {
  Emscripten: ".",
  musl: "system/lib/libc/musl",
  "libc++": "system/lib/libcxx",
  "libc++abi": "system/lib/libcxxabi",
  libunwind: "system/lib/libunwind",
  "compiler-rt": "system/lib/compiler-rt",
};

export async function licenceIn(folder: string): Promise<string> {
  const names = (await readdir(folder)).filter((name) => LICENCE_FILE.test(name)).sort();
  if (names.length === 0) throw new TaskError(`There is no licence file in ${folder}.`);
  const texts = await Promise.all(names.map((name) => readFile(join(folder, name), "utf8")));
  return texts.join("\n\n");
}

async function copyrightComments(folder: string, path: string): Promise<string> {
  const comments = (await readFile(join(folder, path), "utf8")).match(/\/\*.*?\*\//gs) ?? [];
  const notices = comments.filter((comment) => /copyright/i.test(comment));
  if (notices.length === 0) throw new TaskError(`There is no copyright notice in ${path}.`);
  return `From ${path}:\n\n${notices.join("\n")}`;
}

async function compiledLibrary(library: Library, sources: string): Promise<Notice> {
  const title = `${library.name} (${library.upstream.address})`;
  // Its release holds no licence file, since it needs none.
  if (library.name === "sqlite") return { title, text: "SQLite is in the public domain." };
  const source = join(sources, library.name);
  const comments = (OWN_NOTICES[library.name] ?? []).map((path) => copyrightComments(source, path));
  return { title, text: (await Promise.all([licenceIn(source), ...comments])).join("\n\n") };
}

/** conda keeps licences in its package cache and not in an environment. Installing again refills a cleaned cache. */
async function headerLibraries(packages: string[], prefix: string): Promise<Notice[]> {
  await createEnvironment(prefix, ["--no-deps", ...packages]);
  const records = (await readdir(join(prefix, "conda-meta"))).filter((name) => name.endsWith(".json")).sort();
  return Promise.all(
    records.map(async (file) => {
      const record = JSON.parse(await readFile(join(prefix, "conda-meta", file), "utf8"));
      const text = await licenceIn(join(record.extracted_package_dir, "info/licenses"));
      return { title: `${record.name} ${record.version}`, text };
    }),
  );
}

/** Of everything that is linked into the WebAssembly. */
export async function linkedLicences(toolchain: Toolchain): Promise<Notice[]> {
  const packages = (await pinnedPackages()).tools.filter((pin) => pin.replace(/=.*/, "") in HEADER_ONLY);
  const sources = await librarySources(toolchain);
  const pins = [LIBRARIES, packages, OWN_NOTICES, RUNTIME, EMSCRIPTEN, LICENCE_FILE.source];
  const folder = await cached({ name: "licences", title: "Collect the libraries' licences", pins }, async (folder) => {
    const work = join(folder, "work");
    await rm(work, { recursive: true, force: true });
    const notices: Notice[] = [];
    for (const library of LIBRARIES) notices.push(await compiledLibrary(library, sources));
    notices.push(...(await headerLibraries(packages, join(work, "env"))));
    for (const [name, path] of Object.entries(RUNTIME)) {
      const text = await licenceIn(join(toolchain.prefix, "lib", EMSCRIPTEN, path));
      notices.push({ title: `${name} (from ${EMSCRIPTEN})`, text });
    }
    await writeFile(join(folder, "notices.json"), JSON.stringify(notices));
    await rm(work, { recursive: true });
  });
  return JSON.parse(await readFile(join(folder, "notices.json"), "utf8"));
}
