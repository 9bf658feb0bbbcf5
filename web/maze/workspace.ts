import {
  type AnyFlight,
  type CallOptions,
  type CustomPlanner,
  FLIGHT_PLANNERS,
  Maze,
  type MazeFormat,
  type MazeScene,
  type MazeScoreOptions,
  type MazeSettings,
  type Scores,
  type Xyz,
} from "../api/index.ts";
import type { Source } from "../ui/documents/entry-store.ts";
import type { Faults } from "../ui/documents/fields.ts";
import { Result } from "../ui/documents/result.ts";
import { BaseWorkspace } from "../ui/documents/workspace.ts";
import { isOutOfMemory, type Labels, settingsOf } from "../ui/labels.ts";
import { Task } from "../ui/task.ts";
import { MAZE, type MazeDocument, scheduleNote } from "./document.ts";
import { readLink, writeLink } from "./link.ts";
import { Playback } from "./playback.ts";
import { fieldFor, LABELS } from "./settings.ts";
import { endOf } from "./trajectory.ts";

type SceneSource = MazeSettings | Blob;

/** Its spheres are larger and faster than Peng's, enough for the planners to differ. */
export const EXAMPLE: MazeSettings = {
  maze: {
    seed: 119,
    num_obstacles: 100,
    obstacles_radius_bounds: [0.05, 0.25],
    obstacles_velocity_bounds: [1, 1, 0.5],
  },
};
const GOLDEN_RATIO = 0.618;
const USUAL_INTERVAL_S = 0.05;
/** Beyond this a saved scene is not indented, which could make it too large to open again. */
const MOST_INDENTED_SPHERES = 1000;

interface Opening {
  from?: Source;
  /** Replaces the scene's. */
  seed?: string;
  durationS?: number;
}

export const PLANNER_NAMES = [...FLIGHT_PLANNERS, "custom"] as const;
export type PlannerName = (typeof PLANNER_NAMES)[number];
export type Flights = Partial<Record<PlannerName, AnyFlight>>;

/** What the user is working on, and all that they can do to it. */
export class Workspace extends BaseWorkspace<MazeDocument> {
  readonly maze: Maze;
  readonly playback: Playback;
  /** The core's completion of the document's scene. */
  readonly loading: Result<MazeScene>;
  readonly flying: Record<PlannerName, Task>;
  readonly scoring: Result<Scores>;
  /** While a planner is at work, its flight is that of an earlier scene. */
  flights: Flights = {};
  cameraOn: PlannerName = "safe";
  /** Until the user says, it depends on how much room there is. */
  showsDepth?: boolean;
  #defaults?: MazeScene;
  #custom?: CustomPlanner;
  #flown?: Promise<unknown>;

