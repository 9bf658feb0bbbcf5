// A field run through the package: soft ground, time, reach, radio, searches, following, and the review afterwards.
import { once } from "node:events";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { Planner } from "../../dist/lib/cairn.js";
import { at, box, CRS, drive, ridgeGrid, stripedTiff } from "../support/field.ts";
import { fixture } from "../support/files.ts";
import { gga, ggaWithoutFix, gst } from "../support/nmea.ts";
import { serve, terrariumTile } from "../support/server.ts";
import { boxOf, serveUsgs } from "../support/usgs.ts";

const planner = new Planner({ workers: 1 });
let site;
/** The western quarter of the site is firm, and the next has a friction of 4. */
let sand;
beforeAll(async () => {
  site = await planner.load(ridgeGrid(), { crs: CRS });
  sand = { name: "sand.tif", data: stripedTiff([1, 4, 1, 1], site.outline[0], site.outline[2]) };
});
afterAll(() => planner.close());

function ownPlanner() {
  const own = new Planner({ workers: 1 });
  onTestFinished(() => own.close());
  return own;
}

const viewOf = (width_px, height_px) => ({
  south_west: site.outline[0],
  north_east: site.outline[2],
  width_px,
  height_px,
});
const text = (bytes) => Buffer.from(bytes).toString();
const about = (value, slack) => expect.toSatisfy((actual) => Math.abs(actual - value) <= slack, `${value} ± ${slack}`);

/** 40 m east, on the level. */
const EASTWARD = [at(10.5, 50.5), at(50.5, 50.5)];
const rover = { speed_m_s: 1 };
const RADIO = { base: { ...at(10.5, 50.5), mast_m: 2 } };
const OVER_THE_RIDGE = [at(10.5, 50.5), at(70.5, 50.5), at(140.5, 50.5)];

describe("Soft ground", () => {
  const wash = (factors, south = 0, north = 100) => [{ name: "Wash", polygon: box(20, south, 30, north), ...factors }];

  test("is dearer or slower to cross, and is gone round where that is cheaper", async () => {
    const plan = (soft_zones) => planner.plan({ waypoints: EASTWARD, rover, soft_zones });
    const firm = await plan([]);
    expect(await plan(wash({ cost_factor: 3 }))).toMatchObject({
      soft_m: about(10, 1),
      cost: about(firm.cost + 20, 2),
      time_s: about(40, 0.1),
    });
    expect((await plan(wash({ speed_factor: 0.25 }))).time_s).toEqual(about(70, 3));
    expect((await plan(wash({ cost_factor: 3 }, 45, 55))).soft_m).toBe(0);
  });

  test("keeps its factors in a file of zones, and is never a fence", async () => {
    const route = await planner.plan({ waypoints: EASTWARD, soft_zones: wash({ cost_factor: 2, speed_factor: 0.5 }) });
    const { zones } = await planner.readZones(await planner.exportZones([], route.soft_zones));
    expect(zones).toMatchObject([{ name: "Wash", cost_factor: 2, speed_factor: 0.5 }]);
    expect(JSON.parse(text(await planner.exportRoute(route, "plan"))).geoFence.polygons).toEqual([]);
  });

  test("a rover inside a no-go zone is led out by the nearest side, and told which zone", async () => {
    const zones = [{ name: "Pit", polygon: box(20, 20, 40, 55) }];
    const route = await planner.plan({ waypoints: EASTWARD, zones, from: at(30, 52) });
    expect(route.escape).toEqual({ zones: [0], length_m: about(4.5, 1.5) });
    expect(route.warnings.join()).toContain("Pit");
  });

  test("friction in another system outlasts the worker, is saved, and can be dropped", async () => {
    const own = ownPlanner();
    const { friction } = await own.load(ridgeGrid(), { crs: CRS, friction: sand });
    expect(friction).toMatchObject({ name: "sand.tif", max_factor: 4, covered_share: about(1, 0.01) });
    expect([...(await own.drawFriction(viewOf(4, 1)))]).toEqual([0, 65, 0, 0]);
    const mission = { waypoints: EASTWARD, rover: { ...rover, friction_slowdown: 1 } };
    const route = await own.plan(mission);
    expect(route).toMatchObject({ soft_m: about(10.5, 1), time_s: about(29.5 + 4 * 10.5, 3) });
    own.close();
    expect(await own.plan(mission)).toEqual(route);

    const [saved] = await own.exportFiles({ name: "site.cairn", mission });
    expect((await own.load(saved)).friction).toEqual(friction);
    expect(await own.plan(mission)).toEqual(route);
    expect((await own.load(saved, { friction: null })).friction).toBeNull();
    own.close();
    expect((await own.plan(mission)).soft_m).toBe(0);
  });

  test("friction goes with tiles and with surveys, and no survey is blamed for a bad file of it", async () => {
    const own = ownPlanner();
    const [server, usgs] = [await serve(terrariumTile), await serveUsgs([{ name: "Mesa_2018" }], ["Mesa_2020"])];
    onTestFinished(() => void [server.close(), usgs.close()]);
    const friction = { name: "all.tif", data: stripedTiff([2], { lat: 38, lon: -111 }, { lat: 39, lon: -110 }) };
    const [bounds, { catalogue }] = [boxOf(0.1, 0.1, 0.9, 0.9), usgs];
    const source = { url: `${server.origin}/{z}/{x}/{y}.png` };
    expect((await own.loadTiles(bounds, { source, friction })).friction.max_factor).toBe(2);
    const loaded = await own.loadSurveys(bounds, { catalogue, friction: [friction] });
    expect(loaded.friction.max_factor).toBe(2);

    const bad = own.loadSurveys(bounds, { catalogue, friction: fixture("same-ground/esri.asc") });
    await expect(bad).rejects.toMatchObject({ code: "unsupported_file", settings: ["friction"] });
    expect(usgs.requests.filter(({ path }) => path.endsWith(".tif"))).toEqual([]);
    expect(own.site).toBe(loaded);
  });
});

