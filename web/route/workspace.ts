import {
  type CallOptions,
  type Mission,
  Planner,
  type Route,
  type Rover,
  type SiteInfo,
  type TerrainPreview,
} from "../api/index.ts";
import type { Source } from "../ui/documents/entry-store.ts";
import type { Faults } from "../ui/documents/fields.ts";
import type { Result } from "../ui/documents/result.ts";
import { BaseWorkspace } from "../ui/documents/workspace.ts";
import type { NamedFile } from "../ui/files.ts";
import type { Labels } from "../ui/labels.ts";
import { Layers } from "./map/layers.ts";
import { isSetting, LABELS } from "./settings.ts";
import { Audit } from "./state/audit.ts";
import { leftOn } from "./state/carry.ts";
import { isSynthetic, type Plan, ROUTE, type RouteDocument, type Terrain } from "./state/document.ts";
import { Draft } from "./state/draft.ts";
import { Exports } from "./state/exports.ts";
import type { FieldInputs } from "./state/field-inputs.ts";
import { FieldRun } from "./state/field-run.ts";
import { sortFiles } from "./state/file-kinds.ts";
import { hasOwnFriction } from "./state/friction.ts";
import type { MissionFiles } from "./state/intake.ts";
import { Limits } from "./state/limits.ts";
import { readLink, writeLink } from "./state/link.ts";
import { Opener, type Request } from "./state/opener.ts";
import { Places } from "./state/places.ts";
import { Planning } from "./state/planning.ts";
import { Rehearsal } from "./state/rehearsal.ts";
import { Sources } from "./state/sources.ts";
import { StressTest } from "./state/stress.ts";
import { Track } from "./state/track.ts";

/** The state of the Route workspace and all that a user can do to it. It knows nothing of how it is shown. */
export class Workspace extends BaseWorkspace<RouteDocument> implements FieldInputs {
  readonly planner: Planner;
  readonly sources: Sources;
  readonly layers = new Layers();
  /** The addresses of the host's catalogues of surveys, which replace USGS's. */
  catalogue?: string[];
  readonly draft = new Draft(this.work);
  readonly limits: Limits;
  readonly planning: Planning;
  readonly audit: Audit;
  readonly rehearsal: Rehearsal;
  readonly stress: StressTest;
  readonly places: Places;
  readonly track: Track;
  readonly field: FieldRun;
  readonly exports = new Exports(this);
  readonly #opener = new Opener(this, (commit) => this.#onSite(commit));

  constructor(
    onShow: () => void,
    private readonly onWorkerFailure: () => void,
  ) {
    super(ROUTE, () => {
      onShow();
      // The field run follows the route too, which changes without an edit.
      queueMicrotask(() => this.isAwake && this.field.follow());
    });
    const { onChange } = this;
    this.planner = new Planner({ onWorkerFailure });
    this.sources = new Sources(this.planner);
    this.limits = new Limits(this.planner, () => this.plan.rover, onChange);
    this.planning = new Planning(this);
    this.audit = new Audit(this);
    this.rehearsal = new Rehearsal(this, () => (this.audit.file ? this.audit : this.planning.current)?.points);
    this.stress = new StressTest(this);
    this.places = new Places(this);
    this.track = new Track(this.work, onChange);
    this.field = new FieldRun(this);
  }

  /** Always that of the document's terrain. */
  get site(): SiteInfo | undefined {
    return this.#opener.site;
  }

  /** The request last tried, until it succeeds. It may have failed for want of an option. */
  get attempt(): Request | undefined {
    return this.#opener.attempt;
  }

  get terrain(): Terrain | undefined {
    return this.work.document?.terrain;
  }

  get isSynthetic(): boolean {
    return Boolean(this.terrain && isSynthetic(this.terrain));
  }

  get plan(): Plan {
    return this.draft.plan;
  }

  /** The last rover that the core accepted, for drawing. */
  get rover(): Rover | undefined {
    return this.limits.last?.rover;
  }

  /** With every setting of the rover. */
  get mission(): Mission {
    return { ...this.plan, rover: this.limits.current?.rover ?? { ...this.limits.usual, ...this.plan.rover } };
  }

  /** Of the survey that is being loaded. */
  get preview(): TerrainPreview | undefined {
    return this.opening.isRunning ? this.#opener.preview : undefined;
  }

  /** The one that the map, the profile, the 3D view and the exports are about: a route under check, or else the planned one. */
  get shown(): Result<Route> {
    return this.audit.file ? this.audit : this.planning;
  }

  get shownRoute(): Route | undefined {
    return this.audit.file ? this.audit.current : this.planning.route;
  }

  /** What "Bring back" would restore. */
  get leftBehind(): Plan | undefined {
    const { document } = this.work;
    return document?.mission.waypoints.length === 0 ? leftOn(document, this.work.earlier) : undefined;
  }

