import { unwrap } from "./errors.ts";
import type * as Field from "./field-types.ts";
import { bytesOf } from "./files.ts";
import { Latest } from "./latest.ts";
import { followRoute } from "./live/follower.ts";
import { listen } from "./live/listen.ts";
import type { FixSource, ListenOptions, RouteFollower } from "./live-types.ts";
import type { LoadOptions, SurveyOptions, TileOptions } from "./load-types.ts";
import { plain, typed } from "./plain.ts";
import type { RouteCore } from "./route-core.ts";
import type { Simulation, SimulationOptions } from "./simulation-types.ts";
import { SiteKeeper } from "./site-keeper.ts";
import { SiteLoader } from "./site-loader.ts";
import type { Stress, StressOptions } from "./stress-types.ts";
import type { FindOptions, FoundSurveys } from "./survey-types.ts";
import type * as Data from "./types.ts";
import type { PlaceFile } from "./worker/route-module.ts";

export interface PlannerOptions extends Data.WorkerHooks {
  /** How many workers decode points. The result is the same for any number. */
  workers?: number;
}

export interface ReadOptions {
  frame?: "geographic" | "local";
  /** The files that go with a shapefile's `.shp`. */
  sidecars?: Partial<Record<"shx" | "dbf" | "prj", string | Data.Bytes>>;
}

/**
 * Loads terrain and plans routes on it, in workers that start when first needed. A newer load or plan cancels the older,
 * which rejects with an `AbortError`. Other failures are `CairnError`s, and leave the planner as it was.
 */
export class Planner {
  readonly #keeper: SiteKeeper;
  readonly #loader: SiteLoader;
  readonly #plans = new Latest();
  #closing = new AbortController();

  constructor({ workers, ...hooks }: PlannerOptions = {}) {
    this.#keeper = new SiteKeeper(hooks, workers, () => this.#plans.cancel("The terrain was replaced."));
    this.#loader = new SiteLoader(this.#keeper);
  }

  /** The terrain last loaded. */
  get site(): Data.SiteInfo | undefined {
    return this.#keeper.info;
  }

  /**
   * Several files are the tiles of one survey. Of COPC, EPT or a cloud-optimised GeoTIFF at an address, only what lies
   * within `bounds` is downloaded. The site is replaced only on success.
   */
  load(input: Data.TerrainInput | Iterable<Data.TerrainInput>, options: LoadOptions = {}): Promise<Data.SiteInfo> {
    return this.#loader.load(input, options);
  }

  /** What `load` would download. It fetches only headers and indexes, and leaves the site and any load alone. */
  downloadSize(
    input: Data.TerrainInput | Iterable<Data.TerrainInput>,
    options: Data.TerrainOptions & Data.CallOptions = {},
  ): Promise<Data.DownloadSize> {
    return this.#loader.downloadSize(input, options);
  }

  /** Loads the terrain between two opposite corners from a tile server. A tile that fails is unknown ground. */
  loadTiles(bounds: [number, number, number, number], options: TileOptions = {}): Promise<Data.SiteInfo> {
    return this.#loader.loadTiles(bounds, options);
  }

  /** The surveys that cover the box between two opposite corners, and which to load. */
  findSurveys(bounds: [number, number, number, number], options: FindOptions = {}): Promise<FoundSurveys> {
    return this.#loader.findSurveys(bounds, options);
  }

  /** Loads the box from the first choice of surveys that has it. The site's warnings say why any were passed over. */
  loadSurveys(bounds: [number, number, number, number], options: SurveyOptions = {}): Promise<Data.SiteInfo> {
    return this.#loader.loadSurveys(bounds, options);
  }

