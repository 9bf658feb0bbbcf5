// The data of the obstacle scenes. docs/obstacles.md explains each part.

/** From 0, with row 0 at the top. */
export type RowCol = [row: number, col: number];

export type Objective = "elevation" | "slope_uphill" | "energy";
export type Distribution = "log_uniform" | "uniform" | "beta" | "exponential";

/** The keys under `obstacles:` in PASSAGE's configuration. */
export interface ObstacleSettings {
  enabled: boolean;
  ratio_max: number;
  shape: {
    size: { min_ratio: number; max_ratio: number };
    n: { min: number; max: number; distribution: { type: Distribution; a: number; b: number; lambda: number } };
  };
  generation: { candidates_per_mask: number; max_attempts: number };
  impassable: boolean;
  obstacle_penalty: number;
}

type Some<T> = { [Key in keyof T]?: T[Key] extends object ? Some<T[Key]> : T[Key] };

export interface GridRules {
  /** "cut", the default, lets a diagonal step pass an obstacle's corner. */
  corners?: "cut" | "strict";
  /** The distance between cells: 30 by default. */
  pixel_size_m?: number;
}

export interface SceneOptions extends GridRules {
  /** Cells along a side, from 64 to 4096: 256 by default. */
  size?: number;
  /** 42 by default. */
  seed?: number;
  /** Which of the seed's scenes: 0 by default. */
  index?: number;
  /** These replace the endpoints drawn. Shapes avoid them, but may cut one off from the other. */
  start?: RowCol;
  goal?: RowCol;
  obstacles?: Some<ObstacleSettings>;
}

export interface Superellipse {
  center: RowCol;
  /** The semi-axes, in cells. */
  a: number;
  b: number;
  /** Clockwise. */
  angle_deg: number;
  n: number;
}

export interface DrawnShape extends Superellipse {
  verdict: "added" | "covers_endpoint" | "exceeds_target";
  /** The coverage with this shape, whether or not it stayed. For one on an endpoint, the coverage without it. */
  ratio: number;
}

export interface GridRoute {
  /** Null, with no cells, if there is no route. */
  cost: number | null;
  cells: RowCol[];
  crosses_obstacles: boolean;
}

export interface SceneRoute extends GridRoute {
  objective: Objective;
  variant: "free" | "obstacles";
}

/** Its grids are square, and run row by row. */
export interface ObstacleScene {
  size: number;
  index: number;
  pixel_size_m: number;
  /** Of the crop, in the terrain. */
  origin: RowCol;
  start: RowCol;
  goal: RowCol;
  /** As decoded from the scene's tensor. */
  height_m: Float64Array;
  mask: Uint8Array;
  /** Which of `shapes` first covered each cell, counted from 1, or 0 for none. */
  placed_by: Uint32Array;
  /** Every shape that was drawn, in order. */
  shapes: DrawnShape[];
  stop: "no_target" | "target_reached" | "endpoints_in_the_way" | "out_of_rounds";
  ratio_target: number;
  ratio_actual: number;
  /** The draws that were rejected first. */
  redrawn: { no_data: number; no_path: number };
  routes: SceneRoute[];
}

/** A `Ground` is one. */
export interface HeightGrid {
  /** Columns and rows. */
  cells: [number, number];
  /** Row by row from the top, with NaN for no data. */
  height_m: ArrayLike<number>;
}

export interface SceneTerrain {
  /** The same only for the same heights. */
  id: string;
  /** Of a scene that has a height in every cell. */
  largest_size: number;
}

export interface GridProblem extends HeightGrid, GridRules {
  /** Not zero in an obstacle. */
  mask?: ArrayLike<number>;
  start: RowCol;
  goal: RowCol;
  /** "elevation" by default. */
  objective?: Objective | "distance";
  /** Raises obstacles this far above the highest cell, instead of blocking them. */
  penalty_m?: number;
}
