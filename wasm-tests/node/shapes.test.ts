// The types of web/api are written by hand. Here every call is made for real, with every option, and the compiler checks
// what went in and what came out. A new key in a type needs a call here that sends it or brings it back.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ERROR_CODES, Maze, Obstacles, Planner, Scenarios } from "../../dist/lib/cairn.js";
import { drive, stripedTiff } from "../support/field.ts";
import { fixture, ROOT } from "../support/files.ts";
import { gga } from "../support/nmea.ts";
import { rosbridge } from "../support/rosbridge.ts";
import { folder, serve } from "../support/server.ts";
import { argumentsOf, replyOf, Samples } from "../support/shapes.ts";
import { boxOf, serveUsgs } from "../support/usgs.ts";

const CLASSES = { Planner, Obstacles, Scenarios, Maze };
const samples = new Samples();
const [planner, obstacles, scenarios, maze] = Object.entries(CLASSES).map(([name, Class]) =>
  samples.recording(name, new Class()),
);
/** For the calls whose arguments or replies are not plain data. */
const plainPlanner = new Planner();
afterAll(() => Promise.all([plainPlanner, planner, obstacles, scenarios, maze].map((system) => system.close())));

/** Keeps the fields of the error that a call must end in. */
async function failure(call) {
  const error = await call.then(
    () => expect.unreachable(),
    (thrown) => thrown,
  );
  const fields = Object.entries({ ...error, name: undefined, message: error.message });
  samples.add("api.Failure", Object.fromEntries(fields.filter(([, value]) => value !== undefined)));
}

const at = (x, y) => ({ x, y });
const square = (x, y, side) => [at(x, y), at(x + side, y), at(x + side, y + side), at(x, y + side)];

/** 60 m square, with a gentle slope, and a wall along y = 50. */
function walledGrid() {
  const rows = Array.from({ length: 60 }, (_, row) =>
    Array.from({ length: 60 }, (_, col) => col / 10 + (row === 10 ? 3 : 0)).join(" "),
  );
  const text = `ncols 60\nnrows 60\nxllcorner 0\nyllcorner 0\ncellsize 1\n${rows.join("\n")}`;
  return { name: "wall.asc", data: Buffer.from(text) };
}

const ZONES = [
  { name: "Pit", polygon: square(25, 12, 10), holes: [square(28, 15, 3)] },
  { name: "Yard", center: at(30, 30), radius_m: 60, keep_in: true },
  { name: "Wire", fence: [at(5, 40), at(20, 40)] },
];
const SOFT_ZONES = [
  { name: "Wash", polygon: square(8, 8, 12), holes: [square(9, 9, 2)], cost_factor: 2, speed_factor: 0.5 },
  { name: "Dunes", center: at(30, 30), radius_m: 40, keep_in: true, cost_factor: 2 },
];
/** On the ground, so that the wall hides what is beyond it. */
const RADIO = {
  base: { ...at(5, 57), mast_m: 0 },
  relays: [{ ...at(50, 57), mast_m: 0 }],
  antenna_m: 0.5,
  frequency_mhz: 900,
  max_loss_db: 6,
  cost_factor: 2,
};
const REACH = { from: at(5, 15), by: "cost", step: 20 };
const FRICTION = { name: "sand.tif", data: stripedTiff([2], { lat: 0, lon: -180 }, { lat: 80, lon: 60 }) };
const NO_SIDECARS = { shx: "", dbf: "", prj: "" };
const VIEW = { south_west: at(0, 0), north_east: at(60, 60), width_px: 8, height_px: 8 };

