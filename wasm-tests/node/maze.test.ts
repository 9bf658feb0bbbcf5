import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { Maze } from "../../dist/lib/cairn.js";
import { cairn, HAS_SAMPLES, sample, scratchFolder } from "../support/files.ts";

const BALL = { position: [0, 0, 1], velocity: [0, 0, 0], radius: 0.5 };
const LEVEL = { start: [-2, 0, 1], goal: [2, 0, 1] };
const text = (bytes) => new TextDecoder().decode(bytes);

let maze;
let scratch;
beforeEach(() => {
  maze = new Maze();
  scratch = scratchFolder();
});
afterEach(() => {
  maze.close();
  scratch.remove();
});

function command(program, settings, ...args) {
  return cairn(program, ["maze", "--config", "-", ...args], JSON.stringify(settings));
}

function depthIn(path) {
  const bytes = new Uint8Array(readFileSync(path));
  return new Float32Array(bytes.buffer, 10 + bytes[8]);
}

describe("WebAssembly gives the native program's answer, to the bit", () => {
  test.each([
    ["reflect", "safe", 3600.123],
    ["reflect", "field", 2.5],
    ["peng", "field", 20],
  ])("under %s, flying %s, at %s s", async (rule, planner, timeS) => {
    for (const seed of [1, 2, "18446744073709551615"]) {
      const settings = { maze: { seed, rule, num_obstacles: 200 }, camera: { fov_vertical: 71 } };
      const { scene, time_s, spheres, ...flight } = command(
        "native",
        settings,
        ...["--json", "--time", String(timeS), "--fly", planner],
      ).json;
      expect(await maze.load(settings)).toEqual(scene);
      expect(await maze.spheres(time_s)).toEqual(spheres);
      expect(await maze.fly(planner)).toEqual(flight);

      command("native", settings, "--time", String(timeS), "--depth", scratch.file("depth.npy"));
      const { image } = await maze.frame(timeS, { camera: { position: scene.vehicle.start } });
      expect(
        Buffer.from(image.depth_m.buffer).equals(Buffer.from(depthIn(scratch.file("depth.npy")).slice().buffer)),
      ).toBe(true);
    }
  });
});

describe("the Maze class", () => {
  test("starts on Peng's scene, and gives it as objects or as one buffer", async () => {
    const spheres = await maze.spheres(12.5);
    expect(spheres).toHaveLength(20);
    expect(await maze.frame(12.5)).toEqual({
      spheres: Float32Array.from(spheres.flatMap(({ position, radius }) => [...position, radius])),
    });
  });

  test("turns the camera as it is told", async () => {
    await maze.load({ maze: { num_obstacles: 0, obstacles: [BALL] }, camera: { resolution: [4, 2] } });
    const ahead = async (attitude) => (await maze.frame(0, { camera: { position: [0, -1.5, 1], attitude } })).image;
    expect(await ahead([1, 0, 0, 1])).toMatchObject({ width: 4, height: 2, depth_m: { 6: 1 } });
    expect(await ahead([1, 0, 0, -1])).toMatchObject({ depth_m: { 6: 0.5 } });
  });

  test("answers overlapping calls under Peng's rule as it answers them one by one", async () => {
    await maze.load("maze: {rule: peng, num_obstacles: 100}");
    const times = [200, 100, 150];
    const together = await Promise.all(times.map((timeS) => maze.spheres(timeS)));
    for (const [index, timeS] of times.entries()) expect(await maze.spheres(timeS)).toEqual(together[index]);
  });

  test("names what is wrong, and keeps its scene", async () => {
    await maze.load(new Blob(["maze:\r\n  num_obstacles: 3\r\n"]));
    const failures = [
      [() => maze.load({ maze: { upper_bounds: [4, Number.NaN, 2] } }), /maze.upper_bounds/],
      [() => maze.load({ maze: { obstacles_radius_bounds: [1, 3] } }), /maze.obstacles_radius_bounds.*too wide/],
      [() => maze.load(new Uint8Array(5e6)), /4,000,000 bytes/],
      [() => maze.spheres(-1), /time is -1/],
      [() => maze.spheres("soon"), /time is nan/],
      [() => maze.frame(0, { camera: { position: [0, 0] } }), /position is nan/],
      [() => maze.fly("fast"), /not a planner/],
      [() => maze.exportTracks("xml"), /\.csv and \.json/],
    ];
    for (const [call, message] of failures) {
      await expect(call()).rejects.toMatchObject({ name: "CairnError", message: expect.stringMatching(message) });
    }
    maze.close();
    expect(await maze.spheres(0)).toHaveLength(3);
  });

  test("a newer load cancels an older, and a signal cancels long work", async () => {
    const older = expect(maze.load({ maze: { seed: 1 } })).rejects.toMatchObject({ name: "AbortError" });
    await maze.load({ maze: { seed: 2n, rule: "peng" } });
    await older;
    const controller = new AbortController();
    const long = maze.spheres(500_000, { signal: controller.signal, onProgress: () => controller.abort() });
    await expect(long).rejects.toMatchObject({ name: "AbortError" });
    expect(await maze.spheres(0)).toEqual(
      cairn("native", ["maze", "--seed", "2", "--rule", "peng", "--json"]).json.spheres,
    );
  });

  test("exports what it flies", async () => {
    const flights = [await maze.fly("safe"), await maze.fly("field")];
    expect(JSON.parse(text(await maze.exportFlights("json")))).toEqual({
      version: 1,
      scene: await maze.load(),
      flights,
    });
    const rows = flights.flatMap(({ trajectory, planner }) => trajectory.map((row) => [...row, planner]));
    const [header, ...lines] = text(await maze.exportFlights("csv"))
      .trim()
      .split("\n");
    expect(header).toBe("t,x,y,z,planner");
    expect(lines.map((line) => line.split(",").map((cell, column) => (column < 4 ? Number(cell) : cell)))).toEqual(
      rows,
    );

    const { frames } = JSON.parse(text(await maze.exportTracks("json", { duration_s: 2, interval_s: 1 })));
    expect(frames.at(-1)).toEqual({ time_s: 2, spheres: await maze.spheres(2) });
  });
});

