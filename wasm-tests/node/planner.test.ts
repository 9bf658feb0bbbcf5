import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { CairnError, ERROR_CODES, Planner } from "../../dist/lib/cairn.js";
import { fixture, PLANE_MISSION, ROOT } from "../support/files.ts";
import { folder, serve } from "../support/server.ts";
import { levelLas, rollingGrid } from "../support/terrain.ts";

const PLANE = fixture("same-ground/plain.tif");
const planner = new Planner({ workers: 3 });
let example;
beforeAll(async () => {
  example = await planner.example();
});
afterAll(() => planner.close());

/** Options that abort the call once `stage` is partly done, and the stages heard after that. */
function abortDuring(stage) {
  const controller = new AbortController();
  const later = [];
  const onProgress = (progress) => {
    if (controller.signal.aborted) later.push(progress.stage);
    else if (progress.stage === stage && progress.fraction < 0.9) controller.abort();
  };
  return { options: { signal: controller.signal, onProgress }, later };
}

async function planePlan() {
  return planner.plan(await planner.readWaypoints(PLANE_MISSION));
}

test("one worker and three give the same raster", async () => {
  const [one, three] = await Promise.all(
    [1, 3].map(async (workers) => {
      const own = new Planner({ workers });
      const site = await own.load(example.terrain);
      const view = { south_west: site.outline[0], north_east: site.outline[2], width_px: 880, height_px: 600 };
      const result = { site, picture: await own.draw(view), route: await own.plan({ waypoints: example.waypoints }) };
      own.close();
      return result;
    }),
  );
  expect(one.site.points.total).toBeGreaterThan(200_000);
  expect(three.site).toEqual(one.site);
  expect(three.route).toEqual(one.route);
  expect(Buffer.compare(three.picture, one.picture)).toBe(0);
  expect(new Set(one.picture).size).toBeGreaterThan(200);
});

/** How much of the ground each picture of a level survey shows. */
async function sharesShown(workers) {
  // Each look at the clock finds far more time gone than all before, so a picture is always due.
  let nowMs = 1000;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (nowMs *= 25));
  const own = new Planner({ workers });
  const shares = [];
  const onPreview = ({ width_px, height_px, pixels }) => {
    expect([width_px, height_px, pixels.length]).toEqual([401, 401, 3 * 401 * 401]);
    shares.push(pixels.filter((shade, at) => at % 3 === 0 && shade === 180).length / 400 ** 2);
  };
  await own.load({ name: "big.las", data: levelLas(400) }, { onPreview }).finally(() => clock.mockRestore());
  own.close();
  return shares;
}

test("a survey is shown as it arrives", async () => {
  // One worker merges a part only after the picture of the one before.
  const shares = await sharesShown(1);
  expect(shares[0]).toBeGreaterThan(0);
  expect(shares[0]).toBeLessThan(0.5);
  expect(shares).toEqual([...new Set(shares)].sort((a, b) => a - b));
  expect(shares.at(-1)).toBeGreaterThan(0.95);

  // Of several, the others may merge while a picture is made. But the first has at most a part from each.
  const [first] = await sharesShown(2);
  expect(first).toBeGreaterThan(0);
  expect(first).toBeLessThan(0.5);
});

test("a cancel in mid-decode stops the load and keeps the old site", async () => {
  const before = await planner.load(PLANE);
  const { options, later } = abortDuring("Reading points");
  await expect(planner.load({ name: "big.las", data: levelLas(400) }, options)).rejects.toMatchObject({
    name: "AbortError",
  });
  expect(later).not.toContain("Building the ground");
  expect(planner.site).toBe(before);
  expect((await planePlan()).legs).toHaveLength(1);
});

test("a cancel in mid-search stops the plan, and the next one is right", async () => {
  await planner.load({ name: "hills.asc", data: rollingGrid() });
  const mission = {
    waypoints: [
      { x: 5, y: 5 },
      { x: 1190, y: 1190 },
    ],
  };
  const whole = await planner.plan(mission);
  // Another rover makes the planner forget that route.
  await planner.ground({ rover: { speed_m_s: 2 }, most_cells: 1 });
  const { options, later } = abortDuring("Finding the route");
  await expect(planner.plan(mission, options)).rejects.toMatchObject({ name: "AbortError" });
  expect(later).toEqual([]);
  expect(await planner.plan(mission)).toEqual(whole);
});