async function planInLocalFrame() {
  await planner.load(walledGrid(), { crs: "local", friction: FRICTION });
  const rover = await planner.readRover("max_turn_tilt_deg: 25");
  const limits = { rover, zones: ZONES, soft_zones: SOFT_ZONES, radio: RADIO, heading_deg: 90 };
  const waypoints = [
    { ...at(5, 15), label: "Base" },
    { ...at(36, 17), arrival_radius_m: 2, search_radius_m: 8, value: 2, wait_s: 5 },
    { ...at(50, 30), skip: true },
    { ...at(45, 5), label: "Slow", wait_s: 5000 },
  ];
  const mission = {
    ...limits,
    waypoints,
    order: "best",
    finish: "start",
    model: "surface",
    from: at(26, 13),
    time_budget_s: 1000,
    time_used_s: 10,
    reach: REACH,
  };
  const route = await planner.plan(mission);
  await planner.stress(mission, { trials: 4, seed: 1, coverage: 0.02, min_size_m: 1, max_size_m: 2, view: VIEW });
  await planner.stress({ waypoints }, { trials: 4, coverage: 0.5 });
  await failure(planner.plan({ waypoints: [at(5, 15), at(30, 57)] }));
  await planner.blockage(VIEW);
  await failure(planner.plan({ waypoints: [at(5, 15), at(900, 15)] }));

  const reckless = [
    { ...at(5, 17), label: "Base", arrival_radius_m: 1, skip: false, time_s: 0 },
    { ...at(40, 17), stop: true, speed_m_s: 2, time_s: 40, search_radius_m: 0, value: 1, wait_s: 5 },
    { ...at(40, 57), reverse: true, arrival_radius_m: 1, time_s: 80 },
  ];
  const checked = await planner.check(reckless, limits);
  const relay = await planner.suggestRelay(route, { mast_m: 6 });
  const { violations, logged_time_s } = checked;
  /** What a planned route and a checked one have between them. */
  const whole = { ...route, violations, logged_time_s, contact: { ...route.contact, relay } };
  const track = { name: "Monday", points: reckless, mission };
  await planner.suggestRelay(whole);
  await planner.compare(track, whole);
  await planner.compare(reckless, route);
  await planner.compare(
    reckless.map(({ x, y }) => ({ x, y })),
    route,
  );
  await planner.reach(mission, { ...REACH, geotiff: true, geojson: true });
  await planner.sight(RADIO, { view: VIEW, geotiff: true });
  await planner.drawFriction(VIEW);
  samples.add(argumentsOf("Planner", "follow"), [whole]);
  await planner.simulate(whole, { ...limits, follower: "px4", runs: 2, seed: 1 });
  await planner.simulate(reckless, { runs: 1 });
  await planner.plan({ waypoints: [at(5, 15), at(40, 17)], model: "points" });
  await planner.exportRoute(whole, "csv");
  await planner.readZones(await planner.exportZones(ZONES, SOFT_ZONES), { frame: "local", sidecars: NO_SIDECARS });
  const imagery = { url: "", max_zoom: 18, credit: "" };
  await planner.exportFiles({ name: "check.html", mission, route: whole, track, imagery });
  const [site] = await planner.exportFiles({ name: "site.cairn", mission, route, track });
  await planner.load({ name: site.name, data: site.data });

  await planner.draw(VIEW, rover);
  await planner.cloud(rover);
  await planner.locate([at(1, 2)]);
  await scenarios.mapOfGround(await planner.ground({ ...limits, most_cells: 100 }));
}

async function followLive(route) {
  const follower = samples.recording("RouteFollower", plainPlanner.follow(route));
  const fixes = drive(route);
  for (const fix of [{ ...fixes[0], accuracy_m: null }, ...fixes]) await follower.add(fix);
  await follower.close();
  await planner.readNmea(gga(fixes[0]));

  const bridge = await rosbridge();
  const stop = new AbortController();
  const onFix = (fix) => {
    samples.add("api.Fix", fix);
    bridge.drop();
  };
  const onStatus = (status) => {
    samples.add("api.LinkStatus", status);
    if (status.state === "reconnecting") stop.abort();
  };
  const source = { kind: "rosbridge", url: bridge.url, topic: "/fix" };
  const options = { onFix, onStatus, stale_after_s: 60 };
  const listening = plainPlanner.listen(source, { ...options, signal: stop.signal });
  await bridge.subscribed();
  bridge.publish(fixes[0]);
  await listening.finally(bridge.close);
  samples.add(argumentsOf("Planner", "listen"), [source, options]);
}

async function planOnEarth() {
  await planner.load(fixture("same-ground/format-6.laz"));
  const options = {
    z_unit: "m",
    cell_m: 1,
    bounds: [38.4, -110.8, 38.41, -110.79],
    offset_m: [0, 0],
    ignore_classes: [12],
    sources: [{ name: "Plane", address: "", credit: "A test" }],
    nodes: { cell_m: 1, points_per_cell: 1 },
  };
  await planner.load(fixture("same-ground/format-6.laz"), { ...options, friction: [FRICTION], onPreview: () => {} });
  const server = await serve(folder(fixture("same-ground")));
  await planner.downloadSize(`${server.origin}/format-6.laz`, options).finally(server.close);
  const list = `lat,lon,name,radius,search_radius_m,value,wait_s,time_s
38.40635,-110.79195,Base,1,,,,0
38.40643,-110.79188,Post,1,2,3,4,20`;
  const { waypoints } = await planner.readWaypoints(list, { frame: "geographic", sidecars: NO_SIDECARS });
  const route = await planner.plan({ waypoints });
  const backing = { ...route, points: route.points.map((point) => ({ ...point, reverse: true, stop: true })) };
  await planner.readRoute(await planner.exportRoute(backing, "plan"), { frame: "geographic", sidecars: NO_SIDECARS });
  await planner.readRoute(list);
  await followLive(await planner.plan({ waypoints, rover: { position_error_m: 20 } }));
  await planner.findCrs("utm 12n", 2);
  await planner.example();
  await planner.memoryBytes();
  await failure(planner.readRover("max_climb_deg: 120"));
}

