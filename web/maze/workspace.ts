import {
  type CallOptions,
  FLIGHT_PLANNERS,
  type Flight,
  type FlightPlanner,
  Maze,
  type MazeFormat,
  type MazeScene,
  type MazeSettings,
  type Xyz,
} from "../api/index.ts";
import { saveFile } from "../ui/files.ts";
import { Task } from "../ui/task.ts";
import { readLink, writeLink } from "./link.ts";
import { Playback } from "./playback.ts";
import { endOf } from "./trajectory.ts";

type Source = MazeSettings | Blob;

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

/** What the user is working on, and all that they can do to it. */
export class Workspace {
  readonly maze: Maze;
  readonly playback: Playback;
  readonly loading: Task;
  readonly saving: Task;
  readonly flying: Record<FlightPlanner, Task>;
  /** The last that the core accepted. */
  scene?: MazeScene;
  /** As the form shows it, which may be with a value that was refused. */
  draft?: MazeScene;
  /** While a planner is at work, its flight is that of an earlier scene. */
  flights: Partial<Record<FlightPlanner, Flight>> = {};
  cameraOn: FlightPlanner = "safe";
  trackIntervalS = 0.05;
  #defaults?: MazeScene;

  constructor(
    readonly onChange: () => void,
    onWorkerFailure: (error: Error) => void,
  ) {
    this.maze = new Maze({ onWorkerFailure });
    this.playback = new Playback(onChange);
    this.loading = new Task(onChange);
    this.saving = new Task(onChange);
    this.flying = { safe: new Task(onChange), field: new Task(onChange) };
  }

  get link(): string | undefined {
    const { isPlaying, timeS, chosenDurationS } = this.playback;
    if (!this.scene || !this.#defaults) return undefined;
    const link = { settings: this.scene, timeS: isPlaying ? undefined : timeS, durationS: chosenDurationS };
    return writeLink(link, this.#defaults);
  }

  /** Those that can fly under the scene's rule. */
  get planners(): readonly FlightPlanner[] {
    return this.scene?.maze.rule === "peng" ? ["field"] : FLIGHT_PLANNERS;
  }

  get isBusy(): boolean {
    return [this.loading, ...Object.values(this.flying)].some((task) => task.isRunning);
  }

  flightOf(planner: FlightPlanner): Flight | undefined {
    return this.flying[planner].isRunning ? undefined : this.flights[planner];
  }

  /** `source` runs inside the task, so that its failure shows like any other. */
  async open(source: (call: CallOptions) => Source | Promise<Source>): Promise<void> {
    const load = async (call: Required<CallOptions>) => {
      this.#defaults ??= await this.maze.load({}, call);
      return this.maze.load(await source(call), call);
    };
    await this.loading.run(load, (scene) => this.#accept(scene));
    // If the first scene is refused, there is still one to work on, under the message.
    if (this.loading.error && !this.scene && this.#defaults) this.#accept(this.#defaults);
  }

  openLink(state: string): Promise<void> {
    return this.open(() => {
      const { settings, timeS, durationS } = readLink(state);
      this.playback.chooseDuration(durationS);
      if (timeS !== undefined) this.playback.pauseAt(timeS);
      return settings;
    });
  }

  edit(change: (draft: MazeScene) => void): void {
    if (!this.draft) return;
    const draft = structuredClone(this.draft);
    change(draft);
    this.draft = draft;
    void this.open(() => draft);
  }

  /** Between the start and the goal, where it matters, and each at a new place. */
  addSphere(): void {
    if (!this.scene) return;
    const { maze, vehicle } = this.scene;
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
    const { lower_bounds: lower = [], upper_bounds: upper = [] } = this.scene?.maze ?? {};
    return position.map((metres, axis) => {
      const [low, high] = [(lower[axis] ?? 0) + radiusM, (upper[axis] ?? 0) - radiusM];
      return Number(Math.min(Math.max(Number(metres.toFixed(2)), low), high).toFixed(10));
    }) as Xyz;
  }

  /** With the edit that was on its way, if a worker died under it. */
  resume(): void {
    this.#flyAll();
    if (this.draft !== this.scene) this.edit(() => {});
  }

  cancel(): void {
    for (const planner of FLIGHT_PLANNERS) if (this.flying[planner].isRunning) this.#show(planner, undefined);
    for (const task of [this.loading, this.saving, ...Object.values(this.flying)]) task.cancel();
  }

  save(what: "flights" | "tracks", format: MazeFormat): Promise<void> {
    const name = `maze-${this.scene?.maze.seed}-${what}.${format}`;
    const sampling = { duration_s: this.playback.durationS, interval_s: this.trackIntervalS };
    return this.saving.run(
      (call) =>
        what === "tracks"
          ? this.maze.exportTracks(format, { ...sampling, ...call })
          : this.maze.exportFlights(format, { planners: this.planners, ...call }),
      (bytes) => saveFile(name, bytes),
    );
  }

  saveScene(): void {
    saveFile(`maze-${this.scene?.maze.seed}.json`, new TextEncoder().encode(JSON.stringify(this.scene, null, 2)));
  }

  #accept(scene: MazeScene): void {
    this.scene = this.draft = scene;
    this.#flyAll();
  }

  #flyAll(): void {
    for (const planner of FLIGHT_PLANNERS) void this.#fly(planner);
  }

  async #fly(planner: FlightPlanner): Promise<void> {
    const task = this.flying[planner];
    await task.run(
      async (call) => (this.planners.includes(planner) ? this.maze.fly(planner, call) : undefined),
      (flight) => this.#show(planner, flight),
    );
    if (task.error && !task.isRunning) this.#show(planner, undefined);
  }

  #show(planner: FlightPlanner, flight: Flight | undefined): void {
    this.flights = { ...this.flights, [planner]: flight };
    this.playback.fitFlights(Math.max(...Object.values(this.flights).map(endOf)));
    this.onChange();
  }
}
