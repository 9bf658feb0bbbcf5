// See docs/maze.md. Lengths are metres, times are seconds, and z is up.
import type { Failure } from "./errors.ts";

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

export interface Flight {
  planner: FlightPlanner;
  reached: boolean;
  arrival_s: number | null;
  collisions: number;
  /** Between surfaces, and negative inside a sphere. Null without spheres, or without a trajectory. */
  least_clearance_m: number | null;
  vehicle_radius_m: number;
  /** Where the vehicle was as each collision began. */
  hits: { time_s: number; position: Xyz; sphere: number }[];
  /** Joined by straight lines. Empty if the safe planner found no flight. */
  trajectory: [t: number, x: number, y: number, z: number][];
  /** Why the goal was not reached. */
  error?: Failure;
}

export type MazeFormat = "csv" | "json";
