import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { type Report, stage } from "../shell.ts";

export function cacheRoot(): string {
  return resolve(process.env.CAIRN_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "cairn"));
}

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

export interface CacheEntry {
  name: string;
  title: string;
  /** Everything that the content depends on. Other pins give another folder. */
  pins: unknown;
}

/**
 * Returns the entry's folder, having run `fill` on it unless an earlier run finished doing so.
 * After an interruption `fill` meets its own leftovers, and may carry on from them.
 */
export async function cached(
  entry: CacheEntry,
  fill: (folder: string, report: Report) => Promise<unknown>,
): Promise<string> {
  const folder = join(cacheRoot(), `${entry.name}-${sha256(JSON.stringify(entry.pins)).slice(0, 12)}`);
  const finished = join(folder, ".finished");
  if (!existsSync(finished)) {
    await mkdir(folder, { recursive: true });
    await stage(entry.title, (report) => fill(folder, report));
    await writeFile(finished, "");
  }
  return folder;
}
