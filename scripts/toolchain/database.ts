import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { run } from "../shell.ts";
import { cached } from "./cache.ts";
import { install, pinnedPackages } from "./conda.ts";

const ZSTD = "zstd=1.5";
/** A higher level gains under 100 bytes. */
const ZSTD_OPTIONS = ["-19", "--content-size"];

async function projPins(): Promise<string[]> {
  return (await pinnedPackages()).libraries.filter((pin) => pin.startsWith("proj="));
}

/** The folder of `proj.db`. Making that from PROJ's source is slow, so it comes from the package of the same version. */
export async function projDataFolder(): Promise<string> {
  return join(
    await install("proj-data", "Install PROJ's database", ["--no-deps", ...(await projPins())]),
    "share/proj",
  );
}

export async function projDatabase(): Promise<string> {
  return join(await projDataFolder(), "proj.db");
}

/** The database as the page fetches it: one zstd frame, which is 440 kB smaller than gzip makes it. */
export async function packedProjDatabase(): Promise<Uint8Array> {
  const database = await projDatabase();
  const zstd = join(await install("zstd", "Install zstd", [ZSTD]), "bin/zstd");
  const pins = [await projPins(), ZSTD, ZSTD_OPTIONS];
  const folder = await cached({ name: "proj-packed", title: "Pack PROJ's database", pins }, (folder) =>
    run(zstd, [...ZSTD_OPTIONS, "--force", database, "-o", join(folder, "proj.db.zst")]),
  );
  return readFile(join(folder, "proj.db.zst"));
}