async function loadTiles() {
  const tiles = fixture("tiles/terrarium");
  await planner.load(tiles, { encoding: "terrarium", zoom: 20 });
  const [south_west, , north_east] = planner.site.outline;
  const server = await serve(folder(tiles));
  const credit = { text: "A test", url: server.origin };
  const url = `${server.origin}/{z}/{x}/{y}.png`;
  const source = { url, encoding: "terrarium", max_zoom: 20, full_cover_zoom: 20, credit };
  await planner
    .loadTiles([south_west.lat, south_west.lon, north_east.lat, north_east.lon], {
      source,
      zoom: 20,
      cell_m: 10,
      offset_m: [0, 0],
      friction: FRICTION,
    })
    .finally(server.close);
}

async function findSurveys() {
  const usgs = await serveUsgs([{ name: "Mesa_2018" }], ["Mesa_2020"]);
  const [bounds, { catalogue }] = [boxOf(0.1, 0.1, 0.9, 0.9), usgs];
  const found = await planner.findSurveys(bounds, { catalogue });
  const credit = { text: "A test", url: usgs.origin };
  const tiles = {
    url: `${usgs.origin}/{z}/{x}/{y}.png`,
    encoding: "terrarium",
    max_zoom: 1,
    full_cover_zoom: 1,
    credit,
  };
  const options = {
    z_unit: "m",
    cell_m: 1,
    offset_m: [0, 0],
    ignore_classes: [],
    nodes: { cell_m: 1, points_per_cell: 1 },
  };
  await planner
    .loadSurveys(bounds, { catalogue, found, tiles, friction: FRICTION, ...options, onPreview: () => {} })
    .finally(usgs.close);
}

async function makeObstacles() {
  const grid = { cells: [64, 64], cell_m: [1, 1], height_m: new Float32Array(64 * 64) };
  const crops = { splits: "test=100", guard_cells: 0, block_cells: 64, min_relief_m: 0 };
  const rules = { corners: "strict", pixel_size_m: 1, start: [1, 1], goal: [60, 60] };
  const options = {
    ...rules,
    ...crops,
    size: 64,
    seed: 1,
    index: 1,
    obstacles: await obstacles.readConfig("obstacles: {}"),
  };
  await obstacles.useTerrain(grid);
  await obstacles.scene(options);
  const zip = await obstacles.exportScenes({ ...options, count: 1 }, { onWarning: () => {} });
  await obstacles.score(zip, zip, { split: "test", size: 64, indices: "1", solver: "astar_energy" });
  await obstacles.scoreRoute(await obstacles.readRoute("1,1\n2,2"), options);
  await obstacles.solve({ ...grid, ...rules, mask: new Uint8Array(64 * 64), objective: "energy", penalty_m: 5 });
  await obstacles.rasterize({ center: [4, 4], a: 3, b: 2, angle_deg: 10, n: 2 }, 8);
}

async function expandScenarios() {
  const file = (name) => ({ name, data: readFileSync(join(ROOT, "web/scenarios/examples", name), "utf8") });
  const [vast, ...others] = ["surprises.vast", "depot.fpm", "navigate.osc"].map(file);
  const archive = await scenarios.pack([vast, ...others]);
  await scenarios.unpack(archive);
  await failure(scenarios.expand(vast));
  // Without its .osc file, it has a warning.
  const campaign = samples.recording("Campaign", await scenarios.expand([vast, others[0]], { entry: vast.name }));
  const [{ map_id }] = await campaign.configurations(0, 100);
  await Promise.all([campaign.map(map_id), campaign.mesh(map_id), campaign.zip()]);

  const crowded = `search:
  strategy: random
  search_space: {n: {type: int, low: 900, high: 901}}
  per_batch: 1
  budget: [batches: 1]
  parameters: [start_pose: {x: 11.5, y: -2}, goal_pose: {x: -6.8, y: 4.2}, world_file: lost.sdf]
  variations:
  - FloorplanGeneration: {name: [map_file, mesh_file], floorplans: [depot.fpm]}
  - ObstacleVariation: {name: o, robot_diameter: 0.6, seed: 1, obstacle_configs: [{amount: $n, max_distance: 0, model: box}]}`;
  const search = await scenarios.expand([{ name: "search.vast", data: crowded }, ...others]);
  await samples.recording("Campaign", search).configurations();
}