describe.each(["native", "wasm"])("cairn maze, %s", (program) => {
  test("gives the spheres at a time, for programs and for people", async () => {
    const { status, json } = cairn(program, ["maze", "--seed", "7", "--count", "3", "--time", "90", "--json"]);
    await maze.load({ maze: { seed: 7, num_obstacles: 3 } });
    expect([status, json.spheres]).toEqual([0, await maze.spheres(90)]);
    expect(cairn(program, ["maze", "--rule", "peng"]).stdout).toMatch(/ 0 +1\.238 +0\.836 +1\.460 +-0\.014/);
  });

  test("flies, and writes the flight, the tracks and the depth on the way", () => {
    const files = ["-o", scratch.file("flight.csv"), "--tracks", scratch.file("tracks.CSV"), "--interval", "1"];
    const { status, stdout } = command(
      program,
      { maze: { num_obstacles: 0, obstacles: [{ ...BALL, position: [3, 0, 1] }] } },
      ...["--start", "-2,0,1", "--goal", "2,0,1", "--fly", "safe", "--time", "1", ...files],
      ...["--depth", scratch.file("depth.npy")],
    );
    expect([status, stdout]).toEqual([
      0,
      expect.stringMatching(/after 4.00 s.\nCollisions: 0. Least clearance: 0.400 m/),
    ]);
    expect(readFileSync(scratch.file("flight.csv"), "utf8")).toMatch(
      /^t,x,y,z,planner\n0,-2,0,1,safe\n4\.0+\d,2,0,1,safe\n$/,
    );
    expect(readFileSync(scratch.file("tracks.CSV"), "utf8")).toMatch(/\n4,0,3,0,1,0,0,0,0.5\n$/);
    expect(depthIn(scratch.file("depth.npy"))[48 * 128 + 64]).toBe(3.5);
  });

  test("exits with 1 when the goal is not reached", () => {
    const blocked = { maze: { obstacles: [{ ...BALL, position: LEVEL.goal }] }, vehicle: LEVEL };
    const { status, json } = command(program, blocked, "--fly", "safe", "-o", scratch.file("flight.csv"), "--json");
    expect([status, json]).toMatchObject([1, { reached: false, trajectory: [], error: { code: "no_route" } }]);
    expect(existsSync(scratch.file("flight.csv"))).toBe(false);
  });

  test("exits with 2 for bad input, and writes nothing", () => {
    writeFileSync(scratch.file("bad.yaml"), "maze:\n  lower_bounds: [5, 0, 0]\n");
    for (const [args, message] of [
      [["--config", scratch.file("bad.yaml")], /maze.lower_bounds/],
      [["--fly", "safe", "-o", scratch.file("same.csv"), "--tracks", scratch.file("same.csv")], /named twice/],
      [["--time", "-1"], /time is -1/],
      [["--rule", "peng", "--fly", "safe"], /needs the reflect rule/],
      [["--fly", "safe", "-o", scratch.file("flight.csv"), "--tracks", scratch.file("tracks.txt")], /\.csv and \.json/],
    ]) {
      const { status, json } = cairn(program, ["maze", ...args, "--json"]);
      expect([status, json.error.message]).toEqual([2, expect.stringMatching(message)]);
    }
    expect(readdirSync(scratch.path)).toEqual(["bad.yaml"]);
  });

  test.skipIf(!HAS_SAMPLES)("reads Peng's own quad.yaml", () => {
    const run = (...args) => cairn(program, ["maze", "--json", ...args]).json;
    expect(run("--config", sample("peng/quad.yaml"))).toEqual(run());
  });
});