describe("Time", () => {
  test("counts waits, stops, turns and slopes", async () => {
    const waypoints = [EASTWARD[0], { ...EASTWARD[1], wait_s: 30 }, at(50.5, 70.5)];
    const timeFor = async (more) => (await planner.plan({ waypoints, rover: { ...rover, ...more } })).time_s;
    expect(await timeFor({})).toEqual(about(40 + 30 + 20, 0.2));
    expect(await timeFor({ wait_s: 7 })).toEqual(about(97, 0.2));
    expect(await timeFor({ stop_s: 2 })).toEqual(about(94, 0.2));
    // Each target that it leaves is allowed a half turn. At the start, it turns from the way that it faces.
    expect(await timeFor({ turn_rate_deg_s: 10 })).toEqual(about(90 + 18, 0.2));
    const facingNorth = { waypoints: EASTWARD, heading_deg: 0, rover: { ...rover, turn_rate_deg_s: 10 } };
    expect((await planner.plan(facingNorth)).time_s).toEqual(about(40 + 9, 0.2));

    const climb = (more) => planner.plan({ waypoints: [at(70, 50), at(100, 50)], rover: { ...rover, ...more } });
    const { time_s } = await climb({});
    expect((await climb({ climb_speed_factor: 0.2 })).time_s).toBeGreaterThan(1.1 * time_s);
    expect((await climb({ descent_speed_factor: 0.2 })).time_s).toEqual(about(time_s, 0.1));
  });

  test("a budget takes the most value that fits, and names the rest", async () => {
    const waypoints = [
      at(30.5, 50.5),
      { ...at(30.5, 40.5), label: "Near" },
      { ...at(30.5, 30.5), label: "Next" },
      { ...at(30.5, 90.5), label: "Prize", value: 5 },
    ];
    const within = (time_budget_s, more) => planner.plan({ waypoints, rover, time_budget_s, ...more });
    expect(await within(30)).toMatchObject({
      order: [0, 1, 2],
      budget: { value: 2, dropped: [{ waypoint: 3, label: "Prize", value: 5 }] },
    });
    expect(await within(45)).toMatchObject({ order: [0, 3], order_method: "exact", budget: { value: 5 } });
    expect((await within(65)).order).toEqual([0, 1, 3]);
    expect(await within(65, { from: waypoints[0], time_used_s: 20 })).toMatchObject({
      budget: { time_s: 45, value: 5 },
    });
  });
});

