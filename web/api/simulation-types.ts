import type { Position, Violation } from "./types.ts";

export interface SimulationOptions {
  /** Which autopilot to model, at its default settings. "ardupilot" by default. */
  follower: "ardupilot" | "px4";
  /** 100 by default, and at most 10,000. */
  runs: number;
  seed: number;
}

/** What came of driving a route many times. See docs/rehearsing.md. */
export interface Simulation extends SimulationOptions {
  /** The share of runs that break a limit anywhere. */
  breach_share: number;
  /** The share of runs in which the rover never reaches the end. */
  unfinished_share: number;
  /** The furthest that the rover strayed from the route, in any run. */
  max_cross_track_m: number;
  /** The mean duration of a run, with its stops and turns. */
  mean_time_s: number;
  /** Stretches of the route on which a `share` of all runs break one limit, each placed where that is worst. */
  breaches: (Violation & { share: number })[];
  /** Where the rover really went, in up to 12 runs with a breach and 12 without. */
  tracks: { has_breach: boolean; points: Position[] }[];
  /** Says that this is a model. */
  note: string;
  warnings: string[];
}