async function flyMaze() {
  const scene = await maze.load("maze: {num_obstacles: 3}");
  const { start, goal } = scene.vehicle;
  const blocking = [start, goal].map((position) => ({ position, velocity: [0, 0, 0], radius: 0.2 }));
  await maze.load({ ...scene, maze: { ...scene.maze, obstacles: blocking } });
  await maze.fly("safe");
  await maze.fly("field");
  await maze.spheres(1);
  await maze.frame(1, { camera: { position: [0, 0, 1], attitude: [1, 0, 0, 0] } });
  const faulty = () => {
    throw "lost";
  };
  const options = { rate_hz: 10, depth: false };
  const flown = await maze.fly(faulty, options);
  await maze.exportFlights("json", { planners: ["field", flown, await maze.fly("safe")] });
  await maze.add({ position: [0, 0, 1], velocity: [0, 0, 0], radius: 0.2 });
  await maze.exportScores("csv", await maze.score({ seeds: 1, planner: faulty, beside: ["safe"], ...options }));
  await maze.update(1);
  await maze.generate(2);
  await maze.exportTracks("csv", { duration_s: 1, interval_s: 1 });
}

beforeAll(async () => {
  for (const exercise of [
    planInLocalFrame,
    planOnEarth,
    loadTiles,
    findSurveys,
    makeObstacles,
    expandScenarios,
    flyMaze,
  ]) {
    await exercise();
  }
});

test("every call has been made", () => {
  const uncalled = Object.entries(CLASSES).flatMap(([name, Class]) =>
    Object.entries(Object.getOwnPropertyDescriptors(Class.prototype))
      .filter(([method, { value }]) => value && !["constructor", "close"].includes(method))
      .filter(([method]) => !samples.hasCalled(name, method))
      .map(([method]) => `${name}.${method}`),
  );
  expect(uncalled).toEqual([]);
});

test("the core ignored none of the keys that it was given", () => {
  const warnings = [...samples.values()].flat(2).flatMap((reply) => reply?.warnings ?? []);
  expect(warnings).not.toEqual([]);
  expect(warnings.filter((warning) => warning.includes("is not a key of"))).toEqual([]);
});

const CHECK_LACKS = ["budget", "escape", "stops.search", "contact.relay"];
const NOT_OF_A_LOG = "label arrival_radius_m skip search_radius_m value wait_s stop reverse speed_m_s".split(" ");

test("the declared types are those of what the core gives and takes", () => {
  // Keys that a call shares with another, and never gives itself. No sample runs out of memory.
  const excused = {
    // It takes what `load` takes.
    [argumentsOf("Planner", "downloadSize")]: [""],
    [replyOf("Planner", "plan")]: ["violations.", "logged_time_s", "contact.relay"],
    [replyOf("Planner", "check")]: CHECK_LACKS,
    // A site file keeps only where and when a track was.
    [replyOf("Planner", "load")]: NOT_OF_A_LOG.map((key) => `track.points.${key}`),
    // A port is not plain data: live.test.ts has one.
    [argumentsOf("Planner", "listen")]: ["port", "baud_rate"],
    [replyOf("Planner", "loadTiles")]: ["mission.", "track.", "nodes.", "points."],
    [replyOf("Planner", "loadSurveys")]: ["mission.", "track."],
    [replyOf("Planner", "readWaypoints")]: [
      "waypoints.skip",
      "waypoints.stop",
      "waypoints.speed_m_s",
      "waypoints.reverse",
      "waypoints.time_s",
    ],
    [replyOf("Planner", "readRoute")]: ["waypoints.skip"],
    [replyOf("Planner", "example")]: ["waypoints."],
    [replyOf("Maze", "fly")]: ["error."],
    [replyOf("Maze", "score")]: ["trials.error."],
    'Parameters<api.Maze["exportFlights"]>': ["planners.error."],
    'Parameters<api.Maze["exportScores"]>': ["trials.error."],
    "api.Failure": ["out_of_memory"],
  };
  expect(samples.complaints(excused)).toEqual([]);
});

test("the error codes are the core's, and three more", () => {
  const header = readFileSync(join(ROOT, "cpp/cairn/base/error.hpp"), "utf8");
  expect(ERROR_CODES.slice(0, -3)).toEqual(header.match(/(?<=^ +")\w+(?=",$)/gm));
});

test.each([
  ["a missing key", ({ length_m, ...route }) => route, /length_m/],
  ["an undeclared key", (route) => ({ ...route, points: [{ ...route.points[0], mood: 1 }] }), /mood/],
  ["a key of another type", (route) => ({ ...route, order_method: "lucky" }), /lucky/],
  ["a declared key that is never given", (route) => ({ ...route, stops: [] }), /no sample has.*stops\./s],
])("the check finds %s", (_, spoil, complaint) => {
  const type = replyOf("Planner", "check");
  const spoilt = new Samples([[type, samples.get(type).map(spoil)]]);
  expect(spoilt.complaints({ [type]: CHECK_LACKS }).join("\n")).toMatch(complaint);
});
