import { setTimeout } from "node:timers/promises";
import { afterAll, afterEach, expect, test } from "vitest";
import { Planner } from "../../dist/lib/cairn.js";
import { serve, terrariumTile } from "../support/server.ts";

/** A dozen tiles at zoom 15. */
const BOUNDS = [38.395, -110.805, 38.418, -110.775];

const planner = new Planner();
let server;
afterEach(() => server.close());
afterAll(() => planner.close());

async function load(respond, source = {}, options = {}) {
  server = await serve(respond);
  return planner.loadTiles(BOUNDS, { source: { url: `${server.origin}/{z}/{x}/{y}.png`, ...source }, ...options });
}

test("tiles come a few at a time, and make one site in true metres", async () => {
  let open = 0;
  let mostOpen = 0;
  const site = await load(async (path) => {
    mostOpen = Math.max(mostOpen, ++open);
    await setTimeout(30);
    open--;
    return terrariumTile(path);
  });
  expect(server.requests.length).toBeGreaterThan(8);
  expect(mostOpen).toBeLessThanOrEqual(6);
  expect(site.known_share).toBe(1);
  expect(site.size_m[0]).toBeCloseTo(2620, -1.5);
  expect(site.cell_m[0]).toBeCloseTo(3.75, 1);
  expect(site.warnings.join()).not.toMatch(/seam/);
});

test("a passing failure is retried, and a lasting one is unknown ground and never 0 m", async () => {
  const [flaky, broken, absent] = ["/15/6298/12592.png", "/15/6299/12593.png", "/15/6300/12591.png"];
  const count = (path) => server.requests.filter((request) => request === path).length;
  const site = await load((path) => {
    if (path === broken || (path === flaky && count(flaky) === 1)) return 503;
    return path === absent ? 404 : terrariumTile(path);
  });
  expect([flaky, broken, absent].map(count)).toEqual([2, 3, 1]);
  expect(site.warnings.filter((warning) => /failed/.test(warning))).toHaveLength(2);
  expect(site.known_share).toBeLessThan(0.9);
  expect(site.height_m[0]).toBeGreaterThan(1389);
});

test("a source that lacks a zoom here is tried at lower ones", async () => {
  const site = await load((path) => (path.startsWith("/13/") ? terrariumTile(path) : 404), { full_cover_zoom: 12 });
  expect(site.cell_m[0]).toBeCloseTo(15, 0);
});

test("with no tile at all, the failure is the server's", async () => {
  await expect(load(() => 404)).rejects.toMatchObject({ code: "download_failed", message: /404/ });
});

test("a download can be cancelled", async () => {
  const controller = new AbortController();
  const stalled = () => new Promise(() => controller.abort());
  await expect(load(stalled, {}, { signal: controller.signal })).rejects.toMatchObject({ name: "AbortError" });
  expect(server.requests.length).toBeLessThanOrEqual(6);
});
