import {
  type Mission,
  Planner,
  type Route,
  type Rover,
  type SiteInfo,
  type TerrainInput,
  type TerrainOptions,
  type TerrainPreview,
  type TileSource,
  type Waypoint,
} from "../api/index.ts";
import { type NamedFile, saveFile } from "../ui/files.ts";
import { Task } from "../ui/task.ts";
import { Layers } from "./map/layers.ts";
import { couldBeOnSite, isNearSite } from "./positions.ts";
import { Audit } from "./state/audit.ts";
import { Draft, type Plan } from "./state/draft.ts";
import { sortFiles } from "./state/file-kinds.ts";
import { writeLink } from "./state/link.ts";
import { exampleOrigin, filesOrigin, linkOrigin, type Origin, tilesOrigin } from "./state/origins.ts";
import { Planning } from "./state/planning.ts";
import { StressTest } from "./state/stress.ts";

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
  readonly planner: Planner;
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
  #usualRover?: Rover;
  #preview?: TerrainPreview;

  constructor(
    readonly onChange: () => void,
    onWorkerFailure: (error: Error) => void,
  ) {
    this.planner = new Planner({ onWorkerFailure });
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

  /** Of the survey that is being loaded. */
  get preview(): TerrainPreview | undefined {
    return this.loading.isRunning ? this.#preview : undefined;
  }

  get mission(): Mission {
    return { ...this.draft.plan, rover: this.rover };
  }

  /** The one that the map, the profile and the 3D view are about: a route under check, or else the planned one. */
  get shownRoute(): Route | undefined {
    return this.audit.file ? this.audit.route : this.planning.route;
  }

  get link(): string | undefined {
    const address = this.origin?.address;
    return address && writeLink({ ...address, options: this.options, mission: this.mission }, this.#usualRover);
  }

  openExample(): Promise<void> {
    return this.open(exampleOrigin(this.planner));
  }

  openTerrain(inputs: TerrainInput[]): Promise<void> {
    return this.open(filesOrigin(this.planner, inputs));
  }

  openTiles(bounds: [number, number, number, number], source: TileSource): Promise<void> {
    return this.open(tilesOrigin(this.planner, { bounds, source }));
  }

  async openLink(state: string): Promise<void> {
    try {
      await this.open(...linkOrigin(this.planner, state));
    } catch (error) {
      await this.loading.run(() => Promise.reject(error));
    }
  }

  async open(origin: Origin, options: TerrainOptions = {}): Promise<void> {
    const isAgain = origin === this.origin;
    this.attempt = { origin, options };
    this.loading.cancel();
    this.#preview = undefined;
    const onPreview = (preview: TerrainPreview) => {
      this.#preview = preview;
    };
    await this.loading.run(async (call) => {
      this.#usualRover ??= await this.planner.readRover();
      this.rover ??= this.#usualRover;
      const brought = isAgain ? undefined : await origin.mission?.();
      // Or it would cancel the load that has replaced it.
      call.signal.throwIfAborted();
      // A load that ends has replaced the planner's site, even if a cancel came at the last moment.
      const site = await origin.load(options, { ...call, onPreview });
      this.#showSite(site, origin, options, brought ?? (isAgain ? undefined : (site.mission ?? undefined)));
    });
  }

  /** Takes any mix of terrain, waypoints, zones, rover settings and a route to check. */
  async openFiles(files: NamedFile[]): Promise<void> {
    const { terrain, rover, waypoints, zones, route } = await sortFiles(files, this.planner);
    if (terrain) {
      const origin = filesOrigin(this.planner, terrain);
      await this.open(origin);
      // The other files belong to terrain that a later request has replaced.
      if (this.attempt?.origin !== origin) return;
    }
    if (rover?.[0]) await this.setRover(rover[0].data);
    if (waypoints?.[0]) await this.readWaypoints(waypoints[0].data);
    if (zones) await this.readZones(zones);
    if (route?.[0]) await this.audit.open(route[0], this.mission);
  }

  readWaypoints(content: string | Blob): Promise<void> {
    return this.reading.run(
      () => this.planner.readWaypoints(content),
      ({ waypoints, warnings }) => this.setWaypoints(waypoints, warnings),
    );
  }

  /** All of the files or none. */
  readZones(files: NamedFile[]): Promise<void> {
    const read = ({ name, data }: NamedFile) =>
      this.planner
        .readZones(data)
        .catch((error) => Promise.reject(new Error(`No zones were added. ${name}: ${error.message}`)));
    return this.zoning.run(
      () => Promise.all(files.map(read)),
      (lists) => {
        this.draft.addZones(lists.flatMap(({ zones }) => zones));
        this.zoneWarnings = lists.flatMap(({ warnings }) => warnings);
      },
    );
  }

  /** Unlike a new list, these leave the rover where it is. */
  appendWaypoints(more: Waypoint[], warnings: string[] = []): void {
    this.draft.edit({ waypoints: [...this.waypoints, ...more] });
    this.waypointWarnings = warnings;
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
    return this.planning.plan(this.mission, this.site, this.draft.isInGesture);
  }

  /** The planner loads the site again by itself. */
  resume(): void {
    void this.audit.check(this.mission);
    void this.replan();
  }

  /** Work that waits its turn would start the workers again. */
  close(): void {
    for (const task of [this.loading, this.audit, this.stress, this.saving]) if (task.isRunning) task.cancel();
    this.planner.close();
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

  /** A mission that the site brings replaces the one shown; if it has no waypoints, it only adds its rover and zones. */
  #showSite(site: SiteInfo, origin: Origin, options: TerrainOptions, brought: Mission = { waypoints: [] }): void {
    const { plan } = this.draft;
    const { rover, ...broughtPlan } = brought;
    const isFirst = !this.site;
    const isStranded = !plan.waypoints.some((waypoint) => isNearSite(waypoint, site));
    const isWorthKeeping = isStranded && plan.waypoints.length > 0 && !this.origin?.isSynthetic;
    const setAside = isWorthKeeping ? plan.waypoints : this.setAside;
    [this.site, this.origin, this.options] = [site, origin, options];
    if (rover) this.rover = { ...this.rover, ...rover } as Rover;
    this.audit.close();
    this.planning.clear();

    const zones = [...plan.zones.filter((zone) => couldBeOnSite(zone, site)), ...(brought.zones ?? [])];
    if (isFirst || brought.waypoints.length > 0) this.draft.edit({ ...NO_PLAN, ...broughtPlan });
    else if (isStranded) this.draft.edit({ waypoints: [], from: undefined, model: brought.model, zones });
    else if (brought.zones?.length) this.draft.edit({ zones });
    else void this.replan();
    if (isFirst) this.draft.forget();
    this.setAside = setAside;
  }
}