  /** The cheapest route through the waypoints, or a failure that says which waypoint or leg, and why. */
  plan(mission: Data.Mission, options: Data.CallOptions = {}): Promise<Data.Route> {
    const call = { ...options, signal: this.#plans.next(options.signal) };
    return this.#keeper.run("plan", mission, call, mission?.model === "points" ? (mission.rover ?? {}) : undefined);
  }

  /** After a plan has failed with `no_route`: how far the rover can get, and what stops it. Otherwise undefined. */
  blockage(view: Data.View, call: Data.CallOptions = {}): Promise<Data.Blockage | undefined> {
    return this.#keeper.run("blockage", view, call);
  }

  /** Plans the mission again and again among random obstacles. Other calls on the site wait until it ends. */
  stress(
    mission: Data.Mission,
    { view, ...options }: StressOptions = {},
    call: Data.CallOptions = {},
  ): Promise<Stress> {
    return this.#keeper.run("stress", { mission, options, view }, call);
  }

  /** Measures anyone's route, driven straight from point to point. Its `violations` are where it breaks the limits. */
  check(points: Data.DrivenPoint[], limits: Data.Limits = {}, call: Data.CallOptions = {}): Promise<Data.Route> {
    return this.#keeper.run("check", { points, limits }, call);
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
    return this.#keeper.run("simulate", { points, limits, options: { follower, runs, seed } }, call);
  }

  /** The cost and time of getting anywhere, with the mission's rover, zones and radio. */
  reach(mission: Data.Mission, options: Field.ReachOptions = {}, call: Data.CallOptions = {}): Promise<Field.Reach> {
    return this.#keeper.run("reach", { mission, options }, call);
  }

  /** Where a rover has radio contact with the base or a relay. */
  sight(radio: Field.Radio, options: Field.SightOptions = {}, call: Data.CallOptions = {}): Promise<Field.Sight> {
    return this.#keeper.run("sight", { radio, options }, call);
  }

  /** The drivable spot where one more relay covers most of the route's dark length. Undefined if none would help. */
  suggestRelay(
    route: Data.Route,
    options: { mast_m?: number } = {},
    call: Data.CallOptions = {},
  ): Promise<Field.RelaySpot | undefined> {
    return this.#keeper.run("suggestRelay", { ...options, route }, call);
  }

  /** A driven track against the route. Without a route, the track's own `mission` is planned. */
  compare(
    track: Field.DriveLog | Data.DrivenPoint[],
    route?: Data.Route,
    call: Data.CallOptions = {},
  ): Promise<Field.Comparison> {
    const log = Array.isArray(track) ? { name: "track", points: track } : track;
    const mission = route ? undefined : log?.mission;
    const nodesFor = mission?.model === "points" ? (mission.rover ?? {}) : undefined;
    return this.#keeper.run("compare", { track: log, route }, call, nodesFor);
  }

  /** Tells how far a rover has come along the route, fix by fix. It needs no site, and waits for no other call. */
  follow(route: Data.Route): RouteFollower {
    return followRoute(route, () => this.#liveCore());
  }

  /**
   * Passes on a source's fixes, and sends it nothing but a subscription. It reconnects by itself, and rejects only for
   * what that cannot mend. It resolves when the signal aborts, or the planner is closed.
   */
  listen(source: FixSource, options: ListenOptions): Promise<void> {
    return listen(source, options, (text) => this.readNmea(text), this.#closing.signal);
  }

  /**
   * The site as a map needs it: three bytes a pixel, top row first. They are the hillshade (180 on the level), the
   * height from lowest to highest, and an index into `DRIVABILITIES`.
   */
  draw(view: Data.View, rover: Partial<Data.Rover> = {}, call: Data.CallOptions = {}): Promise<Uint8Array> {
    return this.#keeper.run("draw", { view, rover }, call);
  }

  /** A byte a pixel, top row first: 0 where friction is 1, and otherwise 1 + 32 log2 of it, up to 255. */
  drawFriction(view: Data.View, call: Data.CallOptions = {}): Promise<Uint8Array> {
    return this.#keeper.run("drawFriction", view, call);
  }

  /** The site as plain grids, thinned evenly where it has more than `most_cells`. */
  ground(
    { most_cells, ...limits }: Data.Limits & { most_cells?: number } = {},
    call: Data.CallOptions = {},
  ): Promise<Data.Ground> {
    return this.#keeper.run("ground", { limits, most_cells }, call);
  }

  cloud(rover: Partial<Data.Rover> = {}, call: Data.CallOptions = {}): Promise<Data.Cloud> {
    return this.#keeper.run("cloud", rover, call);
  }

  /** Each position as metres east and north of the grid's south-west corner, as in `ground` and `cloud`. */
  locate(positions: Data.Position[], call: Data.CallOptions = {}): Promise<[number, number][]> {
    return this.#keeper.run("locate", positions, call);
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

  /** The fixes in whole lines of NMEA 0183. To `check` or `compare` a log, use `readRoute`. */
  async readNmea(content: string | Data.Bytes): Promise<Field.NmeaFixes> {
    const bytes = await bytesOf(content);
    return unwrap(await this.#liveCore().call("parseNmea", bytes));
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
  async exportZones(zones: Data.Zone[], softZones: Data.SoftZone[] = []): Promise<Uint8Array<ArrayBuffer>> {
    plain({ zones, softZones });
    return unwrap(await this.#liveCore().call("exportZones", zones ?? null, softZones));
  }

  /** Any format, those that need the site included. One file, or for a ROS map two. */
  exportFiles(
    { mission = { waypoints: [] }, ...request }: Data.ExportRequest,
    call: Data.CallOptions = {},
  ): Promise<Data.ExportedFile[]> {
    return this.#keeper.run("exportFiles", { ...request, mission }, call);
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
    for (const requests of [this.#loader, this.#plans]) requests.cancel("The planner was closed.");
    this.#closing.abort();
    this.#closing = new AbortController();
    this.#keeper.close();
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
    return this.#keeper.liveCore();
  }
}
