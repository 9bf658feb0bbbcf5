import { Core } from "./core.ts";
import { type Answer, CairnError, unwrap } from "./errors.ts";
import { Latest } from "./latest.ts";
import { flyIn, scoreIn } from "./maze-flights.ts";
import {
  asNumber,
  asNumbers,
  asXyz,
  type MazeModule,
  unpackSpheres,
  type World,
  type WorldState,
  withoutThrown,
} from "./maze-module.ts";
import {
  type AnyFlight,
  type CameraPose,
  type CustomPlanner,
  type FileBytes,
  FLIGHT_PLANNERS,
  type Flight,
  type FlightPlanner,
  type FlyOptions,
  type MazeFormat,
  type MazeFrame,
  type MazeScene,
  type MazeScoreOptions,
  type MazeSettings,
  type Scores,
  type Sphere,
  type Xyz,
} from "./maze-types.ts";
import { plain } from "./plain.ts";
import type { Bytes, CallOptions, WorkerHooks } from "./types.ts";

type Work<T> = (core: Core<MazeModule>, world: World) => Promise<T>;

/** One more than the core accepts, so that it refuses a huge file without that being read. */
const MOST_FILE_BYTES = 4_000_001;

async function sceneText(source: MazeSettings | string | Bytes): Promise<string> {
  if (typeof source === "string") return plain(source);
  if (source instanceof Blob) return source.slice(0, MOST_FILE_BYTES).text();
  if (source instanceof Uint8Array) return new TextDecoder().decode(source.subarray(0, MOST_FILE_BYTES));
  const settings = { maze: {}, ...plain(source, { bigInt: true }) };
  return JSON.stringify(settings, (_, value) => (typeof value === "bigint" ? String(value) : value));
}

/**
 * Spheres bouncing in a box, a depth camera and flight planners, in a worker that starts when first needed. Until a
 * scene is loaded it is the one that Peng ships. Each call works on the maze as it was when the call was made, and its
 * times count from that moment.
 */
export class Maze {
  readonly #loads = new Latest();
  #core?: Core<MazeModule>;
  #closing = new AbortController();
  /** As it will be once the changes that have been asked for are made. */
  #world = Promise.resolve<World>({ text: "maze: {}" });

  constructor(private readonly hooks: WorkerHooks = {}) {}

  /**
   * Takes settings, or the YAML or JSON of a file such as Peng's quad.yaml, and gives the scene with every default filled
   * in. The scene is replaced only on success, and a newer load cancels an older one.
   */
  async load(source: MazeSettings | string | Bytes = {}, options: CallOptions = {}): Promise<MazeScene> {
    const signal = this.#loads.next(options.signal);
    const text = await sceneText(source);
    signal.throwIfAborted();
    const answer = await this.#liveCore().call("completeScene", { text });
    signal.throwIfAborted();
    const scene = unwrap(answer);
    this.#world = Promise.resolve({ text });
    return scene;
  }

  /** Puts a sphere in the maze as it is now, and gives all the spheres. It is the last of them. */
  async add(sphere: Omit<Sphere, "velocity"> & { velocity?: Xyz }): Promise<Sphere[]> {
    const { position, velocity = [0, 0, 0], radius, ...others } = plain({ sphere }).sphere ?? {};
    const [from, speeds] = [asXyz(position), asXyz(velocity)];
    if (!from || !speeds || typeof radius !== "number" || Object.keys(others).length > 0) {
      const message =
        "A sphere must have a position [x, y, z], a radius and at most a velocity [x, y, z], and no more.";
      throw new CairnError({ code: "bad_setting", message });
    }
    return this.#change(false, (core, world) => core.call("add", world, from, speeds, radius));
  }

  /** Moves the maze on, and gives the spheres. Under Peng's rule it is a single step of that length. */
  update(dtS: number): Promise<Sphere[]> {
    return this.#change(true, (core, world) => core.call("update", world, asNumber(dtS)));
  }

  /** Replaces every sphere, going on with the same random stream. */
  generate(count: number): Promise<Sphere[]> {
    return this.#change(true, (core, world) => core.call("generate", world, asNumber(count)));
  }

