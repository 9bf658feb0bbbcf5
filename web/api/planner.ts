import { CairnError, unwrap } from "./errors.ts";
import { addressesAmong, bytesOf } from "./files.ts";
import { Latest } from "./latest.ts";
import { gatherTerrain, loadSite, type Terrain } from "./load.ts";
import { plain, typed } from "./plain.ts";
import { coreCount } from "./platform.ts";
import { RemoteInput } from "./remote.ts";
import { type RouteCore, startRouteCore } from "./route-core.ts";
import type { Simulation, SimulationOptions } from "./simulation-types.ts";
import type { Stress, StressOptions } from "./stress-types.ts";
import type { FindOptions, FoundSurveys, SurveyChoice } from "./survey-types.ts";
import { firstThatWorks, judgeCover, nothingFound, SurveyFinder } from "./surveys.ts";
import { downloadTiles, TILE_SOURCES } from "./tiles.ts";
import type * as Data from "./types.ts";
import type { PlaceFile, SiteJobs } from "./worker/route-module.ts";

/** Beyond this, merging in the one site worker is the bottleneck. */
const MOST_DEFAULT_WORKERS = 8;

export interface PlannerOptions extends Data.WorkerHooks {
  /** How many workers decode points. The result is the same for any number. */
  workers?: number;
}

export interface ReadOptions {
  frame?: "geographic" | "local";
  /** The files that go with a shapefile's `.shp`. */
  sidecars?: Partial<Record<"shx" | "dbf" | "prj", string | Data.Bytes>>;
}

export interface LoadOptions extends Data.TerrainOptions, Data.CallOptions {
  /** Called now and then while a large survey is decoded, with what has arrived. */
  onPreview?: (preview: Data.TerrainPreview) => void;
}

export interface SurveyOptions
  extends FindOptions,
    Omit<LoadOptions, "crs" | "bounds" | "encoding" | "zoom" | "sources"> {
  /** What `findSurveys` gave for these bounds, so as not to search again. Its `choices` are tried in order. */
  found?: FoundSurveys;
  /** What to load if no survey can be. It is "aws" by default, or with a `catalogue`, false. */
  tiles?: TileOptions["source"] | false;
}

export interface TileOptions extends Data.CallOptions, Pick<Data.TerrainOptions, "zoom" | "cell_m" | "offset_m"> {
  source?: keyof typeof TILE_SOURCES | Data.TileSource;
}

const listOf = (input: Data.TerrainInput | Iterable<Data.TerrainInput>) =>
  typeof input === "object" && Symbol.iterator in input ? [...input] : [input];

/** With the core that holds it, and what it would take to fill another. */
interface HeldSite {
  info: Data.SiteInfo;
  terrain: Terrain;
  core: RouteCore;
}

/**
 * Loads terrain and plans routes on it, in workers that start when first needed. A newer load or plan cancels the older,
 * which rejects with an `AbortError`. Other failures are `CairnError`s, and leave the planner as it was.
 */
export class Planner {
  readonly #workers?: number;
  readonly #hooks: Data.WorkerHooks;
  readonly #loads = new Latest();
  readonly #plans = new Latest();
  readonly #finder = new SurveyFinder();
  #core?: RouteCore;
  #site?: HeldSite;
  #lastTurn: Promise<unknown> = Promise.resolve();

  constructor({ workers, ...hooks }: PlannerOptions = {}) {
    this.#hooks = hooks;
    this.#workers = workers;
  }

  /** The terrain last loaded. */
  get site(): Data.SiteInfo | undefined {
    return this.#site?.info;
  }

  /**
   * Several files are the tiles of one survey. Of COPC, EPT or a cloud-optimised GeoTIFF at an address, only what lies
   * within `bounds` is downloaded. The site is replaced only on success.
   */
  load(
    input: Data.TerrainInput | Iterable<Data.TerrainInput>,
    { signal, onProgress, onPreview, ...options }: LoadOptions = {},
  ): Promise<Data.SiteInfo> {
    const inputs = listOf(input);
    return this.#load({ signal, onProgress, onPreview }, async (call) => gatherTerrain(inputs, plain(options), call));
  }

