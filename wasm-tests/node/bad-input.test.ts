import { afterAll, beforeAll, expect, test } from "vitest";
import { Maze, Obstacles, Planner, Scenarios } from "../../dist/lib/cairn.js";
import { fixture, PLANE_MISSION, ROOT } from "../support/files.ts";

const deaths = [];
const hooks = { onWorkerFailure: (error) => deaths.push(error) };
const [planner, obstacles, scenarios, maze] = [Planner, Obstacles, Scenarios, Maze].map((Class) => new Class(hooks));
const PLANE = fixture("same-ground/plain.tif");
let waypoints;
let route;
let radio;
let fix;
let view;
let campaign;

beforeAll(async () => {
  const { outline } = await planner.load(PLANE);
  view = { south_west: outline[0], north_east: outline[2], width_px: 4, height_px: 4 };
  ({ waypoints } = await planner.readWaypoints(PLANE_MISSION));
  route = await planner.plan({ waypoints });
  radio = { base: { lat: waypoints[0].lat, lon: waypoints[0].lon } };
  fix = { ...radio.base, time_s: 0, accuracy_m: null };
  campaign = await scenarios.expand(`${ROOT}/web/scenarios/examples/sweep.vast`);
});
afterAll(() => {
  for (const each of [planner, obstacles, scenarios, maze]) each.close();
});

async function expectRefusal(call, message, code = /^bad_(usage|setting)$/) {
  const error = await call().catch((thrown) => thrown);
  expect(error, String(call)).toMatchObject({
    name: "CairnError",
    code: expect.stringMatching(code),
    message: expect.stringMatching(message),
  });
  expect(deaths).toEqual([]);
}