test("reach agrees with planning to each target, and knows where the rover cannot go", async () => {
  const targets = [at(60.5, 80.5), at(140.5, 20.5)];
  const mission = {
    waypoints: [EASTWARD[0], ...targets, at(30.5, 10.5)],
    rover: { ...rover, climb_speed_factor: 0.5 },
    zones: [{ polygon: box(15, 0, 45, 25), holes: [box(25, 5, 35, 15)] }],
    soft_zones: [{ polygon: box(50, 0, 56, 100), speed_factor: 0.5 }],
  };
  const reach = await planner.reach(mission, { step: 30, geotiff: true, geojson: true });
  for (const [index, target] of targets.entries()) {
    const { cost, time_s } = await planner.plan({ ...mission, waypoints: [EASTWARD[0], target] });
    expect(reach.waypoints[index + 1]).toEqual({
      cost: about(cost, 1e-4 * cost),
      time_s: about(time_s, 0.05 * time_s),
    });
  }
  expect(reach.waypoints[3]).toBeNull();
  expect(reach.contours.slice(0, 3).map(({ level }) => level)).toEqual([30, 60, 90]);
  const firstContour = await planner.locate(reach.contours[0].lines.flat());
  for (const [east, north] of firstContour.filter(([, north]) => north > 30))
    expect(Math.hypot(east - 10.5, north - 50.5)).toEqual(about(29, 2));
  expect(JSON.parse(text(reach.geojson)).features).toHaveLength(reach.contours.length);
  const raster = await ownPlanner().load({ name: "reach.tif", data: reach.geotiff });
  expect(raster).toMatchObject({ crs: CRS, cells: site.cells });
});

describe("Radio", () => {
  test("ends at the ridge, and the relay that is suggested brings it back", async () => {
    const { in_sight_share, picture, note } = await planner.sight(RADIO, { view: viewOf(8, 1) });
    expect(in_sight_share).toEqual(about(108 / 160, 0.03));
    expect(Array.from(picture, (loss_db) => loss_db > 6)).toEqual([0, 0, 0, 0, 0, 1, 1, 1].map(Boolean));
    expect(note).not.toBe("");

    const route = await planner.plan({ waypoints: OVER_THE_RIDGE, radio: RADIO });
    expect(route.contact).toMatchObject({ dark_m: about(33, 4), dark_waypoints: [2] });
    expect(route.profile.loss_db).toHaveLength(route.profile.distance_m.length);
    const { covered_m, ...relay } = await planner.suggestRelay(route, { mast_m: 2 });
    expect([covered_m, relay.mast_m]).toEqual([about(route.contact.dark_m, 1), 2]);
    const relayed = await planner.check(route.points, { radio: { ...RADIO, relays: [relay] } });
    expect(relayed.contact).toMatchObject({ dark_m: 0, dark: [] });
    expect(await planner.suggestRelay(relayed)).toBeUndefined();
  });

  test("a cost on being out of contact keeps the route on the crest", async () => {
    const waypoints = [at(116.5, 5.5), at(116.5, 95.5)];
    const darkFor = async (cost_factor) =>
      (await planner.plan({ waypoints, radio: { ...RADIO, cost_factor } })).contact.dark_m;
    expect(await darkFor(1)).toEqual(about(90, 1));
    expect(await darkFor(20)).toBeLessThan(30);
  });
});

