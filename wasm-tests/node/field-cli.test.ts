// A field run on the command line, which must be the package's own.
import { readFileSync, writeFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Planner } from "../../dist/lib/cairn.js";
import { at, box, CRS, drive, ridgeGrid, stripedTiff } from "../support/field.ts";
import { cairn, cairnAsync, scratchFolder } from "../support/files.ts";
import { gga } from "../support/nmea.ts";

const TARGETS = `x,y,name,search_radius_m,value,wait_s
518010.5,4253050.5,Base,,,
518060.5,4253070.5,Post,8,,20
518140.5,4253050.5,Mallet,,4,
518005.5,4253095.5,Too slow,,,900
518070.5,4253010.5,Bottle,,,`;
const ROVER = { speed_m_s: 1, sensor_range_m: 2, climb_speed_factor: 0.5, friction_slowdown: 0.2, stop_s: 1 };
const RADIO = {
  base: { ...at(10.5, 50.5), mast_m: 2 },
  relays: [{ ...at(20, 90), mast_m: 1 }],
  antenna_m: 0.5,
  frequency_mhz: 900,
  max_loss_db: 8,
};
const RADIO_FLAGS =
  "--mast-m 2 --relay 518020,4253090 --relay-mast-m 1 --antenna-m 0.5 --frequency-mhz 900 --max-loss-db 8";

const scratch = scratchFolder();
const planner = new Planner({ workers: 1 });
let mission;
let route;
let log;

const write = (name, data) => writeFileSync(scratch.file(name), data);
const words = (line) => line.split(" ").map((word) => (/^[\w-]+\.[a-z]+$/.test(word) ? scratch.file(word) : word));
const run = (program, line, input) => cairn(program, [...words(line), "--json"], input);

/** The same data, but for the last digits of its numbers. */
function alike(value) {
  if (typeof value === "number") return expect.closeTo(value, 7);
  if (Array.isArray(value)) return value.map(alike);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, alike(item)]));
}

beforeAll(async () => {
  write("ridge.asc", ridgeGrid().data);
  const { outline } = await planner.load(ridgeGrid(), { crs: CRS });
  write("sand.tif", stripedTiff([1, 2, 1, 1], outline[0], outline[2]));
  await planner.load(ridgeGrid(), { crs: CRS, friction: scratch.file("sand.tif") });
  const wash = { name: "Wash", polygon: box(20, 0, 30, 100), cost_factor: 2, speed_factor: 0.5 };
  write("wash.geojson", await planner.exportZones([], [wash]));
  write("targets.csv", TARGETS);
  write("rover.json", JSON.stringify(ROVER));

  const { waypoints } = await planner.readWaypoints(TARGETS);
  waypoints[4].skip = true;
  const { zones } = await planner.readZones(readFileSync(scratch.file("wash.geojson")));
  mission = { waypoints, rover: ROVER, soft_zones: zones, radio: { ...RADIO, cost_factor: 2 }, time_budget_s: 600 };
  route = await planner.plan(mission);
  log = drive(route, { speed_m_s: 0.8, north_m: 0.3, start_s: 43_200 }).map(gga);
  write("log.nmea", log.join(""));
  write("package.cairn", (await planner.exportFiles({ name: "package.cairn", mission }))[0].data);
});
afterAll(() => {
  planner.close();
  scratch.remove();
});