  get link(): string | undefined {
    if (!this.terrain || hasOwnFriction(this.terrain)) return undefined;
    const { address, options } = this.terrain;
    return address && writeLink({ ...address, options, mission: this.mission }, this.limits.usual);
  }

  get failure(): Error | undefined {
    // `noWay` shows a blocked route's failure, in a shorter form.
    const isNoWay = this.shown === this.planning && this.planning.blockage;
    return this.limits.refusal ?? (isNoWay ? undefined : this.shown.failure);
  }

  protected override get labels(): Labels {
    return LABELS;
  }

  async acceptedMission(): Promise<Mission> {
    const rover = await this.limits.accepted();
    return { ...this.plan, rover };
  }

  async onCopy<T>(call: CallOptions, work: (planner: Planner) => Promise<T>): Promise<T> {
    const data = await this.work.file(this.terrain?.id ?? "");
    call.signal?.throwIfAborted();
    const planner = new Planner({ onWorkerFailure: this.onWorkerFailure });
    return planner
      .load({ name: "site.cairn", data }, { signal: call.signal })
      .then(() => work(planner))
      .finally(() => planner.close());
  }

  /** Opens terrain with its files. If any part fails, nothing changes. */
  openTerrain(request: Request): Promise<void> {
    return this.open((call) => this.#opener.take(request, call));
  }

  openExample(from: Source): Promise<void> {
    return this.openTerrain({ source: { address: {} }, from });
  }

  openLink(state: string): Promise<void> {
    return this.open(async (call) => {
      const { options, mission, ...address } = readLink(state);
      await this.#opener.take({ source: { address }, options, mission, from: "link" }, call);
    });
  }

  /** Takes any mix of terrain, friction, waypoints, zones, rover settings, a route to check and a driven track. */
  async openFiles(given: NamedFile[]): Promise<void> {
    const { terrain, ...files } = await sortFiles(given, this.planner);
    if (terrain) await this.openTerrain({ source: { inputs: terrain }, files });
    else await this.read(files);
  }

  /** Adds to the mission as one edit, on the terrain that is on its way if there is any. */
  read(files: MissionFiles): Promise<void> {
    return this.openNext((call) => this.#opener.add(files, call));
  }

  chooseImagery(change: Pick<RouteDocument, "imagery" | "own_imagery">): void {
    const { document } = this.work;
    if (document) this.work.edit({ ...document, ...change });
  }

  /** Opens the terrain again, moved to where GNSS finds its ground. */
  async correctDatum(offset_m: [number, number]): Promise<void> {
    const { terrain } = this;
    if (!terrain) return;
    const original = this.sources.of(terrain);
    // Where the files that it was made from are gone, the site file is moved instead.
    const source = original ?? { inputs: [{ name: "site.cairn", data: await this.work.file(terrain.id) }] };
    await this.openTerrain({ source, options: { ...(original && terrain.options), offset_m }, isCorrection: true });
  }

  async replan(): Promise<void> {
    await this.planning.plan(this.work.history.isInGesture);
    await this.planning.rival.settled();
    // The points model has read the survey again, for nodes that a reload will need.
    if (!this.opening.isRunning && this.isAwake) this.#opener.fileAgain();
  }

  /** The planner loads the site again by itself. */
  resume(): void {
    if (!this.site) return;
    void this.limits.judge();
    void this.places.find();
    void this.audit.check();
    void this.replan();
    this.field.resume();
  }

  /** Work that waits its turn would start the workers again. */
  close(): void {
    const { opening, saving, limits, planning, audit, rehearsal, stress, places } = this;
    for (const task of [opening, saving, limits, planning, planning.rival, audit, rehearsal, stress, places])
      task.cancel();
    this.field.close();
    this.planner.close();
  }

  protected get judge(): Limits {
    return this.limits;
  }

  protected override get faults(): Faults {
    const refusals = Object.entries(this.limits.current?.refusals ?? {}).filter(([key]) => isSetting(key));
    return Object.fromEntries(refusals.map(([key, error]) => [key, this.describe(error)]));
  }

  follow(): void {
    const { imagery, own_imagery } = this.work.document ?? {};
    Object.assign(this.layers, { chosen: imagery, own: own_imagery });
    if (!this.limits.isAsked) void this.limits.judge();
    for (const trial of [this.rehearsal, this.stress]) if (!trial.isAsked) trial.clear();
    if (!this.places.isAsked) void this.places.find();
    if (!this.audit.isAsked) void this.audit.check();
    if (!this.planning.isAsked) void this.replan();
  }

  protected override enter({ terrain }: RouteDocument, commit: () => void): Promise<void> | void {
    if (terrain.id === this.terrain?.id) return commit();
    return this.open((call) => this.#opener.returnTo(terrain, commit, call));
  }

  /** `commit` makes the document that of the site which the planner now has. */
  #onSite(commit: () => void): void {
    this.audit.close();
    for (const result of [this.planning, this.places]) result.clear();
    commit();
    // The document may be the same as it was.
    if (this.isAwake) this.follow();
  }
}
