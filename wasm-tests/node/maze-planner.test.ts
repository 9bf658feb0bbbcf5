// Stepping the maze from JavaScript, and flying and scoring a planner of the user's own.
import { readFileSync } from "node:fs";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { Maze } from "../../dist/lib/cairn.js";
import { cairn, scratchFolder } from "../support/files.ts";
import { codeBlocks } from "../support/markdown.ts";

const BALL = { position: [0, 0, 1], velocity: [0, 0, 0], radius: 0.5 };
const COURSE = { maze: { num_obstacles: 0, obstacles: [BALL] }, vehicle: { start: [-2, 0, 1], goal: [2, 0, 1] } };
const text = (bytes) => new TextDecoder().decode(bytes);
const straight = ({ position, goal }) => goal.map((metres, axis) => 1000 * (metres - position[axis]));

const maze = new Maze();
beforeEach(() => maze.load());
afterAll(() => maze.close());

function native(settings, ...args) {
  return cairn("native", ["maze", "--config", "-", "--json", ...args], JSON.stringify(settings)).json;
}

async function expectRefusals(calls) {
  for (const [call, message] of calls) {
    await expect(call()).rejects.toMatchObject({ name: "CairnError", message: expect.stringMatching(message) });
  }
}

describe("stepping", () => {
  const added = { position: [3.5, 0.1, 1], velocity: [3, -0.7, 0.3], radius: 0.3 };

  test.each([
    ["reflect", 1, 3600.123],
    ["peng", 250, 0.001],
  ])("under %s, %s × update(%s) gives the native program's spheres, to the bit", async (rule, steps, dtS) => {
    await maze.load({ maze: { seed: 4, rule } });
    const results = await Promise.all([maze.add(added), ...Array.from({ length: steps }, () => maze.update(dtS))]);
    const { spheres } = native({ maze: { seed: 4, rule, obstacles: [added] } }, "--time", String(steps * dtS));
    expect(results.at(-1)).toEqual(spheres);
    maze.close();
    expect(await maze.spheres()).toEqual(spheres);
  });

  test("generating goes on with the random stream", async () => {
    await maze.load({ maze: { seed: 4, rule: "peng", num_obstacles: 3 } });
    await maze.update(1);
    const { spheres } = native({ maze: { seed: 4, rule: "peng", num_obstacles: 10 } });
    expect([await maze.generate(2), await maze.generate(5)]).toEqual([spheres.slice(3, 5), spheres.slice(5)]);
  });

  test("flights and exports begin where the maze has got to", async () => {
    await maze.add(added);
    const obstacles = await maze.update(7);
    const { scene, flights } = JSON.parse(text(await maze.exportFlights("json", { planners: ["safe"] })));
    expect(scene.maze).toMatchObject({ num_obstacles: 0, obstacles });
    expect(native(scene, "--fly", "safe")).toMatchObject(flights[0]);
  });

  test("a bad value is named, and changes nothing", async () => {
    const before = await maze.update(1);
    await expectRefusals([
      [() => maze.add({ ...BALL, position: [9, 0, 1] }), /position has x = 9/],
      [() => maze.add({ ...BALL, radius: -1 }), /radius is -1/],
      [() => maze.add({ ...BALL, velocity: [0, Number.NaN, 0] }), /sphere.velocity\[1\] is NaN/],
      [() => maze.add({ ...BALL, speed: [1, 0, 0] }), /at most a velocity/],
      [() => maze.add({ ...BALL, position: [0, 0] }), /must have a position/],
      [() => maze.add(), /must have a position/],
      [() => maze.update(-1), /dt is -1/],
      [() => maze.update("1"), /dt is nan/],
      [() => maze.generate(2.5), /count is 2.5; it must be a whole number/],
    ]);
    expect(await maze.spheres()).toEqual(before);
  });
});