describe.each(["native", "wasm"])("the %s program", (program) => {
  test("plans the package's route, suggests its relay, and saves a site that the package plans again", async () => {
    const { json } = run(
      program,
      `plan ridge.asc --crs ${CRS} --waypoints targets.csv --rover rover.json --soft wash.geojson --friction sand.tif ` +
        `--time-budget-s 10:00 --skip Bottle --base start ${RADIO_FLAGS} --dark-cost-factor 2 -o ${program}.cairn`,
    );
    expect(route).toMatchObject({ order: [0, 1, 2], budget: { dropped: [{ label: "Too slow" }] } });
    // A command prints no profile.
    const { warnings, profile, ...planned } = route;
    expect(json).toMatchObject(alike(planned));
    expect(json.contact.relay).toEqual(alike(await planner.suggestRelay(route)));

    const other = new Planner({ workers: 1 });
    const site = await other.load(scratch.file(`${program}.cairn`));
    expect(await other.plan(site.mission).finally(() => other.close())).toMatchObject(alike(planned));
  });

  test("writes the package's reach map", async () => {
    const { json } = run(program, "reach package.cairn --by cost --step 50 -o reach.tif -o reach.geojson");
    const options = { by: "cost", step: 50, geotiff: true, geojson: true };
    const { geotiff, geojson, warnings, contours, ...reach } = await planner.reach(mission, options);
    expect(json).toMatchObject(alike(reach));
    expect(readFileSync(scratch.file("reach.tif")).equals(geotiff)).toBe(true);
    expect(JSON.parse(readFileSync(scratch.file("reach.geojson")))).toEqual(alike(JSON.parse(Buffer.from(geojson))));
  });

  test("writes the package's sight map", async () => {
    const { json } = run(program, `sight ridge.asc --crs ${CRS} --from 518010.5,4253050.5 ${RADIO_FLAGS} -o sight.tif`);
    const { geotiff, warnings, ...sight } = await planner.sight(RADIO, { geotiff: true });
    expect(json).toMatchObject(sight);
    expect(readFileSync(scratch.file("sight.tif")).equals(geotiff)).toBe(true);
  });

  test("follows NMEA as the package does", async () => {
    const part = log.slice(0, -60).join("");
    const { json } = run(program, "follow package.cairn", part);
    const follower = planner.follow(route);
    const headways = await Promise.all((await planner.readNmea(part)).fixes.map(follower.add));
    expect(json).toMatchObject({ fixes: log.length - 60, headway: alike(headways.at(-1)) });
    expect(json.headway).toMatchObject({ reached: [1], next: 2 });
  });

  test("says when the receiver falls silent, and then goes on", async () => {
    const { stdout } = await cairnAsync(program, ["follow", scratch.file("package.cairn")], (child) => {
      child.stdin.write(log.slice(0, 3).join(""));
      let printed = "";
      child.stdout.on("data", (text) => {
        printed += text;
        if (/UTC.*\nSTALE/.test(printed) && child.stdin.writable) child.stdin.end(log.slice(3, 6).join(""));
      });
    });
    expect(stdout).toMatch(/UTC.*\nSTALE: no fix has come for 3 s\.\n(.* UTC .*\n){4}/);
  });

  test("compares a log as the package does, and keeps it in a site file", async () => {
    const { json } = run(program, `compare package.cairn --track log.nmea -o ${program}-driven.cairn`);
    const { waypoints } = await planner.readRoute(log.join(""));
    const { points, warnings, ...comparison } = await planner.compare({ name: "log.nmea", points: waypoints }, route);
    expect(json).toMatchObject(alike(comparison));
    expect(run("native", `compare ${program}-driven.cairn`).json).toMatchObject(alike(comparison));
  });
});

test("the flags that follow gives plan the rest of the run", () => {
  const { json } = run("native", "follow package.cairn", log.slice(0, -60).join(""));
  const flags = Array.from(json.replan.matchAll(/"([^"]*)"|\S+/g), ([word, quoted]) => quoted ?? word);
  const rest = cairn("native", ["plan", scratch.file("package.cairn"), ...flags, "--json"]).json;
  expect(rest.order).toEqual([0, 2]);
  expect(rest.length_m).toBeCloseTo(json.headway.length_left_m, -1);
  expect(rest.budget.time_s).toBeCloseTo(600 - json.headway.elapsed_s, -0.5);
});

test("a soft zone that is given again takes its new factors, but never lifts a no-go zone", async () => {
  write("firmer.geojson", await planner.exportZones([], [{ ...mission.soft_zones[0], cost_factor: 1.25 }]));
  const { json: firmer } = run("native", "plan package.cairn --soft firmer.geojson");
  expect(firmer.soft_zones).toMatchObject([{ cost_factor: 1.25 }]);
  write("pit.geojson", await planner.exportZones([{ polygon: box(100, 90, 105, 95) }]));
  const { json } = run("native", "plan package.cairn --avoid pit.geojson --soft pit.geojson");
  expect(json.zones).toHaveLength(1);
  expect(json.warnings.join()).toMatch(/also a no-go zone/);
});

test("what a site file holds can be switched off", () => {
  const { json } = run("native", "plan package.cairn --base none --friction none --time-budget-s none");
  expect([json.order, json.contact, json.budget]).toEqual([[0, 1, 2, 3], undefined, undefined]);
  expect(json.soft_m).toBeLessThan(route.soft_m);
});

test.for([
  ["plan package.cairn --skip Postt", 2, /Postt/],
  ["plan package.cairn --time-budget-s soon", 2, /soon/],
  ["plan package.cairn --time-budget-s 5", 1, /within 0:05/],
  ["plan package.cairn --friction targets.csv", 2, /GeoTIFF/],
  ["plan package.cairn --soft absent.geojson", 2, /absent/],
  [`plan ridge.asc --crs ${CRS} --waypoints targets.csv --relay 518020,4253090`, 2, /--base/],
  ["plan package.cairn --soft wash.geojson -o wash.geojson", 2, /would overwrite/],
  ["reach package.cairn --friction sand.tif -o sand.tif", 2, /would overwrite/],
  ["reach package.cairn -o reach.png", 2, /\.tif/],
  [`sight ridge.asc --crs ${CRS}`, 2, /--from is required/],
  ["sight package.cairn --frequency-mhz 2.4", 2, /2\.4/],
  ["follow package.cairn --nmea targets.csv", 2, /No fix came/],
  ["follow ridge.asc --crs local --waypoints targets.csv --nmea log.nmea", 2, /no coordinate system/],
  ["compare package.cairn", 2, /--track is required/],
  ["compare package.cairn --track targets.csv -o targets.csv", 2, /would overwrite/],
])("%s is refused", ([line, status, message]) => {
  expect(run("native", line)).toMatchObject({ status, json: { error: { message: expect.stringMatching(message) } } });
});
