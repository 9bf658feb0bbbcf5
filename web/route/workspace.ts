import {
  type CallOptions,
  type Mission,
  Planner,
  type Route,
  type Rover,
  type SiteInfo,
  type TerrainInput,
  type TerrainOptions,
  type TileSource,
  type Waypoint,
} from "../api/index.ts";
import { type NamedFile, saveFile } from "../ui/files.ts";
import { Task } from "../ui/task.ts";
import { Layers } from "./map/layers.ts";
import { cornersOf, isNearSite } from "./positions.ts";
import { Audit } from "./state/audit.ts";
import { Draft, type Plan } from "./state/draft.ts";
import { sortFiles } from "./state/file-kinds.ts";
import { Planning } from "./state/planning.ts";
import { StressTest } from "./state/stress.ts";

/** Where terrain comes from, kept so that it can be loaded again with other options. */
export interface Origin {
  load(options: TerrainOptions, call: CallOptions): Promise<SiteInfo>;
  /** Its mission, if it comes with one. */
  mission?: () => Promise<Mission>;
  isSynthetic?: boolean;
  credit?: TileSource["credit"];
}

const NO_PLAN: Plan = {
  waypoints: [],
  zones: [],
  order: undefined,
  finish: undefined,
  model: undefined,
  from: undefined,
};

