import { Core } from "./core.ts";
import { CairnError, unwrap } from "./errors.ts";
import { bytesOf, type FileData, type Files, gatherFiles, shareable } from "./files.ts";
import { Latest } from "./latest.ts";
import { plain, typed } from "./plain.ts";
import { IS_NODE } from "./platform.ts";
import type { FileEntries, ScenariosModule } from "./scenarios-module.ts";
import { type Campaign, type ExpandOptions, MAP_GREYS, type ScenarioInput } from "./scenarios-types.ts";
import {
  type Bytes,
  type CallOptions,
  DRIVABILITIES,
  type Drivability,
  type Ground,
  type WorkerHooks,
} from "./types.ts";
import type { GridsService } from "./worker/grids-service.ts";

type ScenariosCore = Core<ScenariosModule, GridsService>;
type NamedBytes = { name: string; data: Uint8Array<ArrayBuffer> };

/** A grid planner knows no headings, so ground that allows only some is not free. */
const GROUND_GREYS: Partial<Record<Drivability, number>> = {
  any_heading: MAP_GREYS.free,
  outside: MAP_GREYS.unknown,
  unknown: MAP_GREYS.unknown,
};

/**
 * Expands RoboVAST files, in a worker that starts when first needed. A newer expansion cancels the older, which rejects
 * with an `AbortError`. Other failures are `CairnError`s, and leave the last campaign as it was.
 */
export class Scenarios {
  readonly #expansions = new Latest();
  #core?: ScenariosCore;
  #lastId = 0;

  constructor(private readonly hooks: WorkerHooks = {}) {}

  /** `input` holds the `.vast` file and those that it names. In Node, the path of a `.vast` file brings its folder. */
  async expand(input: ScenarioInput | Iterable<ScenarioInput>, options: ExpandOptions = {}): Promise<Campaign> {
    const call = { signal: this.#expansions.next(options.signal), onProgress: options.onProgress };
    const id = ++this.#lastId;
    const [inputs, entry] = await withFolder(listOf(input), options.entry);
    const files = await this.#gather(inputs, call);
    const path = chooseEntry(Object.keys(files), entry);
    call.signal.throwIfAborted();
    const core = this.#liveCore();
    const summary = await core.run<Pick<Campaign, "names" | "warnings" | "remarks" | "missing_files">>(
      (service) => service.beginWithFiles("expandScenarios", files, path, id),
      call,
    );
    await core.call("forgetScenariosBefore", id);
    const { names } = summary;
    return {
      ...summary,
      configurations: async (first = 0, count = names.length) => {
        const most = count === Number.POSITIVE_INFINITY ? names.length : typed("number", "count", count);
        const range = [typed("number", "first", first), Math.min(most, names.length)] as const;
        return unwrap(await core.call("scenarioConfigurations", id, ...range));
      },
      map: async (mapId) => unwrap(await core.call("scenarioMap", id, typed("number", "mapId", mapId))),
      mesh: async (mapId) => unwrap(await core.call("scenarioMesh", id, typed("number", "mapId", mapId))),
      zip: (zipOptions) => core.job("zipScenarios", [id], zipOptions),
    };
  }

  /** `site.yaml` and `site.pgm`: a map of where the rover can drive, in metres from the south-west corner. */
  async mapOfGround({ drivability, cells, cell_m }: Ground): Promise<NamedBytes[]> {
    plain({ cells, cell_m });
    const greyOf = DRIVABILITIES.map((kind) => GROUND_GREYS[kind] ?? MAP_GREYS.occupied);
    const greys = drivability.map((kind) => greyOf[kind] ?? MAP_GREYS.unknown);
    return named(unwrap(await this.#liveCore().call("scenarioGroundMap", "site", greys, cells[0], ...cell_m)));
  }

  /** The files in a zip archive. */
  async unpack(archive: Bytes, options?: CallOptions): Promise<NamedBytes[]> {
    return named(await this.#liveCore().job("unzipScenarioSources", [await bytesOf(archive)], options));
  }

  /** A zip archive of source files, which `expand` takes. */
  async pack(input: Iterable<ScenarioInput>, options: CallOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    const files = await this.#gather([...input], options);
    return this.#liveCore().run((service) => service.beginWithFiles("zipScenarioSources", files), options);
  }

  /** Stops the worker, and with it the campaign. The next call starts another. */
  close(): void {
    this.#expansions.cancel("The scenarios were closed.");
    this.#core?.close();
  }

  #liveCore(): ScenariosCore {
    if (!this.#core?.isAlive) this.#core = new Core("grids", this.hooks);
    return this.#core;
  }

  async #gather(inputs: ScenarioInput[], call: CallOptions): Promise<Files> {
    const encoded = inputs.map((input) =>
      typeof input === "object" && "data" in input
        ? { name: input.name, data: typeof input.data === "string" ? new Blob([input.data]) : input.data }
        : input,
    );
    const files = await gatherFiles(encoded, call);
    const [only, ...others] = Object.entries(files);
    if (!only || others.length > 0 || !/\.zip$/i.test(only[0])) return files;
    const unpacked = await this.unpack(await contentOf(only[1]), call);
    return Object.fromEntries(await Promise.all(unpacked.map(async ({ name, data }) => [name, await shareable(data)])));
  }
}

function listOf(input: ScenarioInput | Iterable<ScenarioInput>): ScenarioInput[] {
  return typeof input === "object" && Symbol.iterator in input ? [...input] : [input];
}

function named(entries: FileEntries): NamedBytes[] {
  return entries.map(([name, data]) => ({ name, data }));
}

async function contentOf(data: FileData): Promise<Bytes> {
  return typeof data === "string" ? (await import("node:fs/promises")).readFile(data) : data;
}

async function withFolder(inputs: ScenarioInput[], entry?: string): Promise<[ScenarioInput[], string | undefined]> {
  const [only] = inputs;
  const isOnePath = IS_NODE && inputs.length === 1 && typeof only === "string" && !/^https?:/i.test(only);
  if (!isOnePath || !isVast(only)) return [inputs, entry];
  const { dirname, resolve, sep } = await import("node:path");
  return [[dirname(resolve(only))], resolve(only).replaceAll(sep, "/")];
}

function isVast(path: string): boolean {
  return /\.vast$/i.test(path);
}

function chooseEntry(paths: string[], entry?: string): string {
  if (entry !== undefined && paths.includes(entry)) return entry;
  const [first, ...others] = paths.filter((path) => (entry === undefined ? isVast(path) : path.endsWith(`/${entry}`)));
  if (first === undefined) {
    const message = `There is no file ${entry ?? "*.vast"} among those given.`;
    throw new CairnError({ code: "file_access", message, ...(entry && { missing_file: entry }) });
  }
  if (others.length === 0) return first;
  throw new CairnError({
    code: "bad_usage",
    message: `Name one of these as the entry: ${[first, ...others].join(", ")}.`,
  });
}