describe("a custom planner", () => {
  test("sees the maze as it is at each step", async () => {
    const scene = await maze.load({ maze: { seed: 2 } });
    const seen = [];
    const watch = async (state, image) => seen.push({ state, image }) && Float32Array.from(straight(state));
    const { trajectory } = await maze.fly(watch, { rate_hz: 10 });
    const { state, image } = seen[15];
    expect(state).toMatchObject({ time_s: 1.5, dt_s: 0.1, position: trajectory[300].slice(1), scene });
    expect(Math.hypot(...state.velocity)).toBeCloseTo(1, 9);
    expect(state.spheres).toEqual(await maze.spheres(1.5));
    expect(image).toEqual((await maze.frame(1.5, { camera: state })).image);
  });

  test("gains nothing by an impossible command, or by changing what it is given", async () => {
    await maze.load(COURSE);
    const cheat = (state) => {
      Object.assign(state.scene.vehicle, { speed_m_s: 100, radius_m: 0 });
      state.position[0] = 2;
      state.spheres.length = 0;
      return [1e308, 0, 0];
    };
    const flight = await maze.fly(cheat, { depth: false });
    expect(flight).toMatchObject({ planner: "custom", outcome: "collision", reached: true, collisions: 1 });
    expect(flight.arrival_s).toBeCloseTo(3.9, 1);
    expect(flight.hits[0].time_s).toBeCloseTo(1.4, 9);
    expect(flight.least_clearance_m).toBeCloseTo(-0.6, 9);
    const { flights } = JSON.parse(text(await maze.exportFlights("json", { planners: [flight] })));
    expect(flights).toEqual([flight]);
  });

  const lost = new RangeError("Lost.");
  test.each([
    ["threw RangeError: Lost.", () => Promise.reject(lost), lost],
    ["returned nothing, where", () => {}],
    ["returned [1, 0], where", () => [1, 0]],
    ["returned an object, where", () => ({ x: 1, y: 0, z: 0 })],
    ["returned NaN, where", () => Number.NaN],
    ["gave a command that is not finite.", () => [0, Number.NaN, 0]],
  ])("that %s has failed", async (fault, fail, thrown) => {
    const flight = await maze.fly((state) => (state.time_s < 0.1 ? straight(state) : fail()));
    expect(flight).toMatchObject({ outcome: "planner_error", reached: false, arrival_s: null });
    expect(flight.error.message).toContain(`At 0.1 s, the planner ${fault}`);
    expect([flight.trajectory.length, flight.thrown]).toEqual([21, thrown]);
  });

  test("that never arrives runs out of time", async () => {
    const flight = await maze.fly(() => [0, 0, -1], { rate_hz: 1 });
    expect(flight).toMatchObject({ outcome: "timeout", error: { code: "no_route" } });
    expect(flight.trajectory.at(-1)).toEqual([60, -2.5, 0, 0.1]);
  });

  test.each(["signal", "close"])("that never answers is stopped by %s", async (how) => {
    const controller = new AbortController();
    const stall = () => new Promise(() => setTimeout(() => (how === "close" ? maze.close() : controller.abort())));
    const scoring = maze.score({ planner: stall, beside: [], signal: controller.signal });
    await expect(scoring).rejects.toMatchObject({ name: "AbortError" });
    expect((await maze.fly(straight)).reached).toBe(true);
  });

  test("from the manual is hit less often than one that flies blind", async () => {
    const { code } = codeBlocks("docs/maze.md").find(({ title }) => title === "dodge.mjs");
    const { dodge } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
    await maze.load({ maze: { num_obstacles: 100 }, camera: { resolution: [48, 36] } });
    const successes = async (planner) =>
      (await maze.score({ planner, seeds: 8, beside: [] })).summary[0].outcomes.success;
    expect(await successes(dodge)).toBeGreaterThan((await successes(straight)) + 2);
  });
});