test.each([
  [/"zone".*Write zones/, () => planner.plan({ waypoints, zone: [] })],
  [/"arrival_radius".*arrival_radius_m/, () => planner.plan({ waypoints: [{ ...waypoints[0], arrival_radius: 2 }] })],
  [/"max_climb_deg".*rover.max_climb_deg/, () => planner.check(route.points, { max_climb_deg: 1 })],
  [/"Zones".*Write zones/, () => planner.ground({ Zones: [] })],
  [/"zones".*call's options/, () => planner.plan({ waypoints }, { zones: [] })],
  [/"rover".*call's options/, () => planner.check(route.points, {}, { rover: {} })],
  [/"trails".*Write trials/, () => planner.stress({ waypoints }, { trails: 2 })],
  [/"zones".*stress test/, () => planner.stress({ waypoints }, { zones: [] })],
  [/"zones".*an export/, () => planner.exportFiles({ name: "map.pgm", zones: [] })],
  [/rover.*Promise/, () => planner.plan({ waypoints, rover: Promise.resolve({}) })],
  [/not whole/, () => planner.exportRoute({ ...route, points: route.points.slice(1) }, "plan")],
  [/not whole/, () => planner.exportFiles({ name: "a.html", route: { ...route, legs: [] } })],
  [/needs the route's profile/, () => planner.exportFiles({ name: "a.html", route: { ...route, profile: undefined } })],
  [/needs three corners/, () => planner.exportZones([{ polygon: [] }])],
  [/"softZones".*soft_zones/, () => planner.plan({ waypoints, softZones: [] })],
  [/"time_budget".*time_budget_s/, () => planner.plan({ waypoints, time_budget: 60 })],
  [/"search_radius".*search_radius_m/, () => planner.plan({ waypoints: [{ ...waypoints[0], search_radius: 2 }] })],
  [/"frequency".*frequency_mhz/, () => planner.sight({ ...radio, frequency: 900 })],
  [/"mast".*mast_m/, () => planner.sight({ base: { ...radio.base, mast: 9 } })],
  [/"mast".*mast_m/, async () => planner.suggestRelay(await planner.plan({ waypoints, radio }), { mast: 9 })],
  [/"zones"/, () => planner.reach({ waypoints }, { zones: [] })],
])("a limit that would be dropped is refused: %s", (message, call) => expectRefusal(call, message));

const soft = (factors) => [{ center: radio.base, radius_m: 2, ...factors }];
const withTarget = (keys) => [waypoints[0], { ...waypoints[1], ...keys }];

test.each([
  [/cost_factor of 0.5/, () => planner.plan({ waypoints, soft_zones: soft({ cost_factor: 0.5 }) })],
  [/speed_factor of 0/, () => planner.plan({ waypoints, soft_zones: soft({ speed_factor: 0 }) })],
  [
    /is a line/,
    () => planner.plan({ waypoints, soft_zones: [{ fence: waypoints.map(({ lat, lon }) => ({ lat, lon })) }] }),
  ],
  [/one GeoTIFF/, () => planner.load(PLANE, { friction: [PLANE, fixture("same-ground/aux-xml.tif")] })],
  [/must be a path/, () => planner.load(PLANE, { friction: 3 })],
  [/time_budget_s is -1/, () => planner.plan({ waypoints, time_budget_s: -1 })],
  [/value of .* is -1/, () => planner.plan({ waypoints: withTarget({ value: -1 }), time_budget_s: 60 })],
  [/wait of .* is -1/, () => planner.plan({ waypoints: withTarget({ wait_s: -1 }) })],
  [/search radius of .* is 5000/, () => planner.plan({ waypoints: withTarget({ search_radius_m: 5000 }) })],
  [/sensor_range_m is 0/, () => planner.plan({ waypoints, rover: { sensor_range_m: 0 } })],
  [/frequency_mhz is 2.4/, () => planner.sight({ ...radio, frequency_mhz: 2.4 })],
  [/mast_m is -1/, () => planner.sight({ base: { ...radio.base, mast_m: -1 } })],
  [/base/, () => planner.sight({})],
  [/radio/, () => planner.sight(undefined)],
  [/radio/, () => planner.suggestRelay(route)],
  [/step/, () => planner.reach({ waypoints }, { step: -1 })],
  [/by/, () => planner.reach({ waypoints }, { by: "mood" })],
  [/from|start/, () => planner.reach({ waypoints: [] })],
  [/two points/, () => planner.compare([], route)],
  [/route|mission/, () => planner.compare(route.points)],
  [/track/, () => planner.compare(undefined, route)],
  [/route/, () => planner.follow(undefined).add(fix)],
  [/not whole/, () => planner.follow({ ...route, points: [] }).add(fix)],
  [/position|fix/, () => planner.follow(route).add(undefined)],
  [/not a latitude/, () => planner.follow(route).add({ ...fix, lat: 91 })],
])("nonsense in a field run is refused: %s", (message, call) => expectRefusal(call, message, /^bad_/));

test("a program's own keys get one warning each, and Cairn's own get none", async () => {
  const own = waypoints.map((waypoint, id) => ({ ...waypoint, id }));
  const planned = await planner.plan({ waypoints: own, team: "A" }, { timeout: 5 });
  expect(planned.points).toEqual(route.points);
  expect(planned.warnings.slice(route.warnings.length).map((text) => text.split('"')[1])).toEqual([
    "timeout",
    "team",
    "id",
  ]);
  expect((await planner.stress({ waypoints }, { trials: 1, note: "a" })).warnings.join()).toMatch(/"note"/);
  expect((await planner.ground({ note: "a" })).warnings.join()).toMatch(/"note"/);
  for (const limits of [route, { waypoints, order: "best", heading_deg: 30 }]) {
    expect((await planner.check(route.points, limits)).warnings.join()).not.toMatch(/ignored/);
  }
});

const circular = {};
circular.self = circular;
const grid = { cells: [2, 1], height_m: [0, 0], start: [0, 0], goal: [0, 1] };

test.each([
  [/NaN/, Number.NaN],
  [/Infinity/, Number.NEGATIVE_INFINITY],
  [/BigInt/, 1n],
  [/surrogate/, "a\ud83d"],
  [/circular/, circular],
])("what JSON cannot carry is refused by every call: %s", async (message, bad) => {
  const calls = [
    () => planner.load(PLANE, { cell_m: bad }),
    () => planner.loadTiles([bad, 0, 1, 1], { source: { url: "http://127.0.0.1:1/{z}/{x}/{y}.png" } }),
    () => planner.plan({ waypoints, heading_deg: bad }),
    () => planner.plan({ waypoints, model: "points", rover: { max_turn_tilt_deg: bad } }),
    () => planner.check([{ ...waypoints[0], arrival_radius_m: bad }]),
    () => planner.stress({ waypoints }, { seed: bad }),
    () => planner.blockage({ ...view, width_px: bad }),
    () => planner.draw(view, { width_m: bad }),
    () => planner.ground({ most_cells: bad }),
    () => planner.cloud({ width_m: bad }),
    () => planner.locate([{ x: bad, y: 0 }]),
    () => planner.exportRoute({ ...route, length_m: bad }, "csv"),
    () => planner.exportZones([{ center: waypoints[0], radius_m: bad }]),
    () => planner.exportFiles({ name: "a.cairn", mission: { waypoints: [{ ...waypoints[0], label: bad }] } }),
    () => planner.exportZones([], soft({ cost_factor: bad })),
    () => planner.reach({ waypoints }, { step: bad }),
    () => planner.sight({ ...radio, antenna_m: bad }),
    () => planner.suggestRelay(route, { mast_m: bad }),
    () => planner.compare([{ ...fix, time_s: bad }], route),
    () => planner.drawFriction({ ...view, width_px: bad }),
    () => planner.follow({ ...route, length_m: bad }).add(fix),
    () => planner.follow(route).add({ ...fix, accuracy_m: bad }),
    () => planner.findCrs("utm", bad),
    () => obstacles.scene({ seed: bad }),
    () => obstacles.exportScenes({ count: bad }),
    () => obstacles.solve({ ...grid, penalty_m: bad }),
    () => obstacles.rasterize({ center: [0, 0], a: bad, b: 1, n: 2 }, 8),
    () => obstacles.readConfig(bad),
    () => campaign.configurations(bad),
    () => campaign.map(bad),
    () => campaign.mesh(bad),
    () => scenarios.mapOfGround({ drivability: new Uint8Array(1), cells: [1, 1], cell_m: [bad, 1] }),
  ];
  // A maze's seed may be a BigInt.
  if (typeof bad !== "bigint") calls.push(() => maze.load({ maze: { num_obstacles: bad } }));
  if (typeof bad !== "number") calls.push(() => obstacles.useTerrain({ ...grid, height_m: [0, bad] }));
  for (const call of calls) await expectRefusal(call, message);
});

test("a file must be a file", async () => {
  await expectRefusal(() => planner.readWaypoints(1n), /must be text/);
  await expectRefusal(() => planner.load(Number.NaN), /must be a path/);
  await expectRefusal(() => planner.load({ name: "\ud83d.asc", data: new Uint8Array(9) }), /surrogate/);
});