/** The state of the Route workspace and all that a user can do to it. It knows nothing of how it is shown. */
export class Workspace {
  readonly planner = new Planner();
  readonly layers = new Layers();
  readonly draft = new Draft((before) => this.#onEdit(before));
  readonly loading: Task;
  readonly planning: Planning;
  readonly audit: Audit;
  readonly stress: StressTest;
  /** Reading a file of waypoints, of zones or of rover settings, and saving anything. */
  readonly reading: Task;
  readonly zoning: Task;
  readonly configuring: Task;
  readonly saving: Task;

  site?: SiteInfo;
  origin?: Origin;
  options: TerrainOptions = {};
  /** The load last tried, which may have failed for want of an option. */
  attempt?: { origin: Origin; options: TerrainOptions };
  waypointWarnings: string[] = [];
  zoneWarnings: string[] = [];
  /** Waypoints that were cleared or left behind on other terrain, until the user moves on. */
  setAside: Waypoint[] = [];
  rover?: Rover;

  constructor(readonly onChange: () => void) {
    this.loading = new Task(onChange);
    this.planning = new Planning(this.planner, onChange);
    this.audit = new Audit(this.planner, onChange);
    this.stress = new StressTest(this, onChange);
    this.reading = new Task(onChange);
    this.zoning = new Task(onChange);
    this.configuring = new Task(onChange);
    this.saving = new Task(onChange);
  }

  get waypoints(): Waypoint[] {
    return this.draft.plan.waypoints;
  }

  get mission(): Mission {
    return { ...this.draft.plan, rover: this.rover };
  }

  /** The one that the map, the profile and the 3D view are about: a route under check, or else the planned one. */
  get shownRoute(): Route | undefined {
    return this.audit.file ? this.audit.route : this.planning.route;
  }

  exampleOrigin(): Origin {
    const example = this.planner.example();
    return {
      load: async (options, call) => this.planner.load((await example).terrain, { ...options, ...call }),
      mission: async () => ({ waypoints: (await example).waypoints }),
      isSynthetic: true,
    };
  }

  originOf(inputs: TerrainInput[]): Origin {
    return { load: (options, call) => this.planner.load(inputs, { ...options, ...call }) };
  }

  openExample(): Promise<void> {
    return this.open(this.exampleOrigin());
  }

  openTerrain(inputs: TerrainInput[]): Promise<void> {
    return this.open(this.originOf(inputs));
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
      const brought = isAgain ? undefined : await origin.mission?.();
      // A load that ends has replaced the planner's site, even if a cancel came at the last moment.
      const site = await origin.load(options, call);
      const saved =
        isAgain || (!site.mission?.waypoints.length && !site.mission?.zones?.length) ? undefined : site.mission;
      this.#showSite(
        site,
        origin,
        options,
        brought ?? saved ?? undefined,
        brought?.rover ?? (isAgain ? undefined : site.mission?.rover),
      );
    });
  }

  /** Takes any mix of terrain, waypoints, zones, rover settings and a route to check. */
  async openFiles(files: NamedFile[]): Promise<void> {
    const { terrain, rover, waypoints, zones = [], route } = await sortFiles(files, this.planner);
    if (terrain) await this.openTerrain(terrain);
    if (rover?.[0]) await this.setRover(rover[0].data);
    if (waypoints?.[0]) await this.readWaypoints(waypoints[0].data);
    for (const { data } of zones) await this.readZones(data);
    if (route?.[0]) await this.audit.open(route[0], this.mission);
  }

  readWaypoints(content: string | Blob): Promise<void> {
    return this.reading.run(
      () => this.planner.readWaypoints(content),
      ({ waypoints, warnings }) => this.setWaypoints(waypoints, warnings),
    );
  }

  readZones(content: Blob): Promise<void> {
    return this.zoning.run(
      () => this.planner.readZones(content),
      ({ zones, warnings }) => {
        this.draft.addZones(zones);
        this.zoneWarnings = warnings;
      },
    );
  }

  setWaypoints(waypoints: Waypoint[], warnings: string[] = [], setAside: Waypoint[] = []): void {
    this.draft.edit({ waypoints, from: undefined });
    [this.waypointWarnings, this.setAside] = [warnings, setAside];
  }

  /** Takes YAML or JSON. A bad setting leaves the rover as it was. */
  setRover(settings: string | Blob): Promise<void> {
    return this.configuring.run(
      () => this.planner.readRover(settings),
      (rover) => {
        this.rover = rover;
        void this.audit.check(this.mission);
        void this.replan();
      },
    );
  }

  replan(): Promise<void> {
    this.stress.clear();
    return this.planning.plan(this.mission, this.site);
  }

  /** `name` gives the format. */
  save(name: string, route?: Route): Promise<void> {
    const source = this.origin?.isSynthetic ? undefined : this.layers.source;
    const imagery = { url: source?.url ?? "", max_zoom: source?.nativeZoom, credit: source?.credit };
    return this.saving.run(
      (call) => this.planner.exportFiles({ name, route, mission: this.mission, imagery }, call),
      (files) => {
        for (const file of files) saveFile(file.name, file.data);
      },
    );
  }

  #onEdit(before: Plan): void {
    const { waypoints, zones } = this.draft.plan;
    if (waypoints !== before.waypoints) {
      [this.waypointWarnings, this.setAside] = [[], []];
      this.reading.cancel();
    }
    if (zones !== before.zones) {
      this.zoneWarnings = [];
      this.zoning.cancel();
      void this.audit.check(this.mission);
    }
    void this.replan();
  }

  #showSite(site: SiteInfo, origin: Origin, options: TerrainOptions, brought?: Mission, rover?: Partial<Rover>): void {
    const { plan } = this.draft;
    const isFirst = !this.site;
    const isStranded = !plan.waypoints.some((waypoint) => isNearSite(waypoint, site));
    const isWorthKeeping = isStranded && plan.waypoints.length > 0 && !this.origin?.isSynthetic;
    const setAside = isWorthKeeping ? plan.waypoints : this.setAside;
    [this.site, this.origin, this.options] = [site, origin, options];
    if (rover) this.rover = { ...this.rover, ...rover } as Rover;
    this.audit.close();
    this.planning.clear();

    const nearZones = plan.zones.filter((zone) => cornersOf(zone).some((corner) => isNearSite(corner, site)));
    const { rover: _, ...replacement } = brought ?? {
      waypoints: [],
      zones: nearZones,
      order: plan.order,
      finish: plan.finish,
    };
    if (brought || isStranded) this.draft.edit({ ...NO_PLAN, ...replacement });
    else void this.replan();
    if (isFirst) this.draft.forget();
    this.setAside = setAside;
  }
}