describe("A search", () => {
  const waypoints = [EASTWARD[0], { ...at(40.5, 50.5), search_radius_m: 15 }];

  test("covers open ground from its centre outward, and its radius is no arrival radius", async () => {
    const route = await planner.plan({ waypoints, rover: { ...rover, sensor_range_m: 2 } });
    const { search, point, acceptance_radius_m } = route.stops[1];
    expect(search).toMatchObject({ radius_m: 15, end_point: route.points.length - 1 });
    expect(search.covered_share).toBeGreaterThanOrEqual(0.98);
    expect(search.length_m * 2 * 2).toBeLessThan(1.35 * Math.PI * 15 ** 2);
    expect(route.time_s).toEqual(about(30 + search.time_s, 0.1));
    expect(acceptance_radius_m).toBeLessThan(3);
    expect(await planner.locate([route.points[point]])).toEqual([[about(40.5, 0.1), about(50.5, 0.1)]]);

    const [read] = (await planner.readWaypoints("lat,lon,search_radius_m\n38.4,-110.8,20")).waypoints;
    expect([read.search_radius_m, read.arrival_radius_m]).toEqual([20, undefined]);
  });

  test("goes round a hazard, and draws what it could not see", async () => {
    const zones = [{ center: at(48.5, 50.5), radius_m: 5 }];
    const route = await planner.plan({ waypoints, zones, rover: { sensor_range_m: 2 } });
    const { covered_share, uncovered } = route.stops[1].search;
    expect(covered_share).toEqual(about(0.85, 0.1));
    const unseen = await planner.locate(uncovered.flat());
    expect(unseen.some(([east, north]) => Math.hypot(east - 48.5, north - 50.5) < 7)).toBe(true);
    expect((await planner.check(route.points, { zones })).violations).toEqual([]);
  });
});

describe("On the way, and afterwards", () => {
  const mission = { waypoints: [...EASTWARD, at(50.5, 70.5), at(20.5, 70.5)], rover };
  let route;
  beforeAll(async () => {
    route = await planner.plan(mission);
  });

  test("a follower needs no site, outlasts its worker, and leaves out a fix that it refuses", async () => {
    const own = ownPlanner();
    const fixes = drive(route, { north_m: 0.5 });
    const [steady, shaken] = [planner.follow(route), own.follow(route)];
    const headways = await Promise.all(fixes.map((fix) => steady.add(fix)));
    expect(headways[20]).toMatchObject({
      distance_m: about(20, 0.1),
      cross_track_m: about(0.5, 0.05),
      standing: "inside",
      length_left_m: about(70, 0.2),
      next: 1,
    });
    expect(headways.at(-1)).toMatchObject({ reached: expect.arrayContaining([1, 2, 3]), next: null });

    const started = once(process, "worker");
    for (const [index, fix] of fixes.entries()) {
      // It dies with this fix on its way.
      if (index === 50) void (await started)[0].terminate();
      if (index === 30)
        await expect(shaken.add({ ...fix, lat: "north" })).rejects.toMatchObject({ name: "CairnError" });
      if (index === 70) own.close();
      expect(await shaken.add(fix)).toEqual(headways[index]);
    }
    steady.close();
    await expect(steady.add(fixes[0])).rejects.toMatchObject({ name: "AbortError" });
  });

  test("a stray fix that lands on a target does not use that target up", async () => {
    const fixes = drive(route);
    const follower = planner.follow(route);
    const straying = fixes.slice(0, 12).with(10, { ...fixes.at(-1), time_s: fixes[10].time_s });
    const headways = await Promise.all(straying.map(follower.add));
    expect(headways.at(-1)).toMatchObject({ distance_m: about(11, 0.1), reached: [], next: 1 });
  });

  test("a follower holds the distance from the line against the margin there", async () => {
    const gate = [box(28, 0, 32, 48.5), box(28, 52.5, 32, 100)].map((polygon) => ({ polygon }));
    const narrow = await planner.plan({ waypoints: EASTWARD, zones: gate, rover: { position_error_m: 3 } });
    const follower = planner.follow(narrow);
    const headways = await Promise.all(drive(narrow, { north_m: 2 }).map((fix) => follower.add(fix)));
    expect(headways[5]).toMatchObject({ standing: "inside", narrow: { ahead_m: about(10, 3) } });
    expect(headways[20]).toMatchObject({ standing: "outside", narrow: { ahead_m: 0 } });
    expect(headways[35]).toMatchObject({ standing: "inside", narrow: null });
    expect((await follower.add({ ...drive(narrow)[38], accuracy_m: 20 })).standing).toBe("doubtful");
  });

  test("NMEA gives its fixes, and says when the receiver has lost them", async () => {
    const fix = { lat: -38.4, lon: 110.8, time_s: 3600.5 };
    expect(await planner.readNmea(gga(fix) + gst(fix.time_s, 2) + ggaWithoutFix(3601.5))).toEqual({
      fixes: [{ lat: about(-38.4, 1e-8), lon: about(110.8, 1e-8), time_s: 3600.5, accuracy_m: about(4.9, 0.01) }],
      has_lost_fix: true,
    });
    expect(await planner.readNmea("")).toEqual({ fixes: [], has_lost_fix: false });
  });

  test("a slow rover's log gives its real arrivals, and the settings for next time", async () => {
    const log = drive(route, { speed_m_s: 0.5, north_m: 1, start_s: 43_200 }).map(gga);
    const { waypoints: points } = await planner.readRoute(log.join(""));
    const comparison = await planner.compare(points, route);
    expect(comparison).toMatchObject({
      time_s: about(180, 1),
      planned_time_s: route.time_s,
      max_cross_track_m: about(1, 0.05),
      outside_margin_m: 0,
      arrivals: [40, 60, 90].map((planned_s) => ({
        reached: true,
        planned_s: about(planned_s, 0.2),
        time_s: about(2 * planned_s, 6),
      })),
      violations: [],
      suggested: { position_error_m: about(1.2, 0.3), speed_m_s: about(0.5, 0.03) },
    });
    expect(await planner.compare({ name: comparison.name, points, mission })).toEqual(comparison);
    expect((await planner.check(points)).logged_time_s).toBe(comparison.time_s);

    const untimed = points.map(({ lat, lon }) => ({ lat, lon }));
    expect(await planner.compare(untimed, route)).toMatchObject({ time_s: null, suggested: { speed_m_s: null } });
  });
});

