// Flights by any planner, one at a time or over many seeds. A custom planner runs on the caller's thread, and the core
// does everything else.
import type { Core } from "./core.ts";
import { CairnError, unwrap } from "./errors.ts";
import { asNumber, asXyz, type MazeModule, unpackSpheres, type World, withoutThrown } from "./maze-module.ts";
import {
  type AnyFlight,
  type CustomPlanner,
  FLIGHT_PLANNERS,
  type FlightPlanner,
  type FlyOptions,
  type MazeScene,
  type MazeScoreOptions,
  type Scores,
  type Trial,
  type Xyz,
} from "./maze-types.ts";

/** As in cpp/cairn/maze. */
const USUAL_RATE_HZ = 20;
const MOST_SEEDS = 100_000;

const USUAL_SEEDS = 20;
const REPORT_MS = 50;
const MOST_QUOTED = 200;

type Reply = { command: Xyz } | { fault: string; thrown?: unknown };

/** Stops waiting once the signal is aborted, since a planner's promise may never settle. */
function unlessAborted<T>(promise: Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal?.reason);
    signal?.addEventListener("abort", abort);
    if (signal?.aborted) abort();
    promise.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}

function quoted(value: unknown): string {
  if (value === undefined) return "nothing";
  const isObject = typeof value === "object" && value !== null && !(value instanceof Error);
  const text = Array.isArray(value) ? `[${value.map(quoted).join(", ")}]` : isObject ? "an object" : String(value);
  return text.slice(0, MOST_QUOTED).replace(/\.$/, "");
}

async function replyOf(planner: CustomPlanner, ...given: Parameters<CustomPlanner>): Promise<Reply> {
  try {
    const returned = await planner(...given);
    const command = asXyz(returned);
    if (command) return { command };
    return { fault: `returned ${quoted(returned)}, where it must return a velocity [x, y, z]` };
  } catch (thrown) {
    return { fault: `threw ${quoted(thrown)}`, thrown };
  }
}

async function flyCustom(
  core: Core<MazeModule>,
  world: World,
  planner: CustomPlanner,
  { rate_hz = USUAL_RATE_HZ, depth = true, signal, onProgress }: FlyOptions,
): Promise<AnyFlight | Trial> {
  signal?.throwIfAborted();
  const scene = unwrap(await core.call("completeScene", world));
  const episode = unwrap(await core.call("beginEpisode", world, asNumber(rate_hz)));
  const finish = (fault: string) => core.job("episodeFlight", [episode, fault, "seed" in world], { signal });
  const memory = {};
  let command: Xyz | undefined;
  let reportedMs = Number.NEGATIVE_INFINITY;
  try {
    for (;;) {
      const observation = unwrap(await core.call("stepEpisode", episode, command, Boolean(depth)));
      if (!observation) return await finish("");
      const { progress, image, spheres, ...vehicle } = observation;
      if (performance.now() - reportedMs > REPORT_MS) {
        reportedMs = performance.now();
        onProgress?.({ stage: "Flying the custom planner", fraction: progress });
      }
      signal?.throwIfAborted();
      const goal: Xyz = [...scene.vehicle.goal];
      const state = { ...vehicle, goal, dt_s: 1 / rate_hz, spheres: unpackSpheres(spheres), scene };
      const reply = await unlessAborted(replyOf(planner, state, image, memory), signal);
      if ("fault" in reply) {
        const { fault, ...thrown } = reply;
        return { ...(await finish(fault)), ...thrown };
      }
      command = reply.command;
    }
  } finally {
    if (core.isAlive) await core.call("dropEpisode", episode);
  }
}

/** A world that names a seed gives a trial, and any other a flight. */
export function flyIn(
  core: Core<MazeModule>,
  world: World,
  planner: FlightPlanner | CustomPlanner,
  options: FlyOptions,
): Promise<AnyFlight | Trial> {
  if (typeof planner === "function") return flyCustom(core, world, planner, options);
  return core.job("fly", [world, String(planner), "seed" in world], options);
}

function refuse(message: string): never {
  throw new CairnError({ code: "bad_usage", message });
}

function listSeeds(seeds: NonNullable<MazeScoreOptions["seeds"]>, scene: MazeScene): string[] {
  const count = Array.isArray(seeds) ? seeds.length : asNumber(seeds);
  if (!Number.isInteger(count) || count < 1 || count > MOST_SEEDS) {
    refuse("seeds must be a whole number from 1 to 100,000, or a list of that many seeds.");
  }
  if (Array.isArray(seeds)) return Array.from(seeds, String);
  return Array.from({ length: count }, (_, index) => String(BigInt(scene.maze.seed) + BigInt(index)));
}

export async function scoreIn(
  core: Core<MazeModule>,
  world: World,
  { seeds = USUAL_SEEDS, planner, beside, onProgress, ...options }: MazeScoreOptions,
): Promise<Scores> {
  if (world.hasMovedOn) {
    refuse("The maze has been stepped or generated again, and other seeds would not be. Load its scene to score it.");
  }
  const scene = unwrap(await core.call("completeScene", { text: world.text }));
  const builtIn = beside ?? (scene.maze.rule === "peng" ? ["field" as const] : FLIGHT_PLANNERS);
  if (planner !== undefined && typeof planner !== "function") refuse("planner must be a function.");
  if (!Array.isArray(builtIn)) refuse('beside must be a list, such as ["safe", "field"].');
  const planners = [...new Set(Array.from(builtIn, String) as FlightPlanner[]), ...(planner ? [planner] : [])];
  if (planners.length === 0) refuse("There is no planner to score. Give a planner, or name one in beside.");
  const seedList = listSeeds(seeds, scene);
  const trials: Trial[] = [];
  const report = () => {
    onProgress?.({ stage: "Scoring the planners", fraction: trials.length / (seedList.length * planners.length) });
  };
  for (const seed of seedList) {
    for (const each of planners) {
      report();
      trials.push((await flyIn(core, { ...world, seed }, each, { ...options, onProgress: report })) as Trial);
    }
  }
  const measures = trials.map(withoutThrown);
  return { ...unwrap(await core.call("scores", { ...world, seed: String(scene.maze.seed) }, measures)), trials };
}
