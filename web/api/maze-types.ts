// See docs/maze.md. Lengths are metres, times are seconds, and z is up.
import type { Failure } from "./errors.ts";
import type { CallOptions } from "./types.ts";

export type Xyz = [x: number, y: number, z: number];

export interface Sphere {
  position: Xyz;
  velocity: Xyz;
  radius: number;
}

/** All that decides a maze and the flights through it. The keys are those of Peng's quad.yaml, where it has them. */
export interface MazeScene {
  version: number;
  maze: {
    /** Up to 2^64 - 1, and a string where a number would be rounded. */
    seed: number | string;
    rule: "reflect" | "peng";
    lower_bounds: Xyz;
    upper_bounds: Xyz;
    num_obstacles: number;
    obstacles_velocity_bounds: Xyz;
    obstacles_radius_bounds: [least: number, most: number];
    /** Placed by hand, as they are at time 0. They come after the generated spheres. */
    obstacles: Sphere[];
  };
  simulation: { simulation_frequency: number };
  camera: { resolution: [width: number, height: number]; fov_vertical: number; near: number; far: number };
  vehicle: { radius_m: number; speed_m_s: number; margin_m: number; start: Xyz; goal: Xyz };
  field: Record<"k_att" | "k_rep" | "k_vortex" | "d0" | "d_target" | "max_speed" | "duration", number>;
}

/** Whatever is left out keeps Peng's value. */
export type MazeSettings = { [Section in keyof MazeScene]?: Partial<MazeScene[Section]> };

export interface CameraPose {
  position: Xyz;
  /** Turns (forward, left, up) into the world's axes. By default level, and facing as the goal lies from the start. */
  attitude?: [w: number, x: number, y: number, z: number];
}

export interface DepthImage {
  width: number;
  height: number;
  /** Along the camera's axis, row by row from the top left. `Infinity` where nothing is in range. */
  depth_m: Float32Array;
}

export interface MazeFrame {
  /** x, y, z and radius of each sphere in turn, ready for a GPU. */
  spheres: Float32Array;
  /** If a camera was given. */
  image?: DepthImage;
}

export const FLIGHT_PLANNERS = ["safe", "field"] as const;
export type FlightPlanner = (typeof FLIGHT_PLANNERS)[number];

/** What a custom planner is told at each step. */
export interface FlightState {
  time_s: number;
  /** How long the command will be held. */
  dt_s: number;
  position: Xyz;
  velocity: Xyz;
  /** Of the camera. */
  attitude: Required<CameraPose>["attitude"];
  goal: Xyz;
  /** As they truly are now. A planner that is meant to fly by sight leaves them alone. */
  spheres: Sphere[];
  scene: MazeScene;
}

/** Gives the velocity that it wants, in the world's axes. `memory` is its own, and is empty as each flight begins. */
export type CustomPlanner = (
  state: FlightState,
  image: DepthImage,
  memory: Record<string, unknown>,
) => ArrayLike<number> | PromiseLike<ArrayLike<number>>;

/** The built-in planners ignore these two. */
export interface FlyOptions extends CallOptions {
  /** Commands a second, which must divide 200. By default 20. */
  rate_hz?: number;
  /** If false, the image has no pixels, which saves time. */
  depth?: boolean;
}

export type FlightOutcome = "success" | "collision" | "timeout" | "blocked" | "gave_up" | "planner_error";

export interface FlightMeasures<Planner = FlightPlanner | "custom"> {
  planner: Planner;
  /** Only an arrival without a hit is a success. */
  outcome: FlightOutcome;
  reached: boolean;
  arrival_s: number | null;
  /** As far as it flew. */
  length_m: number;
  collisions: number;
  /** Between surfaces, and negative inside a sphere. Null without spheres, or without a trajectory. */
  least_clearance_m: number | null;
  /** Why the goal was not reached. */
  error?: Failure;
  /** What a custom planner threw. */
  thrown?: unknown;
}

export interface Flight<Planner = FlightPlanner> extends FlightMeasures<Planner> {
  vehicle_radius_m: number;
  /** Where the vehicle was as each collision began. */
  hits: { time_s: number; position: Xyz; sphere: number }[];
  /** Joined by straight lines. Empty if the safe planner found no flight. */
  trajectory: [t: number, x: number, y: number, z: number][];
  /** Those that are to blame for a `blocked` flight. */
  blocking_spheres?: number[];
}

/** By a built-in planner or a custom one. */
export type AnyFlight = Flight<FlightPlanner | "custom">;

export interface MazeScoreOptions extends FlyOptions {
  /** How many, counting up from the scene's, or which. By default 20. */
  seeds?: number | (number | string | bigint)[];
  planner?: CustomPlanner;
  /** By default, all that can fly under the scene's rule. */
  beside?: readonly FlightPlanner[];
}

/** One planner's flight through the maze of one seed. */
export interface Trial extends FlightMeasures {
  seed: number | string;
}

export interface PlannerSummary {
  planner: FlightPlanner | "custom";
  seeds: number;
  success_share: number;
  outcomes: Record<FlightOutcome, number>;
  flights_with_collisions: number;
  collisions: number;
  /** Anything but a success counts as infinite, so both medians are null unless more than half succeed. */
  median_arrival_s: number | null;
  median_length_m: number | null;
  least_clearance_m: number | null;
}

export interface Scores {
  scene: MazeScene;
  summary: PlannerSummary[];
  trials: Trial[];
}

export type MazeFormat = "csv" | "json";

export type FileBytes = Uint8Array<ArrayBuffer>;
