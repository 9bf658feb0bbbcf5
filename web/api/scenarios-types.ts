import type { Remark } from "./errors.ts";
import type { Bytes, CallOptions } from "./types.ts";

/** A string is a file or folder in Node, and an address in a browser. A `.zip` stands for the files in it. */
export type ScenarioInput = File | URL | string | ScenarioFile;

export interface ScenarioFile {
  /** With its folders, and `/` between them. */
  name: string;
  data: Bytes | string;
}

export interface ExpandOptions extends CallOptions {
  /** Which `.vast` file, if there are several: its path, or the end of that. */
  entry?: string;
}

/** In the map's frame, in metres and radians. */
export interface MapPose {
  x: number;
  y: number;
  yaw: number;
}

export interface ScenarioObstacle extends MapPose {
  shape: "box" | "disc";
  /** Along its own x. */
  width_m: number;
  length_m: number;
}

export interface Configuration {
  name: string;
  parameters: Record<string, unknown>;
  /** What a `search:` drew for it, by dimension. */
  search_values?: Record<string, unknown>;
  /** How many of the obstacles that a `search:` asked for found no room, if any. */
  obstacles_left_out?: number;
  /** Its scenario.config. */
  text: string;
  /** For `Campaign.map` and `Campaign.mesh`. Configurations with the same map share it. */
  map_id?: number;
  start?: MapPose;
  goals: MapPose[];
  /** The corners of the planned path, if a variation planned one. */
  path?: [number, number][];
  path_length_m?: number;
  obstacles: ScenarioObstacle[];
  trigger?: { x: number; y: number; distance_m: number };
}

/** What each cell of a `ScenarioMap` holds. */
export const MAP_GREYS = { occupied: 0, unknown: 205, free: 254 } as const;

export interface ScenarioMap {
  path: string;
  /** Columns and rows. */
  cells: [number, number];
  cell_m: number;
  /** Of the bottom left corner. */
  origin: MapPose;
  /** The top row first. */
  greys: Uint8Array;
  /** Whether it was built from a floorplan. */
  has_mesh: boolean;
}

export interface MissingFile {
  /** From the folder of the `.vast` file. */
  path: string;
  /** The names of those that need it. */
  configurations: string[];
}

/** What a `.vast` file expands to. It stays in the worker, until the next expansion succeeds. */
export interface Campaign {
  readonly names: string[];
  readonly warnings: string[];
  /** The same warnings, each with its place in a file. */
  readonly remarks: Remark[];
  /** Every file that configurations need and that was not given. */
  readonly missing_files: MissingFile[];
  /** By default, all. */
  configurations(first?: number, count?: number): Promise<Configuration[]>;
  map(mapId: number): Promise<ScenarioMap>;
  /** Nine numbers for each triangle, or none if the map has no mesh. */
  mesh(mapId: number): Promise<Float32Array>;
  /** The files that `cairn vary` writes. */
  zip(options?: CallOptions): Promise<Uint8Array<ArrayBuffer>>;
}