test("a newer request cancels the older", async () => {
  const loads = await Promise.allSettled([planner.load(example.terrain), planner.load(PLANE)]);
  expect(loads).toMatchObject([{ reason: { name: "AbortError" } }, { value: { name: "plain.tif" } }]);
  const mission = await planner.readWaypoints(PLANE_MISSION);
  const plans = await Promise.allSettled([
    planner.plan(mission),
    planner.plan({ ...mission, rover: { speed_m_s: 2 } }),
  ]);
  expect(plans[0].reason.name).toBe("AbortError");
  expect(plans[1].value.time_s).toBe(plans[1].value.length_m / 2);
});

test("a failure has a code, and changes nothing", async () => {
  await expect(new Planner().plan({ waypoints: [] })).rejects.toMatchObject({ code: "no_site" });
  const site = await planner.load(PLANE);
  const route = await planePlan();
  const [start] = route.points;
  const cutShort = { name: "cut.laz", data: example.terrain.data.slice(0, 300_000) };
  const damaged = { name: "bad.laz", data: example.terrain.data.slice().fill(7, 500_000, 510_000) };
  for (const [call, failure] of [
    [() => planner.load(cutShort), { code: "corrupt_file" }],
    [() => planner.load(damaged), { code: "corrupt_file" }],
    [() => planner.load("absent.laz"), { code: "file_access" }],
    [() => planner.load(PLANE, { cellSize: 2 }), { code: "bad_usage" }],
    [() => planner.plan({ waypoints: [start, { lat: 1, lon: 2 }] }), { code: "off_terrain", waypoint: 1 }],
    [() => planner.plan({ waypoints: [start, { lat: Number.NaN, lon: 2 }] }), { code: "bad_usage" }],
    [() => planner.plan({}), { code: "bad_usage" }],
    [() => planner.plan({ waypoints: [start, start], rover: { widht_m: 1 } }), { code: "bad_setting" }],
    [() => planner.exportRoute(route, "docx"), { code: "bad_usage" }],
  ]) {
    const error = await call().catch((thrown) => thrown);
    expect(error, String(call)).toBeInstanceOf(CairnError);
    expect(error, String(call)).toMatchObject(failure);
  }
  expect(planner.site).toBe(site);
  expect(await planePlan()).toEqual(route);
});

test("terrain comes from paths, folders, Files and addresses", async () => {
  const server = await serve(folder(fixture("same-ground")));
  const inputs = [
    fixture("same-ground/esri.asc"),
    fixture("same-ground/aux-xml.tif"),
    fixture("tiles/terrarium"),
    new File([readFileSync(PLANE)], "plain.tif"),
    `${server.origin}/esri.asc`,
    new URL(`${server.origin}/format-6.laz`),
  ];
  for (const input of inputs) expect((await planner.load(input)).center.lat).toBeCloseTo(38.4064, 3);
  await expect(planner.load(`${server.origin}/absent.laz`)).rejects.toMatchObject({ code: "download_failed" });
  server.close();
});

test("a planner whose worker has gone is refilled", async () => {
  await planner.load(PLANE);
  const route = await planePlan();
  planner.close();
  expect(await planePlan()).toEqual(route);
});

test("sixty loads in a row leak no memory", async () => {
  const own = new Planner({ workers: 1 });
  const sizes = [];
  for (let load = 0; load < 60; load++) {
    await own.load(example.terrain);
    await own.plan({ waypoints: example.waypoints });
    sizes.push(await own.memoryBytes());
  }
  own.close();
  // The second load is the first to hold two sites at once. After it, the heap can be too fragmented for one large block,
  // by the chance of timing, and then grows by one step. A leak of a third of a megabyte a load would take two.
  expect(new Set(sizes.slice(2)).size).toBeLessThanOrEqual(2);
  expect(sizes.at(-1)).toBeLessThan(1.25 * sizes[2]);
});

test("the error codes are the core's", () => {
  const header = readFileSync(join(ROOT, "cpp/cairn/base/error.hpp"), "utf8");
  expect(ERROR_CODES.slice(0, -3)).toEqual(header.match(/(?<=^ +")\w+(?=",$)/gm));
});
