import type { Files } from "../files.ts";
import { Engine } from "./engine.ts";
import { sourceOf } from "./sources.ts";

export class GridsService extends Engine {
  /** Begins a job whose first argument is a tree of files, of which it reads only those that it needs. */
  async beginWithFiles(name: string, files: Files, ...args: unknown[]): Promise<number> {
    const sources = await Promise.all(Object.entries(files).map(async ([path, data]) => [path, await sourceOf(data)]));
    return this.begin(name, Object.fromEntries(sources), ...args);
  }
}
