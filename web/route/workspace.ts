import {
  type CallOptions,
  Planner,
  type Position,
  type Route,
  type RouteFormat,
  type Rover,
  type SiteInfo,
  type TerrainInput,
  type TerrainOptions,
  type TileSource,
  type Waypoint,
} from "../api/index.ts";
import { type NamedFile, saveFile } from "../ui/files.ts";
import { Task } from "../ui/task.ts";
import { isNearSite } from "./positions.ts";

/** Where terrain comes from, kept so that it can be loaded again with other options. */
export interface Origin {
  load(options: TerrainOptions, call: CallOptions): Promise<SiteInfo>;
  /** Its mission, if it comes with one. Read after it has loaded. */
  waypoints?: () => Promise<Waypoint[]>;
  isSynthetic?: boolean;
  credit?: TileSource["credit"];
}

const WAYPOINT_FILE = /\.(csv|tsv|txt|json|geojson|gpx|kml|kmz|plan|waypoints)$/i;

/** The state of the Route workspace and all that a user can do to it. It knows nothing of how it is shown. */
export class Workspace {
  readonly planner = new Planner();
  readonly loading: Task;
  readonly planning: Task;
  /** Reading a waypoint file or a rover file, and saving a route. */
  readonly reading: Task;
  readonly configuring: Task;
  readonly saving: Task;

  site?: SiteInfo;
  origin?: Origin;
  options: TerrainOptions = {};
  /** The load last tried, which may have failed for want of an option. */
  attempt?: { origin: Origin; options: TerrainOptions };
  waypoints: Waypoint[] = [];
  waypointWarnings: string[] = [];
  /** Waypoints that were cleared or left behind on other terrain, until the user moves on. */
  setAside: Waypoint[] = [];
  rover?: Rover;
  /** While a plan is running, the route before it. Never one that the latest plan failed to replace. */
  route?: Route;

  constructor(readonly onChange: () => void) {
    this.loading = new Task(onChange);
    this.planning = new Task(onChange);
    this.reading = new Task(onChange);
    this.configuring = new Task(onChange);
    this.saving = new Task(onChange);
  }

  openExample(): Promise<void> {
    const example = this.planner.example();
    return this.open({
      load: async (options, call) => this.planner.load((await example).terrain, { ...options, ...call }),
      waypoints: async () => (await example).waypoints,
      isSynthetic: true,
    });
  }

  openTerrain(inputs: TerrainInput[]): Promise<void> {
    return this.open({ load: (options, call) => this.planner.load(inputs, { ...options, ...call }) });
  }

  openTiles(bounds: [number, number, number, number], source: TileSource): Promise<void> {
    return this.open({
      load: ({ cell_m, offset_m, bounds: crop }, call) =>
        this.planner.loadTiles(crop ?? bounds, { source, cell_m, offset_m, ...call }),
      credit: source.credit ?? { text: `Terrain from ${source.url.split("/")[2] ?? "this site"}` },
    });
  }

  async open(origin: Origin, options: TerrainOptions = {}): Promise<void> {
    const isAgain = origin === this.origin;
    this.attempt = { origin, options };
    this.loading.cancel();
    await this.loading.run(async (call) => {
      this.rover ??= await this.planner.readRover();
      // A load that ends has replaced the planner's site, even if a cancel came at the last moment.
      this.#showSite(await origin.load(options, call), origin, options);
    });
    if (this.origin === origin && origin.waypoints && !isAgain) {
      await this.reading.run(origin.waypoints, (waypoints) => this.setWaypoints(waypoints, [], this.setAside));
    }
  }

  #showSite(site: SiteInfo, origin: Origin, options: TerrainOptions): void {
    const isStranded = !this.waypoints.some((waypoint) => isNearSite(waypoint, site));
    const isWorthKeeping = isStranded && this.waypoints.length > 0 && !this.origin?.isSynthetic;
    [this.site, this.origin, this.options, this.route] = [site, origin, options, undefined];
    this.setWaypoints(isStranded ? [] : this.waypoints, [], isWorthKeeping ? this.waypoints : this.setAside);
  }

  /** Takes any mix of terrain, waypoints and rover settings. */
  async openFiles(files: NamedFile[]): Promise<void> {
    const kinds = await Promise.all(files.map(kindOf));
    const ofKind = (kind: string) => files.filter((_, index) => kinds[index] === kind);
    const [terrain, [waypoints], [rover]] = [ofKind("terrain"), ofKind("waypoints"), ofKind("rover")];
    if (rover) await this.setRover(rover.data);
    if (terrain.length > 0) await this.openTerrain(terrain);
    if (waypoints) await this.readWaypoints(waypoints.data);
  }

  readWaypoints(content: string | Blob): Promise<void> {
    return this.reading.run(
      () => this.planner.readWaypoints(content),
      ({ waypoints, warnings }) => this.setWaypoints(waypoints, warnings),
    );
  }

  setWaypoints(waypoints: Waypoint[], warnings: string[] = [], setAside: Waypoint[] = []): void {
    [this.waypoints, this.waypointWarnings, this.setAside] = [waypoints, warnings, setAside];
    this.reading.cancel();
    this.replan();
  }

  addWaypoint(position: Position): void {
    this.setWaypoints([...this.waypoints, position]);
  }

  moveWaypoint(index: number, position: Position): void {
    this.setWaypoints(this.waypoints.with(index, { ...position, label: this.waypoints[index]?.label }));
  }

  removeWaypoint(index: number): void {
    this.setWaypoints(this.waypoints.toSpliced(index, 1));
  }

  clearWaypoints(): void {
    this.setWaypoints([], [], this.waypoints);
  }

  /** Takes YAML or JSON. A bad setting leaves the rover as it was. */
  setRover(settings: string | Blob): Promise<void> {
    return this.configuring.run(
      () => this.planner.readRover(settings),
      (rover) => {
        this.rover = rover;
        this.replan();
      },
    );
  }

  cancel(): void {
    if (this.loading.isRunning) {
      this.loading.cancel();
    } else {
      this.route = undefined;
      this.planning.cancel();
    }
  }

  async replan(): Promise<void> {
    const { waypoints, rover } = this;
    if (!this.site || waypoints.length < 2) {
      this.route = undefined;
      return this.planning.cancel();
    }
    await this.planning.run(
      (call) =>
        this.planner.plan({ waypoints, rover }, call).catch((error) => {
          if (!call.signal.aborted) this.route = undefined;
          throw error;
        }),
      (route) => {
        this.route = route;
      },
    );
  }

  save(route: Route, format: RouteFormat): Promise<void> {
    return this.saving.run(
      () => this.planner.exportRoute(route, format),
      (bytes) => saveFile(`route.${format}`, bytes),
    );
  }
}

async function kindOf({ name, data }: NamedFile): Promise<"terrain" | "waypoints" | "rover"> {
  if (/\.ya?ml$/i.test(name)) return "rover";
  // Notes inside a folder of tiles are not a mission.
  if (!WAYPOINT_FILE.test(name) || name.includes("/")) return "terrain";
  const head = await data.slice(0, 1024).text();
  if (/\bncols\b/i.test(head)) return "terrain";
  return /"(width_m|max_\w+_deg|max_step_m|speed_m_s)"/.test(head) && !/"features"/.test(head) ? "rover" : "waypoints";
}
