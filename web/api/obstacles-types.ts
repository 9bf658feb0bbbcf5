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
  /** Splits that share no ground, in percent, such as "train=80,test=20". The index decides a scene's split. */
  splits?: string;
  /** The least gap between scenes of different splits: 32 by default. */
  guard_cells?: number;
  /** The side of the splits' blocks. By default they are as large as the shares allow. */
  block_cells?: number;
  /** A crop whose heights span less is drawn again. */
  min_relief_m?: number;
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
  split: string;
  pixel_size_m: number;
  /** From the lowest cell to the highest. */
  relief_m: number;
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
  redrawn: { no_data: number; no_path: number; too_flat: number };
  routes: SceneRoute[];
  warnings: string[];
}

/** A `Ground` is one. */
export interface HeightGrid {
  /** Columns and rows. */
  cells: [number, number];
  /** Row by row from the top, with NaN for no data. */
  height_m: ArrayLike<number>;
  /** Used only to warn when `pixel_size_m` is left at 30 and this is something else. */
  cell_m?: [number, number];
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

export interface SolvedRoute extends GridRoute {
  warnings: string[];
}

/** One route, held against the exact one. */
export interface RouteOutcome {
  status: "ok" | "missing" | "unreadable" | "disconnected" | "forbidden_step";
  /** It joins the start to the goal by steps between neighbours. */
  success: boolean;
  obstacle_violation: boolean;
  /** Null, like the two distances, unless the status is "ok". */
  cost: number | null;
  reference_cost: number | null;
  /** 999,999 unless the status is "ok". */
  cost_regret: number;
  path_assd: number | null;
  path_hausdorff_p95: number | null;
  /** Why it failed, or empty. */
  reason: string;
}

export interface RouteScore extends RouteOutcome, Pick<SceneRoute, "objective" | "variant"> {
  /** Where it fails. */
  fault: RowCol | null;
}

/** The part of a set of scenes to score: all of it by default. */
export interface ScoreOptions {
  /** Such as "test" or "validation,test". */
  split?: string;
  size?: number;
  /** Such as "0-99,250". */
  indices?: string;
  /** Such as "astar_energy" or "astar_energy/obstacles". By default, those that have any route. */
  solver?: string;
}

export interface ScoreMetrics {
  tasks: number;
  missing: number;
  success_rate: number;
  obstacle_violation_rate: number;
  valid_rate: number;
  cost_regret_median: number;
  cost_regret_p90: number;
  path_assd: number | null;
  path_hausdorff_p95: number | null;
}

export interface ScoreRow extends RouteOutcome {
  /** Such as "256/test/N061/E081/0000000024". */
  scene: string;
  split: string;
  size: number;
  index: number;
  solver: string;
  variant: SceneRoute["variant"];
}

export interface PlannerScore extends ScoreMetrics {
  scenes: number;
  by_solver: Record<string, ScoreMetrics>;
  by_split: Record<string, ScoreMetrics>;
  /** The scenes' other solvers and variants. */
  unscored: string[];
  warnings: string[];
  rows: ScoreRow[];
  /** The rows again, and the report, as `cairn score` writes them. */
  csv: string;
  html: string;
}
