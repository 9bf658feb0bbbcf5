import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Planner } from "../../dist/lib/cairn.js";
import { cairn, fixture, HAS_SAMPLES, KNOWN_MISSIONS, sample, scratchFolder } from "../support/files.ts";
import { assertSameRoute } from "../support/same-route.ts";

const ROUGH = fixture("rough.laz");
const TARGETS = "x,y,name\n518003,4250003,Base\n518004,4250014,=1+1\n518013,4250004,Post\n518009,4250016,Gate";
const ZONE = {
  type: "Feature",
  properties: { name: "Pit", radius: 1.5 },
  geometry: { type: "Point", coordinates: [518008, 4250003] },
};
const FORMATS = ["csv", "geojson", "gpx", "kml", "plan", "waypoints", "yaml"];

const scratch = scratchFolder();
const planner = new Planner();
beforeAll(() => {
  writeFileSync(scratch.file("zone.geojson"), JSON.stringify(ZONE));
  writeFileSync(scratch.file("rover.yaml"), "max_step_m: 0.5");
});
afterAll(() => {
  planner.close();
  scratch.remove();
});

const limits = () => ["--avoid", scratch.file("zone.geojson"), "--rover", scratch.file("rover.yaml")];
const plan = (program, more) =>
  cairn(program, ["plan", ROUGH, "--waypoints", "-", "--json", ...limits(), ...more], TARGETS);

describe.each(["native", "wasm"])("the %s program", (program) => {
  test("writes every format, and check passes each", () => {
    const out = (extension) => scratch.file(`${program}/route.${extension}`);
    const outputs = [...FORMATS, "pgm", "tif", "html", "cairn"].flatMap((extension) => ["-o", out(extension)]);
    const { json } = plan(program, ["--order", "best", "--return", ...outputs]);
    expect([json.order[0], json.order.at(-1), json.order_method]).toEqual([0, 0, "exact"]);
    expect(readdirSync(scratch.file(program))).toHaveLength(12);
    for (const extension of FORMATS) {
      const checked = cairn("native", ["check", out("cairn"), "--route", out(extension), "--json"]);
      expect([checked.status, checked.json.violations]).toEqual([0, []]);
    }
    // The site file holds the whole mission.
    assertSameRoute(cairn(program, ["plan", out("cairn"), "--json"]).json, json);
  });

  test("check exits with 1, and says where", () => {
    const { status, json } = cairn(
      program,
      ["check", ROUGH, "--route", "-", "--json", ...limits()],
      "x,y\n518003,4250003\n518013,4250003",
    );
    expect(status).toBe(1);
    expect(json.violations).toContainEqual(
      expect.objectContaining({
        kind: "zone",
        zone: 0,
        lat: expect.closeTo(38.39807, 5),
        message: expect.stringContaining('"Pit"'),
      }),
    );
  });

  test("plans on the artifacts that it wrote", () => {
    const folder = scratch.file(`${program}-artifacts`);
    const { json } = plan(program, ["--model", "points", "--artifacts", folder]);
    expect(readdirSync(folder)).toEqual([
      "edges.npy",
      "meta.json",
      "nearest_nodes.json",
      "nodes.npy",
      "path.npy",
      "path_latlon.csv",
      "path_output.html",
    ]);
    expect(readFileSync(`${folder}/path_latlon.csv`, "utf8")).toMatch(/^lat,lon\n38\.398\d+,-110\.793\d+\n/);
    expect(cairn(program, ["plan", folder, "--waypoints", "-", "--json", ...limits()], TARGETS).json.cost).toBe(
      json.cost,
    );
  });
});

test("the two programs write the same graph, and open each other's site files", () => {
  for (const name of ["nodes.npy", "edges.npy", "path.npy"]) {
    const [native, wasm] = ["native", "wasm"].map((program) =>
      readFileSync(scratch.file(`${program}-artifacts/${name}`)),
    );
    expect(native.equals(wasm), name).toBe(true);
  }
  assertSameRoute(
    cairn("wasm", ["plan", scratch.file("native/route.cairn"), "--json"]).json,
    cairn("native", ["plan", scratch.file("wasm/route.cairn"), "--json"]).json,
  );
});

