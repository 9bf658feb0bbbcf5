import { CairnError, unwrap } from "./errors.ts";
import { bytesOf, gatherFiles } from "./files.ts";
import { Latest } from "./latest.ts";
import { loadSite, type Terrain } from "./load.ts";
import { coreCount } from "./platform.ts";
import { type RouteCore, startRouteCore } from "./route-core.ts";
import { downloadTiles, TILE_SOURCES } from "./tiles.ts";
import type * as Data from "./types.ts";

/** Beyond this, merging in the one site worker is the bottleneck. */
const MOST_DEFAULT_WORKERS = 8;

export interface PlannerOptions {
  /** How many workers decode points. The result is the same for any number. */
  workers?: number;
}

export type LoadOptions = Data.TerrainOptions & Data.CallOptions;

export interface TileOptions extends Data.CallOptions, Pick<Data.TerrainOptions, "zoom" | "cell_m" | "offset_m"> {
  source?: keyof typeof TILE_SOURCES | Data.TileSource;
}

/**
 * Loads terrain and plans routes on it, in workers that start when first needed. A newer load or plan cancels the older,
 * which rejects with an `AbortError`. Other failures are `CairnError`s, and leave the planner as it was.
 */
export class Planner {
  readonly #workers?: number;
  readonly #loads = new Latest();
  readonly #plans = new Latest();
  #core?: RouteCore;
  /** With the core that holds it, and what it would take to fill another. */
  #site?: { info: Data.SiteInfo; terrain: Terrain; core: RouteCore };
  #lastTurn: Promise<unknown> = Promise.resolve();

  constructor({ workers }: PlannerOptions = {}) {
    this.#workers = workers;
  }

  /** The terrain last loaded. */
  get site(): Data.SiteInfo | undefined {
    return this.#site?.info;
  }

  /** Several files are the tiles of one survey. The site is replaced only on success. */
  load(
    input: Data.TerrainInput | Iterable<Data.TerrainInput>,
    { signal, onProgress, ...options }: LoadOptions = {},
  ): Promise<Data.SiteInfo> {
    const inputs = typeof input === "object" && Symbol.iterator in input ? [...input] : [input];
    return this.#load({ signal, onProgress }, async (call) => ({ files: await gatherFiles(inputs, call), options }));
  }

