// The stress test's data. docs/obstacles.md explains each part.
import type { Position, View } from "./types.ts";

export interface StressSettings {
  /** 100 by default. */
  trials: number;
  /** 1 by default. */
  seed: number;
  /** The share of the site that each trial's obstacles cover: 0.1 by default, and at most 0.5. */
  coverage: number;
  /** An obstacle's width and length are each drawn between these: 1 and 4 by default. */
  min_size_m: number;
  max_size_m: number;
}

export interface StressOptions extends Partial<StressSettings> {
  /** What to draw `heat` for. */
  view?: View;
}

/** Shares of the plan's own figure, over the trials that have a route. */
export interface Spread {
  min: number;
  median: number;
  p90: number;
  max: number;
}

export interface StressOutcome {
  coverage: number;
  /** Null if a leg is cut. */
  detour: number | null;
  extra_cost: number | null;
  /** For each leg with no route, the last place on its plan that the rover can still get to. */
  cuts: (Position & { leg: number })[];
}

export interface Stress extends StressSettings {
  /** What the obstacles did cover, which large ones leave short of `coverage`. */
  mean_coverage: number;
  reachable_share: number;
  /** Of the plan with no new obstacles. */
  length_m: number;
  /** In length. Null if no trial has a route. */
  detour: Spread | null;
  extra_cost: Spread | null;
  legs: { from: number; to: number; reachable_share: number }[];
  outcomes: StressOutcome[];
  /** A byte a pixel of the view, top row first: from 0 where no route goes, to 255 where all do. */
  heat?: Uint8Array;
  /** How wide each route is in `heat`. */
  corridor_m: number;
  warnings: string[];
}