test("a site file keeps the whole run, and the report shows it", async () => {
  const own = ownPlanner();
  await own.load(ridgeGrid(), { crs: CRS, friction: sand });
  const mission = {
    waypoints: [
      OVER_THE_RIDGE[0],
      { ...OVER_THE_RIDGE[1], search_radius_m: 8, wait_s: 20 },
      { ...OVER_THE_RIDGE[2], value: 4 },
      { ...at(5.5, 95.5), label: "<b>Too far", wait_s: 900 },
    ],
    rover: { ...rover, sensor_range_m: 2, climb_speed_factor: 0.5, turn_rate_deg_s: 45, stop_s: 1 },
    soft_zones: [{ name: "Wash", polygon: box(20, 0, 30, 100), cost_factor: 2, speed_factor: 0.5 }],
    radio: { ...RADIO, relays: [{ ...at(20, 90), mast_m: 1 }], antenna_m: 0.5, frequency_mhz: 900, cost_factor: 2 },
    time_budget_s: 600,
    reach: { by: "cost", step: 50 },
  };
  const route = await own.plan(mission);
  const points = drive(route).map(({ accuracy_m, ...point }) => point);
  const track = { name: "Monday", points, mission };
  const [saved] = await own.exportFiles({ name: "site.cairn", mission, route, track });
  const [reach, comparison] = [await own.reach(mission), await own.compare(track)];

  const reopened = await own.load(saved);
  expect(reopened).toMatchObject({ mission, track });
  expect(await own.plan(reopened.mission)).toEqual(route);
  expect(await own.reach(reopened.mission)).toEqual(reach);
  expect(await own.compare(reopened.track)).toEqual(comparison);

  const [report] = await own.exportFiles({ name: "run.html", mission, route, track });
  for (const shown of ["Wash", "sand.tif", "&lt;b&gt;Too far", "900 MHz", "Monday", /search/i, /reach/i])
    expect(text(report.data)).toMatch(shown);
  expect(text(report.data)).not.toContain("<b>Too far");
});
