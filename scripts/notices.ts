import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { nativeToolchain } from "./toolchain/conda.ts";
import { licenceIn, linkedLicences, type Notice } from "./toolchain/licences.ts";

const PREAMBLE = `Third-party notices

Cairn's WebAssembly and JavaScript hold the software and data below, each under its own terms.
Eigen's source, which its licence entitles you to, is at https://gitlab.com/libeigen/eigen.`;

/** PROJ's release has no file for these. */
const DATABASE_TERMS = `proj.db (proj-db.bin is the same, packed) is PROJ's database of coordinate systems. It is made from the EPSG Geodetic
Parameter Dataset, which the International Association of Oil and Gas Producers (IOGP) owns. Using it means accepting

    the EPSG Dataset's terms of use: https://epsg.org/terms-of-use.html

In short: the data comes with no warranty; it may be part of something that you sell, but you may not charge for the
data itself; IOGP must be named as its owner; altered data may not be passed off as EPSG's; and whoever you give it to
must be told of those terms.

The database also holds definitions from Esri (https://github.com/Esri/projection-engine-db-doc, under the Apache
License 2.0, whose text is under "laszip"), IGN France, the Nordic Geodetic Commission and the International
Astronomical Union. Its table "metadata" gives their versions.`;

/** Types, and what Lit uses only on a server. */
const NEVER_BUNDLED = /^@types\/|ssr-dom-shim/;

/** The npm packages that web/ imports. */
async function importedPackages(): Promise<Set<string>> {
  const sources = (await readdir("web", { recursive: true })).filter((path) => path.endsWith(".ts"));
  const texts = await Promise.all(sources.map((path) => readFile(join("web", path), "utf8")));
  const imports = texts.join("\n").matchAll(/(?:\bfrom |^import |\bimport\()"((?:@[\w-]+\/)?\w[\w.-]*)["/]/gm);
  const { dependencies, devDependencies } = JSON.parse(await readFile("package.json", "utf8"));
  return new Set(
    Array.from(imports, ([, name = ""]) => name).filter((name) => dependencies[name] ?? devDependencies[name]),
  );
}

async function bundledLicences(): Promise<Notice[]> {
  const names = await importedPackages();
  const notices: Notice[] = [];
  // The set grows while it is walked, to take in what those packages import.
  for (const name of names) {
    const folder = join("node_modules", name);
    const { version, dependencies = {} } = JSON.parse(await readFile(join(folder, "package.json"), "utf8"));
    for (const needed of Object.keys(dependencies)) if (!NEVER_BUNDLED.test(needed)) names.add(needed);
    notices.push({ title: `${name} ${version}`, text: await licenceIn(folder) });
  }
  return notices.sort((a, b) => a.title.localeCompare(b.title, "en"));
}

/** The text that goes with the package and with the site. */
export async function thirdPartyNotices(): Promise<string> {
  const notices = [
    { title: "EPSG Dataset", text: DATABASE_TERMS },
    ...(await linkedLicences(await nativeToolchain())),
    ...(await bundledLicences()),
  ];
  const rule = "=".repeat(120);
  const sections = notices.map(({ title, text }) => `${rule}\n${title}\n${rule}\n\n${text.trimEnd()}`);
  return `${[PREAMBLE, ...sections].join("\n\n\n")}\n`;
}
