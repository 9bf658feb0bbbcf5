import type { Answer } from "./errors.ts";
import type {
  AnyFlight,
  CameraPose,
  DepthImage,
  FileBytes,
  FlightMeasures,
  MazeFrame,
  MazeScene,
  Scores,
  Sphere,
  Trial,
  Xyz,
} from "./maze-types.ts";
import type { Job } from "./worker/engine.ts";

/** What the core needs to go on from where it was. */
export interface WorldState {
  spheres: Float64Array;
  words_drawn: number;
}

/** A maze at one moment. It is kept on this side, so that it outlives a worker. */
export interface World {
  text: string;
  /** Once the spheres are no longer those of the text. */
  state?: WorldState;
  /** Whether more has been done to them than adding some. */
  hasMovedOn?: boolean;
  /** Replaces the text's seed. The spheres that were added stay. */
  seed?: string;
}

export interface Observation {
  progress: number;
  time_s: number;
  position: Xyz;
  velocity: Xyz;
  attitude: Required<CameraPose>["attitude"];
  spheres: Float64Array;
  image: DepthImage;
}

/** cpp/bindings/maze. */
export interface MazeModule {
  completeScene(world: World): Answer<MazeScene>;
  add(world: World, position: Xyz, velocity: Xyz, radius: number): Answer<WorldState>;
  update(world: World, dtS: number): Answer<WorldState>;
  generate(world: World, count: number): Answer<WorldState>;
  spheres(world: World, timeS: number): Job<Float64Array>;
  frame(world: World, timeS: number, camera: CameraPose | undefined): Job<MazeFrame>;
  fly(world: World, planner: string, isTrial: boolean): Job<AnyFlight | Trial>;
  beginEpisode(world: World, rateHz: number): Answer<number>;
  stepEpisode(episode: number, command: Xyz | undefined, wantsDepth: boolean): Answer<Observation | null>;
  episodeFlight(episode: number, fault: string, isTrial: boolean): Job<AnyFlight | Trial>;
  dropEpisode(episode: number): void;
  scores(world: World, trials: Trial[]): Answer<Scores>;
  exportScores(scene: string, format: string, trials: Trial[]): Answer<FileBytes>;
  exportFlights(world: World, format: string, planners: (string | AnyFlight)[]): Job<FileBytes>;
  exportTracks(world: World, format: string, durationS: number, intervalS: number): Job<FileBytes>;
}

/** The core gives seven numbers for each. */
export function unpackSpheres(numbers: Float64Array): Sphere[] {
  const xyz = (at: number) => [numbers[at], numbers[at + 1], numbers[at + 2]] as Xyz;
  const spheres: Sphere[] = [];
  for (let at = 0; at < numbers.length; at += 7) {
    spheres.push({ position: xyz(at), velocity: xyz(at + 3), radius: numbers[at + 6] as number });
  }
  return spheres;
}

/** What a planner threw may not be fit to send to the worker. */
export function withoutThrown<Measures extends FlightMeasures>(measures: Measures): Measures {
  return { ...measures, thrown: undefined };
}

/** Anything else would crash the worker, where NaN gets a message that names the argument. */
export function asNumber(value: unknown): number {
  return typeof value === "number" ? value : Number.NaN;
}

export function asNumbers<List extends number[]>(list: List | undefined, length: number): List {
  return Array.from({ length }, (_, index) => asNumber(list?.[index])) as List;
}

/** The numbers of an array or a typed array, if it has just three. */
export function asXyz(list: unknown): Xyz | undefined {
  const values = Array.isArray(list) || ArrayBuffer.isView(list) ? Array.from(list as unknown[]) : [];
  return values.length === 3 && values.every((value) => typeof value === "number") ? (values as Xyz) : undefined;
}
