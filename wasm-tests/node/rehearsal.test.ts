import { readFileSync, writeFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { Planner } from "../../dist/lib/cairn.js";
import { cairn, HAS_SAMPLES, KNOWN_MISSIONS, sample, scratchFolder } from "../support/files.ts";
import { rollingGrid } from "../support/terrain.ts";

const scratch = scratchFolder();
const planner = new Planner();
afterAll(() => {
  planner.close();
  scratch.remove();
});

const terrain = scratch.file("rolling.asc");
writeFileSync(terrain, rollingGrid(80));
const waypoints = [
  { x: 10, y: 10 },
  { x: 70, y: 40 },
  { x: 20, y: 70 },
];
const zones = [{ center: { x: 40, y: 25 }, radius_m: 6 }];

function file(name, content) {
  writeFileSync(scratch.file(name), content);
  return scratch.file(name);
}

test("both programs and the package steer and rehearse alike", async () => {
  await planner.load(terrain);
  const rover = { min_turn_radius_m: 2, allow_reverse: true };
  const route = await planner.plan({ waypoints, zones, rover, heading_deg: 200 });
  expect(route.margin_m).toBeGreaterThanOrEqual(1.5);
  const limits = [
    ...["--rover", file("rover.json", JSON.stringify(rover)), "--heading-deg", "200"],
    ...["--avoid", file("zones.geojson", await planner.exportZones(zones)), "--json"],
  ];
  const points = file("points.csv", await planner.exportRoute(route, "csv"));
  const read = (await planner.readRoute(readFileSync(points))).waypoints;
  for (const follower of ["ardupilot", "px4"]) {
    const { tracks, warnings, ...figures } = await planner.simulate(read, {
      rover,
      zones,
      heading_deg: 200,
      follower,
      runs: 5,
      seed: 7,
    });
    expect(tracks).toHaveLength(5);
    for (const program of ["native", "wasm"]) {
      const options = ["--route", points, "--follower", follower, "--runs", "5", "--seed", "7"];
      expect(cairn(program, ["simulate", terrain, ...options, ...limits]).json).toMatchObject(figures);
    }
  }
  const planned = cairn("native", ["plan", terrain, "--waypoints", "-", ...limits], "x,y\n10,10\n70,40\n20,70").json;
  expect(planned.points).toEqual(route.points);
});

test("a route is rehearsed with its own rover and zones, unless others are given", async () => {
  await planner.load(terrain);
  const exact = { position_error_m: 0, slope_multiplier: 0, downhill_multiplier: 0 };
  const grazing = await planner.plan({ waypoints, zones, rover: exact });
  expect(grazing.margin_m).toBeLessThan(0.5);
  expect((await planner.simulate(grazing, { runs: 3 })).max_cross_track_m).toBeLessThan(0.6);
  const real = await planner.simulate(grazing, { rover: {} });
  expect(real.breach_share).toBeGreaterThan(0.1);
  expect(real.breaches).toMatchObject([{ kind: "zone", zone: 0, share: real.breach_share }]);
  expect(real.note).toMatch(/model/);
  expect((await planner.simulate(grazing.points)).breach_share).toBe(0);
  expect((await planner.simulate(await planner.plan({ waypoints, zones }))).breach_share).toBe(0);

  const numbered = waypoints.map((waypoint, index) => ({ ...waypoint, stop: `No. ${index}` }));
  expect((await planner.plan({ waypoints: numbered })).legs).toHaveLength(2);

  await expect(planner.simulate(grazing, { position_error_m: 3 })).rejects.toThrow(/position_error_m.*rover/);
  await expect(planner.simulate(grazing, { runs: 0.5 })).rejects.toThrow(/runs is/);
  await expect(planner.simulate(undefined)).rejects.toMatchObject({ code: "bad_usage" });
  const stopping = new AbortController();
  const call = { signal: stopping.signal, onProgress: () => stopping.abort() };
  await expect(planner.simulate(grazing, { runs: 10_000 }, call)).rejects.toMatchObject({ name: "AbortError" });
});

test("the command reports for people, writes the tracks, and can fail a job", () => {
  const zone = file(
    "pit.geojson",
    '{"type":"Feature","properties":{"radius":1},"geometry":{"type":"Point","coordinates":[30,11.6]}}',
  );
  const args = ["simulate", terrain, "--route", file("line.csv", "x,y\n10,10\n50,10"), "--avoid", zone];
  const { status, stdout } = cairn("native", [...args, "-o", scratch.file("tracks.geojson")]);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /^In \d+% of the runs: .*no-go zone 1.*\n\d+% of 100 runs with ArduPilot broke a limit.*\nThis is a model/,
  );
  const { features } = JSON.parse(readFileSync(scratch.file("tracks.geojson"), "utf8"));
  expect(features.map(({ geometry }) => geometry.type)).toEqual([...Array(24).fill("LineString"), "Point"]);
  expect(cairn("native", [...args, "--max-breach-share", "0.05"]).status).toBe(1);
  expect(cairn("native", [...args, "-o", zone]).status).toBe(2);
  expect(cairn("native", [...args, "--follower", "nav2"]).stderr).toMatch(/ardupilot, px4/);
});

test.skipIf(!HAS_SAMPLES)("a mission on the competition site is planned, exported and rehearsed", () => {
  const name = "dem/mdrs_urc2024_site_1m_cog.tif";
  const run = (command, ...args) =>
    cairn("wasm", [command, sample(name), ...args, "--json"], KNOWN_MISSIONS[name]).json;
  const rehearsed = (...options) => {
    const route = run("plan", "--waypoints", "-", "-o", scratch.file("route.plan"), ...options);
    expect(run("check", "--route", scratch.file("route.plan"))).toMatchObject({
      violations: [],
      margin_m: expect.closeTo(route.margin_m, 2),
    });
    return run("simulate", "--route", scratch.file("route.plan")).breach_share;
  };
  // One pass on this mission is narrow, and the route says so.
  expect(rehearsed()).toBeLessThan(0.1);
  expect(rehearsed("--rover", file("exact.yaml", "position_error_m: 0"))).toBeGreaterThan(0.9);
});