  /** Loads the terrain between two opposite corners from a tile server. A tile that fails is unknown ground. */
  loadTiles(
    bounds: [number, number, number, number],
    { signal, onProgress, source = "aws", zoom, ...options }: TileOptions = {},
  ): Promise<Data.SiteInfo> {
    return this.#load({ signal, onProgress }, async (call) => {
      const server: Data.TileSource | undefined = typeof source === "string" ? TILE_SOURCES[source] : source;
      if (!server) throw new CairnError({ code: "bad_setting", message: `There is no tile source named ${source}.` });
      const tilesAt = async (level: number) => unwrap(await this.#liveCore().call("listTiles", ...bounds, level));
      const files = await downloadTiles(server, zoom, tilesAt, call);
      return { files, options: { ...options, bounds, encoding: server.encoding } };
    });
  }

  /** The cheapest route through the waypoints in order, or a failure that says which waypoint or leg, and why. */
  plan({ waypoints, rover = {} }: Data.Mission, { signal, onProgress }: Data.CallOptions = {}): Promise<Data.Route> {
    const call = { signal: this.#plans.next(signal), onProgress };
    return this.#onSite(call, (core) =>
      core.run((service) => service.plan(waypoints ?? null, JSON.stringify(rover)), call),
    );
  }

  /**
   * The site as a map needs it: three bytes a pixel, top row first. They are the hillshade (180 on the level), the
   * height from lowest to highest, and an index into `DRIVABILITIES`.
   */
  draw(view: Data.View, rover: Partial<Data.Rover> = {}, call: Data.CallOptions = {}): Promise<Uint8Array> {
    return this.#onSite(call, (core) => core.run((service) => service.draw(view ?? null, JSON.stringify(rover)), call));
  }

  /** Reads pasted text or a waypoint file. In a local frame, the site's by default, two bare numbers are x and y. */
  async readWaypoints(
    content: string | Data.Bytes,
    { frame }: { frame?: "geographic" | "local" } = {},
  ): Promise<Data.WaypointList> {
    const isLocal = frame ? frame === "local" : this.site?.center === null;
    return unwrap(await this.#liveCore().call("parseWaypoints", await bytesOf(content), isLocal));
  }

  /** Reads YAML or JSON, and fills in the defaults. With no argument, gives the defaults. */
  async readRover(content: string | Data.Bytes = "{}"): Promise<Data.Rover> {
    return unwrap(await this.#liveCore().call("parseRover", await bytesOf(content)));
  }

  async exportRoute(route: Data.Route, format: Data.RouteFormat): Promise<Uint8Array<ArrayBuffer>> {
    return unwrap(await this.#liveCore().call("exportRoute", route ?? null, String(format)));
  }

  /** The coordinate systems whose code, name or area holds every word of `query`. */
  async findCrs(query: string, most = 30): Promise<Data.CrsEntry[]> {
    return unwrap(await this.#liveCore().call("findCrs", query, most));
  }

  /** A synthetic LAZ survey to `load`, and a mission on it. It needs no network. */
  async example(): Promise<{ terrain: { name: string; data: Uint8Array }; waypoints: Data.Waypoint[] }> {
    const { name, survey, waypoints } = unwrap(await this.#liveCore().call("example"));
    const list = await this.readWaypoints(waypoints, { frame: "geographic" });
    return { terrain: { name, data: survey }, waypoints: list.waypoints };
  }

  /** The size of the site worker's memory, which never shrinks. */
  memoryBytes(): Promise<number> {
    return this.#liveCore().call("heapBytes");
  }

  /** Cancels everything and frees the workers. Node exits without it. A later call starts them again. */
  close(): void {
    for (const requests of [this.#loads, this.#plans]) requests.cancel("The planner was closed.");
    this.#core?.close();
  }

  #liveCore(): RouteCore {
    if (!this.#core?.isAlive) this.#core = startRouteCore("site");
    return this.#core;
  }

  async #poolSize(): Promise<number> {
    return this.#workers ?? Math.min(await coreCount(), MOST_DEFAULT_WORKERS);
  }

  async #load(
    { signal, onProgress }: Data.CallOptions,
    gather: (call: Data.CallOptions) => Promise<Terrain>,
  ): Promise<Data.SiteInfo> {
    const call = { signal: this.#loads.next(signal), onProgress };
    const core = this.#liveCore();
    const terrain = await gather(call);
    const commit = (info: Data.SiteInfo) => {
      call.signal.throwIfAborted();
      this.#plans.cancel("The terrain was replaced.");
      this.#site = { info, terrain, core };
    };
    return loadSite(core, terrain, { ...call, workers: await this.#poolSize(), commit });
  }

  /** Jobs on the site take turns, since they share its planner. */
  #onSite<T>(call: Data.CallOptions, work: (core: RouteCore) => Promise<T>): Promise<T> {
    const turn = this.#lastTurn.then(async () => {
      call.signal?.throwIfAborted();
      const site = this.#site;
      if (!site) throw new CairnError({ code: "no_site", message: "Load terrain first." });
      if (!site.core.isAlive) {
        const core = this.#liveCore();
        const commit = () => {
          if (this.#site !== site) throw new DOMException("The terrain was replaced.", "AbortError");
          site.core = core;
        };
        await loadSite(core, site.terrain, { ...call, workers: await this.#poolSize(), commit });
      }
      return work(site.core);
    });
    this.#lastTurn = turn.catch(() => {});
    return turn;
  }
}