  /** At any time from 0, in any order. */
  async spheres(timeS = 0, call: CallOptions = {}): Promise<Sphere[]> {
    return unpackSpheres(await this.#now((core, world) => core.job("spheres", [world, asNumber(timeS)], call)));
  }

  /** The same as one buffer, and the depth image from `camera` if there is one. */
  frame(timeS: number, { camera, ...call }: { camera?: CameraPose } & CallOptions = {}): Promise<MazeFrame> {
    const pose = camera && {
      position: asNumbers(camera.position, 3),
      attitude: camera.attitude && asNumbers(camera.attitude, 4),
    };
    return this.#now((core, world) => core.job("frame", [world, asNumber(timeS), pose ?? undefined], call));
  }

  /** Flies from time 0. Not reaching the goal is an answer, and not a failure, even if a custom planner throws. */
  fly(planner: FlightPlanner, options?: FlyOptions): Promise<Flight>;
  fly(planner: FlightPlanner | CustomPlanner, options?: FlyOptions): Promise<AnyFlight>;
  fly(planner: FlightPlanner | CustomPlanner, options: FlyOptions = {}): Promise<AnyFlight> {
    const closable = this.#closable(options);
    return this.#now((core, world) => flyIn(core, world, planner, closable) as Promise<AnyFlight>);
  }

  /** Flies a custom planner, if there is one, and the built-in planners through the mazes of many seeds. */
  score(options: MazeScoreOptions = {}): Promise<Scores> {
    const closable = this.#closable(options);
    return this.#now((core, world) => scoreIn(core, world, closable));
  }

  /** CSV has a row for each trial. JSON also has the scene and the summary. */
  async exportScores(format: MazeFormat, scores: Scores): Promise<FileBytes> {
    if (!Array.isArray(scores?.trials)) {
      throw new CairnError({ code: "bad_usage", message: "scores must be what score gave." });
    }
    const [scene, trials] = [await sceneText(scores.scene), plain(Array.from(scores.trials, withoutThrown))];
    return unwrap(await this.#liveCore().call("exportScores", scene, String(format), trials));
  }

  /** Writes trajectories as one file. Each of `planners`, by default both, is one to fly or a flight from `fly`. */
  async exportFlights(
    format: MazeFormat,
    { planners = FLIGHT_PLANNERS, ...call }: { planners?: readonly (FlightPlanner | AnyFlight)[] } & CallOptions = {},
  ): Promise<FileBytes> {
    const list = plain(Array.from(planners, (each) => (typeof each === "object" ? withoutThrown(each) : each)));
    return this.#now((core, world) => core.job("exportFlights", [world, String(format), list], call));
  }

  /** Every sphere's position and velocity, sampled from time 0. */
  exportTracks(
    format: MazeFormat,
    { duration_s = 10, interval_s = 0.05, ...call }: { duration_s?: number; interval_s?: number } & CallOptions = {},
  ): Promise<FileBytes> {
    const sampling = [asNumber(duration_s), asNumber(interval_s)] as const;
    return this.#now((core, world) => core.job("exportTracks", [world, String(format), ...sampling], call));
  }

  /** Cancels everything and frees the worker. Node exits without it. A later call starts it again, on the same maze. */
  close(): void {
    this.#loads.cancel("The maze was closed.");
    this.#closing.abort(new DOMException("The maze was closed.", "AbortError"));
    this.#closing = new AbortController();
    this.#core?.close();
  }

  async #now<T>(work: Work<T>): Promise<T> {
    const core = this.#liveCore();
    return work(core, await this.#world);
  }

  /** A change that fails leaves the maze as it was. */
  async #change(movesOn: boolean, work: Work<Answer<WorldState>>): Promise<Sphere[]> {
    const before = this.#world;
    const after = this.#now(async (core, world) => ({
      text: world.text,
      state: unwrap(await work(core, world)),
      hasMovedOn: movesOn || world.hasMovedOn,
    }));
    this.#world = after.catch(() => before);
    return unpackSpheres((await after).state.spheres);
  }

  /** Ending the worker does not end a wait for a custom planner. */
  #closable<Options extends CallOptions>(options: Options): Options {
    return { ...options, signal: AbortSignal.any([this.#closing.signal, ...(options.signal ? [options.signal] : [])]) };
  }

  #liveCore(): Core<MazeModule> {
    if (!this.#core?.isAlive) this.#core = new Core("maze", this.hooks);
    return this.#core;
  }
}
