import { DownloadError, download, withRetries } from "./download.ts";
import { CairnError } from "./errors.ts";
import { plain } from "./plain.ts";
import { IS_NODE } from "./platform.ts";
import type { Bytes, CallOptions, TerrainInput } from "./types.ts";

/** What a worker can read synchronously without a copy of its own: a Blob in a browser; a path or shared bytes in Node. */
export type FileData = Blob | Uint8Array | string;

/** As in cpp/cairn/terrain/sidecar.cpp. */
const SIDECAR_SUFFIXES = [".prj", ".tfw", ".aux.xml", ".msk"];

/** By path. */
export type Files = Record<string, FileData>;

export async function bytesOf(data: Bytes | string): Promise<Uint8Array> {
  if (typeof data === "string") return new TextEncoder().encode(data);
  if (data instanceof Uint8Array) return data;
  if (typeof data?.arrayBuffer === "function") return new Uint8Array(await data.arrayBuffer());
  throw new CairnError({ code: "bad_usage", message: "A file's content must be text, a Uint8Array or a Blob." });
}

export async function shareable(data: Bytes): Promise<FileData> {
  if (!IS_NODE) return data instanceof Uint8Array ? new Blob([data as Uint8Array<ArrayBuffer>]) : data;
  const bytes = await bytesOf(data);
  const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
  shared.set(bytes);
  return shared;
}

export async function sizeOf(data: FileData): Promise<number> {
  if (typeof data !== "string") return data instanceof Uint8Array ? data.length : data.size;
  return (await import("node:fs")).statSync(data, { throwIfNoEntry: false })?.size ?? 0;
}

/** Nothing unless the input is an http or https address, which in a browser may be relative. */
export function addressOf(input: TerrainInput): URL | undefined {
  const base = globalThis.location?.href;
  const url = (typeof input === "string" || input instanceof URL) && URL.canParse(input, base) && new URL(input, base);
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

export const addressesAmong = (inputs: TerrainInput[]) => inputs.flatMap((input) => addressOf(input)?.href ?? []);

export async function gatherFiles(inputs: TerrainInput[], options: CallOptions): Promise<Files> {
  const entries: [string, FileData][] = [];
  for (const input of inputs) {
    if (typeof input === "string" || input instanceof URL) {
      const isOnDisk = IS_NODE && !/^https?:/i.test(String(input));
      entries.push(
        ...(isOnDisk ? await onDisk(input) : await downloaded(new URL(input, globalThis.location?.href), options)),
      );
    } else if (typeof input !== "object" || input === null) {
      throw new CairnError({
        code: "bad_usage",
        message: "A file must be a path, an address, a File or { name, data }.",
      });
    } else if ("data" in input) {
      entries.push([input.name, await shareable(input.data)]);
    } else {
      entries.push([input.webkitRelativePath || input.name, await shareable(input)]);
    }
  }
  return byPath(entries);
}

export function byPath(entries: [string, FileData][]): Files {
  plain({ names: entries.map(([path]) => path) });
  // Tiles from different folders can share a name, and neither may be lost.
  const files: Files = Object.create(null);
  for (const [index, [path, data]] of entries.entries()) files[path in files ? `${index}/${path}` : path] = data;
  return files;
}

/** A whole file with its sidecar, each with its path. */
export async function downloaded(url: URL, { signal, onProgress }: CallOptions): Promise<[string, FileData][]> {
  const entryOf = async (address: URL, call: CallOptions): Promise<[string, FileData]> => [
    address.pathname,
    await shareable(await withRetries(() => download(address, call), { signal })),
  ];
  const entries = [await entryOf(url, { signal, onProgress })];
  if (/\.(asc|xyz|pcd|ply)$/i.test(url.pathname)) {
    // These keep their coordinate system in a second file, which they may well lack.
    const prj = new URL(url);
    prj.pathname = prj.pathname.replace(/\w+$/, "prj");
    try {
      entries.push(await entryOf(prj, { signal }));
    } catch (error) {
      if (!(error instanceof DownloadError)) throw error;
    }
  }
  return entries;
}

/** A file with its sidecars, or all that is in a folder. An `ept.json` stands for its folder. */
async function onDisk(input: string | URL): Promise<[string, FileData][]> {
  const [fs, { basename, dirname, join, parse, resolve, sep }, { fileURLToPath }] = await Promise.all([
    import("node:fs/promises"),
    import("node:path"),
    import("node:url"),
  ]);
  const path = input instanceof URL ? fileURLToPath(input) : resolve(input);
  const stats = await fs.stat(path).catch(() => {
    throw new CairnError({ code: "file_access", message: `There is no file ${path}.` });
  });
  const isFolder = stats.isDirectory();
  if (!isFolder && basename(path) === "ept.json") return onDisk(dirname(path));
  const sidecars = [parse(path).name, basename(path)].flatMap((stem) =>
    SIDECAR_SUFFIXES.map((suffix) => (stem + suffix).toLowerCase()),
  );
  const entries = await fs.readdir(isFolder ? path : dirname(path), { recursive: isFolder, withFileTypes: true });
  return entries
    .filter((entry) =>
      isFolder ? !entry.isDirectory() : entry.name === basename(path) || sidecars.includes(entry.name.toLowerCase()),
    )
    .map((entry) => join(entry.parentPath, entry.name))
    .map((file) => [file.replaceAll(sep, "/"), file]);
}