  constructor(onChange: () => void, onWorkerFailure: () => void) {
    super(MAZE, onChange);
    this.maze = new Maze({ onWorkerFailure });
    this.playback = new Playback(onChange);
    this.loading = new Result(() => [this.draft], onChange);
    this.flying = { safe: new Task(onChange), field: new Task(onChange), custom: new Task(onChange) };
    this.scoring = new Result(() => [this.draft, this.#custom], onChange);
  }

  get draft(): MazeScene | undefined {
    return this.work.document?.scene;
  }

  /** The last that the core accepted. */
  get scene(): MazeScene | undefined {
    return this.loading.last;
  }

  get failure(): Error | undefined {
    if (!this.loading.current) return this.loading.failure;
    // A start or a goal outside the box is refused only by the planners.
    return Object.values(this.flying).find(({ error, isRunning }) => error && !isRunning)?.error;
  }

  get link(): string | undefined {
    const { isPlaying, timeS, chosenDurationS } = this.playback;
    if (!this.scene || !this.#defaults) return undefined;
    const link = { settings: this.scene, timeS: isPlaying ? undefined : timeS, durationS: chosenDurationS };
    return writeLink(link, this.#defaults);
  }

  get planners(): PlannerName[] {
    return this.#plannersOf(this.scene);
  }

  /** The planner whose vehicle carries the camera. */
  get cameraPlanner(): PlannerName {
    return this.planners.includes(this.cameraOn) ? this.cameraOn : "field";
  }

  get custom(): CustomPlanner | undefined {
    return this.#custom;
  }

  set custom(planner: CustomPlanner | undefined) {
    if (planner === this.#custom) return;
    this.#custom = planner;
    this.cameraOn = planner ? "custom" : "safe";
    this.scoring.cancel();
    // A scene that is loading, or is yet to be, will be flown by every planner.
    const scene = this.isAwake && this.loading.current;
    if (scene) this.#flown = Promise.all([this.#flown, this.#fly("custom", scene)]);
    else this.#stop("custom");
  }

  get isBusy(): boolean {
    return [this.opening, this.loading, ...Object.values(this.flying)].some((task) => task.isRunning);
  }

  flightOf(planner: PlannerName): AnyFlight | undefined {
    return this.flying[planner].isRunning ? undefined : this.flights[planner];
  }

  protected override get labels(): Labels {
    return LABELS;
  }

  override describe(error: Error): string {
    return isOutOfMemory(error) ? "Out of memory. Use fewer spheres." : super.describe(error);
  }

  /** `source` runs inside the task, so that its failure shows like any other. */
  async openScene(source: (call: CallOptions) => SceneSource | Promise<SceneSource>, how: Opening = {}): Promise<void> {
    await this.open(async (call) => {
      const given = await source(call);
      const head = given instanceof Blob ? await given.slice(0, 100_000).text() : "";
      // A newer load would cancel that one.
      await this.loading.settled();
      const loaded = await this.#load(given, call);
      const scene = how.seed ? { ...loaded, maze: { ...loaded.maze, seed: how.seed } } : loaded;
      const { track_interval_s = USUAL_INTERVAL_S, duration_s } = this.work.document ?? {};
      this.loading.last ??= loaded;
      this.work.open(
        { scene, duration_s: "durationS" in how ? how.durationS : duration_s, track_interval_s },
        how.from,
      );
      this.note = scheduleNote(head, scene);
    });
    await this.loading.settled();
  }

  openExample(from: Source): Promise<void> {
    return this.openScene(() => EXAMPLE, { from, durationS: undefined });
  }

  openLink(state: string, seed?: string): Promise<void> {
    const how: Opening = { from: "link", seed };
    return this.openScene(() => {
      const { settings, timeS, durationS } = readLink(state);
      how.durationS = durationS;
      this.playback.chooseDuration(durationS);
      if (timeS !== undefined) this.playback.pauseAt(timeS);
      return settings;
    }, how);
  }

  /** Successive edits of one `gesture`, such as a drag, are undone together. */
  edit(change: (draft: MazeScene) => void, gesture?: string): void {
    const scene = structuredClone(this.draft);
    if (!scene) return;
    change(scene);
    this.set({ scene }, gesture);
  }

  set(change: Partial<MazeDocument>, gesture?: string): void {
    const { document } = this.work;
    this.opening.cancel();
    if (document) this.work.edit({ ...document, ...change }, gesture);
  }

  /** Between the start and the goal, where it matters, and each at a new place. */
  addSphere(): void {
    // After a reload with a refused setting, the core has accepted nothing yet.
    const scene = this.scene ?? this.draft;
    if (!scene) return;
    const { maze, vehicle } = scene;
    const [lower, upper] = [maze.lower_bounds, maze.upper_bounds];
    const rounded = (metres: number) => Number(metres.toPrecision(3));
    const radius = rounded(0.15 * Math.min(upper[0] - lower[0], upper[1] - lower[1], upper[2] - lower[2]));
    const share = 0.2 + 0.6 * ((0.5 + maze.obstacles.length * GOLDEN_RATIO) % 1);
    const along = (axis: 0 | 1 | 2) => vehicle.start[axis] + (vehicle.goal[axis] - vehicle.start[axis]) * share;
    const position = this.keptInside([along(0), along(1), along(2)], radius);
    this.edit((draft) => draft.maze.obstacles.push({ position, velocity: [0, 0, 0], radius }));
  }

  /** The nearest place, to the centimetre, at which a ball is inside the box. */
  keptInside(position: Xyz, radiusM: number): Xyz {
    const { lower_bounds: lower = [], upper_bounds: upper = [] } = (this.scene ?? this.draft)?.maze ?? {};
    return position.map((metres, axis) => {
      const [low, high] = [(lower[axis] ?? 0) + radiusM, (upper[axis] ?? 0) - radiusM];
      return Number(Math.min(Math.max(Number(metres.toFixed(2)), low), high).toFixed(10));
    }) as Xyz;
  }

  follow(before?: MazeDocument): void {
    const durationS = this.work.document?.duration_s;
    if (durationS !== this.playback.chosenDurationS) this.playback.chooseDuration(durationS);
    const { draft } = this;
    if (!draft || draft === before?.scene) return;
    this.scoring.cancel();
    void this.loading.make(async (call) => {
      const scene = await this.#load(draft, call);
      this.#flown = Promise.all(PLANNER_NAMES.map((planner) => this.#fly(planner, scene)));
      return scene;
    });
  }

  stopFlying(): void {
    for (const planner of PLANNER_NAMES) {
      if (this.flying[planner].isRunning) this.#stop(planner);
      else this.flying[planner].cancel();
    }
  }

  /** Gives nothing if it fails or is cancelled, as it is by a change of scene or planner. */
  async score(seeds: MazeScoreOptions["seeds"]): Promise<Scores | undefined> {
    if (!(await this.loading.settled())) return undefined;
    let scores: Scores | undefined;
    await this.scoring.make(async (call) => {
      // A planner that keeps its state outside `memory` can only make one flight at a time.
      await this.#flown;
      scores = await this.maze.score({ seeds, planner: this.#custom, ...call });
      return scores;
    });
    return scores === this.scoring.current ? scores : undefined;
  }

  saveScores(): Promise<void> {
    return this.export(
      () => this.scoring,
      async (scores) => [
        { name: `maze-${scores.scene.maze.seed}-scores.csv`, data: await this.maze.exportScores("csv", scores) },
      ],
    );
  }

  close(): void {
    this.stopFlying();
    for (const task of [this.opening, this.loading, this.scoring, this.saving]) task.cancel();
    this.maze.close();
  }

  save(what: "flights" | "tracks" | "scene", format: MazeFormat): Promise<void> {
    return this.export(
      () => this.loading,
      async (scene, call) => {
        const name = `maze-${scene.maze.seed}${what === "scene" ? "" : `-${what}`}.${format}`;
        return [{ name, data: await this.#write(what, format, scene, call) }];
      },
    );
  }

  protected get judge(): Result<MazeScene> {
    return this.loading;
  }

  protected override get faults(): Faults {
    const { failure } = this;
    const name = fieldFor(settingsOf(failure));
    return failure && name ? { [name]: this.describe(failure) } : {};
  }

  async #load(source: SceneSource, call: CallOptions): Promise<MazeScene> {
    this.#defaults ??= await this.maze.load({}, call);
    call.signal?.throwIfAborted();
    return this.maze.load(source, call);
  }

  async #write(
    what: string,
    format: MazeFormat,
    scene: MazeScene,
    call: CallOptions,
  ): Promise<Uint8Array<ArrayBuffer>> {
    if (what === "scene") {
      const indent = scene.maze.obstacles.length > MOST_INDENTED_SPHERES ? 0 : 2;
      return new TextEncoder().encode(JSON.stringify(scene, null, indent));
    }
    // The flights also decide how long the tracks are.
    await this.#flown;
    if (what === "flights") {
      // A custom planner need not fly the same way twice.
      const planners = this.planners.flatMap((name) => (name === "custom" ? (this.flights.custom ?? []) : name));
      return this.maze.exportFlights(format, { planners, ...call });
    }
    const sampling = { duration_s: this.playback.durationS, interval_s: this.work.document?.track_interval_s };
    return this.maze.exportTracks(format, { ...sampling, ...call });
  }

  /** Those that can fly under the scene's rule. */
  #plannersOf(scene?: MazeScene): PlannerName[] {
    const canFly = { safe: scene?.maze.rule !== "peng", field: true, custom: this.#custom };
    return PLANNER_NAMES.filter((planner) => canFly[planner]);
  }

  async #fly(planner: PlannerName, scene: MazeScene): Promise<void> {
    const task = this.flying[planner];
    const flyer = planner === "custom" ? this.#custom : planner;
    await task.run(
      async (call) => (flyer && this.#plannersOf(scene).includes(planner) ? this.maze.fly(flyer, call) : undefined),
      (flight) => this.#show(planner, flight),
    );
    if (task.error && !task.isRunning) this.#show(planner, undefined);
  }

  #stop(planner: PlannerName): void {
    this.flying[planner].cancel();
    this.#show(planner, undefined);
  }

  #show(planner: PlannerName, flight: AnyFlight | undefined): void {
    this.flights = { ...this.flights, [planner]: flight };
    if (!this.flights.custom) delete this.flights.custom;
    this.playback.fitFlights(Math.max(...Object.values(this.flights).map(endOf)));
    this.onChange();
  }
}