describe("scoring", () => {
  test("gives the native program's scores and files, with an added sphere in every maze", async () => {
    const scratch = scratchFolder();
    const seed = "9007199254740991";
    await maze.load({ maze: { seed } });
    await maze.add(BALL);
    const scores = await maze.score({ seeds: 2 });
    for (const format of ["csv", "json"]) {
      const path = scratch.file(`scores.${format}`);
      expect(native({ maze: { seed, obstacles: [BALL] } }, "--seeds", "2", "-o", path)).toEqual(scores);
      expect(text(await maze.exportScores(format, scores))).toBe(readFileSync(path, "utf8"));
    }
    expect(scores.trials.map((trial) => trial.seed)).toEqual([2 ** 53 - 1, 2 ** 53 - 1, `${2 ** 53}`, `${2 ** 53}`]);
    expect(await maze.load(readFileSync(scratch.file("scores.json"), "utf8"))).toEqual(scores.scene);
    scratch.remove();
  });

  test("starts each seed afresh, goes on after a failure, and counts it", async () => {
    await maze.load({ maze: { num_obstacles: 0, rule: "peng" } });
    const [firstSteps, fractions] = [[], []];
    const planner = (state, _, memory) => {
      memory.steps = (memory.steps ?? 0) + 1;
      if (state.time_s === 0) firstSteps.push(memory.steps);
      if (state.scene.maze.seed === 5) throw () => "which cannot be sent to a worker";
      return straight(state);
    };
    const onProgress = ({ fraction }) => fractions.push(fraction);
    const scores = await maze.score({ planner, seeds: [9, 5n, "1"], rate_hz: 10, onProgress });
    expect(firstSteps).toEqual([1, 1, 1]);
    expect([...new Set(fractions)]).toEqual([0, 1, 2, 3, 4, 5].map((flights) => flights / 6));
    expect(scores.summary).toMatchObject([
      { planner: "field", success_share: 1 },
      { planner: "custom", seeds: 3, success_share: 2 / 3, outcomes: { success: 2, planner_error: 1 } },
    ]);
    expect(text(await maze.exportScores("csv", scores))).toContain("\n5,custom,planner_error,,0,0,\n");
  });

  test("refuses what it cannot score", async () => {
    await expectRefusals([
      [() => maze.score({ seeds: 0 }), /seeds must be a whole number from 1/],
      [() => maze.score({ seeds: [-1] }), /A seed is "-1"/],
      [() => maze.score({ planner: "mine" }), /planner must be a function/],
      [() => maze.score({ beside: ["fast"] }), /not a planner/],
      [() => maze.score({ beside: [] }), /no planner to score/],
      [() => maze.fly(straight, { rate_hz: 30 }), /must divide 200/],
      [() => maze.exportScores("csv", { scene: {}, trials: [{}] }), /not a trial/],
      [() => maze.exportFlights("csv", { planners: [straight] }), /plain data/],
      [() => maze.update(1).then(() => maze.score()), /has been stepped/],
    ]);
  });

  test("the command line prints a table, and counts the failures", () => {
    const settings = JSON.stringify({ ...COURSE, vehicle: { ...COURSE.vehicle, goal: BALL.position } });
    const { status, stdout } = cairn("native", ["maze", "--config", "-", "--seeds", "2", "--fly", "safe"], settings);
    expect([status, stdout]).toEqual([
      0,
      expect.stringMatching(/\nsafe +0\/2 +0 +- +- +-\n.*\n {2}safe: blocked 2\n$/),
    ]);
  });
});

test("a sealed box is refused as it is natively, naming its spheres", async () => {
  const obstacles = [-1, 0, 1].map((y) => ({ position: [0, y, 1], radius: 1 }));
  const settings = { maze: { obstacles }, vehicle: { radius_m: 0.2 } };
  await maze.load(settings);
  const flight = await maze.fly("safe");
  expect(flight).toMatchObject({ outcome: "blocked", blocking_spheres: [20, 21, 22] });
  expect(native(settings, "--fly", "safe")).toMatchObject(flight);
});