  /** What `load` would download. It fetches only headers and indexes, and leaves the site and any load alone. */
  async downloadSize(
    input: Data.TerrainInput | Iterable<Data.TerrainInput>,
    { signal, onProgress, ...options }: Data.TerrainOptions & Data.CallOptions = {},
  ): Promise<Data.DownloadSize> {
    const remote = new RemoteInput(addressesAmong(listOf(input)), Boolean(options.bounds));
    return remote.withIndex(this.#liveCore(), plain(options), { signal, onProgress }, (index) =>
      remote.size(index, signal),
    );
  }

  /** Loads the terrain between two opposite corners from a tile server. A tile that fails is unknown ground. */
  loadTiles(
    bounds: [number, number, number, number],
    { signal, onProgress, ...options }: TileOptions = {},
  ): Promise<Data.SiteInfo> {
    return this.#load({ signal, onProgress }, (call) => this.#gatherTiles(bounds, options, call));
  }

  /** The surveys that cover the box between two opposite corners, and which to load. */
  findSurveys(bounds: [number, number, number, number], options: FindOptions = {}): Promise<FoundSurveys> {
    return this.#finder.find(this.#liveCore(), bounds, options);
  }

  /** Loads the box from the first choice of surveys that has it. The site's warnings say why any were passed over. */
  async loadSurveys(
    bounds: [number, number, number, number],
    { signal, onProgress, onPreview, catalogue, found, tiles = !catalogue && "aws", ...options }: SurveyOptions = {},
  ): Promise<Data.SiteInfo> {
    const call = { signal: this.#loads.next(signal), onProgress };
    const listed =
      found ?? (await this.findSurveys(bounds, { ...call, catalogue }).catch(tiles ? nothingFound : undefined));
    const notes = [...listed.warnings];
    const loadChoice = async (choice: SurveyChoice) => {
      const { sources } = choice;
      const addresses = sources.map(({ address }) => address);
      const terrain = await gatherTerrain(addresses, plain({ ...options, bounds, sources }), call);
      return this.#build(terrain, { ...call, onPreview }, (info) => judgeCover(info, listed, choice));
    };
    let site = await firstThatWorks(listed.choices, loadChoice, notes);
    if (site && options.z_unit && notes.length > listed.warnings.length)
      notes.push(
        `The unit of heights that you gave (--z-unit) was applied to ${site.name} instead. Check its range of heights.`,
      );
    if (!site) {
      if (!tiles)
        throw new CairnError({ code: "no_ground", message: ["No survey could be loaded here.", ...notes].join(" ") });
      const { cell_m, offset_m } = options;
      site = await this.#build(await this.#gatherTiles(bounds, { source: tiles, cell_m, offset_m }, call), call);
      notes.push("No LiDAR could be had for this box, so terrain tiles were used.");
    }
    site.warnings.unshift(...notes);
    return site;
  }

  /** The cheapest route through the waypoints, or a failure that says which waypoint or leg, and why. */
  plan(mission: Data.Mission, options: Data.CallOptions = {}): Promise<Data.Route> {
    const call = { ...options, signal: this.#plans.next(options.signal) };
    return this.#onSite("plan", mission, call, mission?.model === "points" ? (mission.rover ?? {}) : undefined);
  }

  /** After a plan has failed with `no_route`: how far the rover can get, and what stops it. Otherwise undefined. */
  blockage(view: Data.View, call: Data.CallOptions = {}): Promise<Data.Blockage | undefined> {
    return this.#onSite("blockage", view, call);
  }

  /** Plans the mission again and again among random obstacles. Other calls on the site wait until it ends. */
  stress(
    mission: Data.Mission,
    { view, ...options }: StressOptions = {},
    call: Data.CallOptions = {},
  ): Promise<Stress> {
    return this.#onSite("stress", { mission, options, view }, call);
  }

  /** Measures anyone's route, driven straight from point to point. Its `violations` are where it breaks the limits. */
  check(points: Data.DrivenPoint[], limits: Data.Limits = {}, call: Data.CallOptions = {}): Promise<Data.Route> {
    return this.#onSite("check", { points, limits }, call);
  }

  /**
   * Drives a route many times with a model of an autopilot and of position error. A `Route` brings its own rover and
   * zones, unless others are given.
   */
  simulate(
    route: Data.Route | Data.DrivenPoint[],
    { follower, runs, seed, ...given }: Data.Limits & Partial<SimulationOptions> = {},
    call: Data.CallOptions = {},
  ): Promise<Simulation> {
    const { points, rover, zones } = Array.isArray(route)
      ? { points: route, rover: undefined, zones: undefined }
      : { ...route };
    const limits = { ...given, rover: given.rover ?? rover, zones: given.zones ?? zones };
    return this.#onSite("simulate", { points, limits, options: { follower, runs, seed } }, call);
  }

  /**
   * The site as a map needs it: three bytes a pixel, top row first. They are the hillshade (180 on the level), the
   * height from lowest to highest, and an index into `DRIVABILITIES`.
   */
  draw(view: Data.View, rover: Partial<Data.Rover> = {}, call: Data.CallOptions = {}): Promise<Uint8Array> {
    return this.#onSite("draw", { view, rover }, call);
  }

  /** The site as plain grids, thinned evenly where it has more than `most_cells`. */
  ground(
    { most_cells, ...limits }: Data.Limits & { most_cells?: number } = {},
    call: Data.CallOptions = {},
  ): Promise<Data.Ground> {
    return this.#onSite("ground", { limits, most_cells }, call);
  }

  cloud(rover: Partial<Data.Rover> = {}, call: Data.CallOptions = {}): Promise<Data.Cloud> {
    return this.#onSite("cloud", rover, call);
  }

  /** Each position as metres east and north of the grid's south-west corner, as in `ground` and `cloud`. */
  locate(positions: Data.Position[], call: Data.CallOptions = {}): Promise<[number, number][]> {
    return this.#onSite("locate", positions, call);
  }

  /** Reads pasted text or a waypoint file. In a local frame, the site's by default, two bare numbers are x and y. */
  async readWaypoints(content: string | Data.Bytes, options: ReadOptions = {}): Promise<Data.WaypointList> {
    return unwrap(await this.#liveCore().call("parseWaypoints", await this.#placeFile(content, options)));
  }

  /** The same formats, for `check`: where a file has both lines and points, the lines. */
  async readRoute(content: string | Data.Bytes, options: ReadOptions = {}): Promise<Data.WaypointList> {
    return unwrap(await this.#liveCore().call("parseRoute", await this.#placeFile(content, options)));
  }

  /** Reads GeoJSON, KML, a shapefile, a GeoPackage, a GPX track or a ground station's fence. */
  async readZones(content: string | Data.Bytes, options: ReadOptions = {}): Promise<Data.ZoneList> {
    return unwrap(await this.#liveCore().call("parseZones", await this.#placeFile(content, options)));
  }

  /** Reads YAML or JSON, and fills in the defaults. With no argument, gives the defaults. */
  async readRover(content: string | Data.Bytes = "{}"): Promise<Data.Rover> {
    return unwrap(await this.#liveCore().call("parseRover", await bytesOf(content)));
  }

  /** `exportFiles` writes the same bytes, and also says what the format leaves out. */
  async exportRoute(route: Data.Route, format: Data.RouteFormat): Promise<Uint8Array<ArrayBuffer>> {
    return unwrap(await this.#liveCore().call("exportRoute", plain({ route }).route ?? null, String(format)));
  }

  /** As GeoJSON. */
  async exportZones(zones: Data.Zone[]): Promise<Uint8Array<ArrayBuffer>> {
    return unwrap(await this.#liveCore().call("exportZones", plain({ zones }).zones ?? null));
  }

  /** Any format, those that need the site included. One file, or for a ROS map two. */
  exportFiles(
    { mission = { waypoints: [] }, ...request }: Data.ExportRequest,
    call: Data.CallOptions = {},
  ): Promise<Data.ExportedFile[]> {
    return this.#onSite("exportFiles", { ...request, mission }, call);
  }

  /** The coordinate systems whose code, name or area holds every word of `query`. */
  async findCrs(query: string, most = 30): Promise<Data.CrsEntry[]> {
    return unwrap(
      await this.#liveCore().call("findCrs", typed("string", "query", query), typed("number", "most", most)),
    );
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

  async #placeFile(content: string | Data.Bytes, { frame, sidecars }: ReadOptions): Promise<PlaceFile> {
    return {
      is_local: frame ? frame === "local" : this.site?.center === null,
      // A caller who names the frame may be reading for terrain that is not open yet.
      terrain_bounds: frame ? undefined : this.site?.bounds,
      bytes: await bytesOf(content),
      shx: await bytesOf(sidecars?.shx ?? ""),
      dbf: await bytesOf(sidecars?.dbf ?? ""),
      prj: await bytesOf(sidecars?.prj ?? ""),
    };
  }

  #liveCore(): RouteCore {
    if (!this.#core?.isAlive) this.#core = startRouteCore("site", this.#hooks);
    return this.#core;
  }

  async #poolSize(): Promise<number> {
    return this.#workers ?? Math.min(await coreCount(), MOST_DEFAULT_WORKERS);
  }

  async #load(
    { signal, onProgress, onPreview }: LoadOptions,
    gather: (call: Data.CallOptions) => Promise<Terrain>,
  ): Promise<Data.SiteInfo> {
    const call = { signal: this.#loads.next(signal), onProgress };
    // The worker starts while the files come.
    this.#liveCore();
    return this.#build(await gather(call), { ...call, onPreview });
  }

  /** `review` may refuse the new site, by throwing, while the old one is still there. */
  async #build(terrain: Terrain, call: LoadOptions, review?: (info: Data.SiteInfo) => void): Promise<Data.SiteInfo> {
    call.signal?.throwIfAborted();
    const core = this.#liveCore();
    const commit = (info: Data.SiteInfo) => {
      call.signal?.throwIfAborted();
      review?.(info);
      this.#plans.cancel("The terrain was replaced.");
      this.#site = { info, terrain, core };
    };
    return loadSite(core, terrain, { ...call, workers: await this.#poolSize(), commit });
  }

  async #gatherTiles(
    bounds: [number, number, number, number],
    { source = "aws", zoom, ...options }: TileOptions,
    call: Data.CallOptions,
  ): Promise<Terrain> {
    plain({ bounds, zoom, source, ...options });
    const server: Data.TileSource | undefined = typeof source === "string" ? TILE_SOURCES[source] : source;
    if (!server) throw new CairnError({ code: "bad_setting", message: `There is no tile source named ${source}.` });
    const tilesAt = async (level: number) => unwrap(await this.#liveCore().call("listTiles", ...bounds, level));
    const files = await downloadTiles(server, zoom, tilesAt, call);
    // The address of a caller's own server may hold a key.
    const address = Object.values(TILE_SOURCES).some(({ url }) => url === server.url) ? server.url : "";
    const sources = server.credit ? [{ name: "", address, credit: server.credit.text }] : [];
    return { files, options: { ...options, bounds, encoding: server.encoding, sources } };
  }

  /** How to load a site so that it has this rover's nodes. A terrain model needs nothing: it keeps all its points. */
  async #withNodes({ info, terrain }: HeldSite, rover: Partial<Data.Rover>): Promise<Terrain> {
    const { cell_m, points_per_cell } = await this.readRover(JSON.stringify(rover));
    const fits = (nodes?: Partial<Data.Thinning> | null) =>
      nodes?.cell_m === cell_m && nodes.points_per_cell === points_per_cell;
    if (!info.points || info.nodes?.has_edges || fits(info.nodes) || fits(terrain.options.nodes)) return terrain;
    return { ...terrain, options: { ...terrain.options, nodes: { cell_m, points_per_cell } } };
  }

  /** Jobs on the site take turns, since they share its planner. The site is loaded again if its worker died, or it lacks nodes. */
  #onSite<Name extends keyof SiteJobs>(
    name: Name,
    request: SiteJobs[Name][0],
    call: Data.CallOptions,
    nodesFor?: Partial<Data.Rover>,
  ): Promise<SiteJobs[Name][1]> {
    const turn = this.#lastTurn.then(async () => {
      call.signal?.throwIfAborted();
      plain(request);
      // The core judges these keys too, lest a limit among them be dropped.
      const given = Object.entries(call).filter(([, value]) => value !== undefined);
      const callKeys = plain(Object.fromEntries(given.map(([key]) => [key, true])));
      const site = this.#site;
      if (!site) throw new CairnError({ code: "no_site", message: "Load terrain first." });
      const terrain = nodesFor ? await this.#withNodes(site, nodesFor) : site.terrain;
      if (!site.core.isAlive || terrain !== site.terrain) {
        const core = this.#liveCore();
        const commit = (info: Data.SiteInfo) => {
          if (this.#site !== site) throw new DOMException("The terrain was replaced.", "AbortError");
          if (terrain !== site.terrain) site.info = info;
          Object.assign(site, { core, terrain });
        };
        await loadSite(core, terrain, { ...call, workers: await this.#poolSize(), commit });
      }
      return site.core.run<SiteJobs[Name][1]>((service) => service.onSite(name, request, callKeys), call);
    });
    this.#lastTurn = turn.catch(() => {});
    return turn;
  }
}