test("a whole number with leading zeros is decimal", () => {
  // In octal, 0300 would be within the limit of 256.
  expect(plan("native", ["--threads", "0300"]).json.error.message).toMatch(/300/);
  expect(plan("native", ["--threads", "09", "--skip", "03"]).json.order).toEqual([0, 1, 3]);
});

test("no output replaces an input, and a bad one writes nothing", () => {
  mkdirSync(scratch.file("none"));
  expect(plan("native", ["-o", scratch.file("rover.yaml")]).json.error.message).toMatch(/would overwrite the rover/);
  expect(plan("native", ["-o", scratch.file("rover.pgm")]).json.files[1]).toBe(scratch.file("rover.map.yaml"));
  expect(plan("native", ["-o", scratch.file("none/a.csv"), "-o", scratch.file("none/a.docx")]).status).toBe(2);
  expect(plan("native", ["--return", "--fixed-last"]).status).toBe(2);
  expect(readdirSync(scratch.file("none"))).toEqual([]);
});

test("a site file keeps a rover only if it was given one, and a rover file changes only what it names", () => {
  const build = (terrain, name, more, input) => {
    cairn("native", ["build", terrain, "-o", scratch.file(name), ...more], input);
    return cairn("native", ["info", scratch.file(name), "--json"]).json.mission;
  };
  expect(build(ROUGH, "plain.cairn", [])).toBeNull();
  build(ROUGH, "wide.cairn", ["--rover", "-"], "width_m: 2");
  expect(build(scratch.file("wide.cairn"), "fast.cairn", ["--rover", "-"], "speed_m_s: 3").rover).toMatchObject({
    width_m: 2,
    speed_m_s: 3,
  });
  expect(cairn("native", ["build", scratch.file("plain.cairn"), "--model", "points"]).stderr).toMatch(/has no nodes/);
});

test("the package builds nodes when the points model is first asked for, and saves them", async () => {
  expect((await planner.load(ROUGH)).nodes).toBeNull();
  const { waypoints } = await planner.readWaypoints(TARGETS);
  const { zones } = await planner.readZones(JSON.stringify(ZONE));
  const mission = { waypoints, zones, rover: { max_step_m: 0.5 }, model: "points", order: "best" };
  const route = await planner.plan(mission);
  assertSameRoute(route, plan("native", ["--model", "points", "--order", "best"]).json);

  const [saved] = await planner.exportFiles({ name: "site.cairn", mission });
  const site = await planner.load(saved);
  expect(site.nodes).toMatchObject({ points_per_cell: 5, count: 2573 });
  expect(await planner.plan(site.mission)).toEqual(route);
});

test("the package says how far a blocked rover gets, and gives the site as arrays", async () => {
  const { outline } = await planner.load(ROUGH);
  const waypoints = [
    { x: 518003, y: 4250003 },
    { x: 518021, y: 4250021 },
  ];
  await expect(planner.plan({ waypoints })).rejects.toMatchObject({ code: "no_route", leg: 0 });
  const { reachable, causes } = await planner.blockage({
    south_west: outline[0],
    north_east: outline[2],
    width_px: 24,
    height_px: 24,
  });
  expect([reachable[20 * 24 + 3], reachable[2 * 24 + 21]]).toEqual([1, 0]);
  expect(causes[0]).toMatchObject({ kind: "climb", setting: "max_climb_deg" });

  const { height_m, cells } = await planner.ground();
  expect(cells).toEqual([24, 24]);
  expect(height_m[2 * 24 + 21]).toBeCloseTo(1303 + 1.2 * Math.sin(21.5 / 3) * Math.cos(21.5 / 4), 1);
  expect((await planner.cloud()).las_class).toHaveLength(3456);
  expect((await planner.locate(waypoints))[0]).toEqual([expect.closeTo(3, 2), expect.closeTo(3, 2)]);
});

test.skipIf(!HAS_SAMPLES).each(Object.entries(KNOWN_MISSIONS))(
  "a route on %s passes its own check",
  (path, mission) => {
    cairn("native", ["plan", sample(path), "--waypoints", "-", "--return", "-o", scratch.file("real.plan")], mission);
    expect(cairn("native", ["check", sample(path), "--route", scratch.file("real.plan")]).stdout).toMatch(/^Passed/);
  },
);
