import { Core } from "./core.ts";
import { type Answer, unwrap } from "./errors.ts";
import { Latest } from "./latest.ts";
import {
  type CameraPose,
  FLIGHT_PLANNERS,
  type Flight,
  type FlightPlanner,
  type MazeFormat,
  type MazeFrame,
  type MazeScene,
  type MazeSettings,
  type Sphere,
} from "./maze-types.ts";
import { plain } from "./plain.ts";
import type { Bytes, CallOptions, WorkerHooks } from "./types.ts";
import type { Job } from "./worker/engine.ts";

type FileBytes = Uint8Array<ArrayBuffer>;

/** cpp/bindings/maze. */
interface MazeModule {
  completeScene(scene: string): Answer<MazeScene>;
  spheres(scene: string, timeS: number): Job<Sphere[]>;
  frame(scene: string, timeS: number, camera: CameraPose | undefined): Job<MazeFrame>;
  fly(scene: string, planner: string): Job<Flight>;
  exportFlights(scene: string, format: string, planners: string[]): Job<FileBytes>;
  exportTracks(scene: string, format: string, durationS: number, intervalS: number): Job<FileBytes>;
}

/** One more than the core accepts, so that it refuses a huge file without that being read. */
const MOST_FILE_BYTES = 4_000_001;

async function sceneText(source: MazeSettings | string | Bytes): Promise<string> {
  if (typeof source === "string") return plain(source);
  if (source instanceof Blob) return source.slice(0, MOST_FILE_BYTES).text();
  if (source instanceof Uint8Array) return new TextDecoder().decode(source.subarray(0, MOST_FILE_BYTES));
  const settings = { maze: {}, ...plain(source, { bigInt: true }) };
  return JSON.stringify(settings, (_, value) => (typeof value === "bigint" ? String(value) : value));
}

/** Anything else would crash the worker, where NaN gets a message that names the argument. */
function asNumber(value: unknown): number {
  return typeof value === "number" ? value : Number.NaN;
}

function asNumbers<List extends number[]>(list: List | undefined, length: number): List {
  return Array.from({ length }, (_, index) => asNumber(list?.[index])) as List;
}

/**
 * Spheres bouncing in a box, a depth camera and two flight planners, in a worker that starts when first needed. Until a
 * scene is loaded it is the one that Peng ships. Each call works on the scene as it was when the call was made.
 */
export class Maze {
  readonly #loads = new Latest();
  #core?: Core<MazeModule>;
  #text = "maze: {}";

  constructor(private readonly hooks: WorkerHooks = {}) {}

  /**
   * Takes settings, or the YAML or JSON of a file such as Peng's quad.yaml, and gives the scene with every default filled
   * in. The scene is replaced only on success, and a newer load cancels an older one.
   */
  async load(source: MazeSettings | string | Bytes = {}, options: CallOptions = {}): Promise<MazeScene> {
    const signal = this.#loads.next(options.signal);
    const text = await sceneText(source);
    signal.throwIfAborted();
    const answer = await this.#liveCore().call("completeScene", text);
    signal.throwIfAborted();
    const scene = unwrap(answer);
    this.#text = text;
    return scene;
  }

  /** At any time from 0, in any order. */
  spheres(timeS: number, call: CallOptions = {}): Promise<Sphere[]> {
    return this.#liveCore().job("spheres", [this.#text, asNumber(timeS)], call);
  }

  /** The same as one buffer, and the depth image from `camera` if there is one. */
  frame(timeS: number, { camera, ...call }: { camera?: CameraPose } & CallOptions = {}): Promise<MazeFrame> {
    const pose = camera && {
      position: asNumbers(camera.position, 3),
      attitude: camera.attitude && asNumbers(camera.attitude, 4),
    };
    return this.#liveCore().job("frame", [this.#text, asNumber(timeS), pose ?? undefined], call);
  }

  /** Flies from time 0. Not reaching the goal is an answer, and not a failure. */
  fly(planner: FlightPlanner, call: CallOptions = {}): Promise<Flight> {
    return this.#liveCore().job("fly", [this.#text, String(planner)], call);
  }

  /** Flies each of `planners`, both by default, and writes their trajectories as one file. */
  exportFlights(
    format: MazeFormat,
    { planners = FLIGHT_PLANNERS, ...call }: { planners?: readonly FlightPlanner[] } & CallOptions = {},
  ): Promise<FileBytes> {
    return this.#liveCore().job("exportFlights", [this.#text, String(format), Array.from(planners, String)], call);
  }

  /** Every sphere's position and velocity, sampled from time 0. */
  exportTracks(
    format: MazeFormat,
    { duration_s = 10, interval_s = 0.05, ...call }: { duration_s?: number; interval_s?: number } & CallOptions = {},
  ): Promise<FileBytes> {
    const sampling = [asNumber(duration_s), asNumber(interval_s)] as const;
    return this.#liveCore().job("exportTracks", [this.#text, String(format), ...sampling], call);
  }

  /** Cancels everything and frees the worker. Node exits without it. A later call starts it again, on the same scene. */
  close(): void {
    this.#loads.cancel("The maze was closed.");
    this.#core?.close();
  }

  #liveCore(): Core<MazeModule> {
    if (!this.#core?.isAlive) this.#core = new Core("maze", this.hooks);
    return this.#core;
  }
}
