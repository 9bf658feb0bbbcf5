import { readFileSync } from "node:fs";
import { Planner } from "../../dist/lib/cairn.js";
import { cairn, fixture, PLANE_MISSION, scratchFolder } from "../support/files.ts";
import { CORS, folder, png, serve } from "../support/server.ts";
import { expect, SITE, test } from "./page.ts";

test.use({ serviceWorkers: "allow" });

const SHEET = `Base 38.38945, -110.8013
N38 23.477 W110 48.135 Post 1
38°23'27.2"N 110°48'18.0"W Post 2
38.3897 N, 110.8045 W
12S 517204 4249129 Mallet
38° 23.370' N, 110° 48.150' W
38 23 27.9 N 110 48 4.0 W Bottle
38.39055, -110.80120`;

function* permutations(items) {
  if (items.length === 0) yield [];
  for (const [index, first] of items.entries())
    for (const rest of permutations(items.toSpliced(index, 1))) yield [first, ...rest];
}

/** Plans each leg alone, then tries all 5,040 orders. */
async function cheapestOrder(survey, waypoints) {
  const planner = new Planner();
  await planner.load(survey);
  const costs = waypoints.map(() => []);
  for (const [from, start] of waypoints.entries()) {
    for (const [to, end] of waypoints.entries())
      costs[from][to] = to === 0 ? 0 : (await planner.plan({ waypoints: [start, end] })).cost;
  }
  planner.close();
  const orders = [...permutations([1, 2, 3, 4, 5, 6, 7])].map((targets) => [0, ...targets]);
  const costOf = (order) => order.slice(1).reduce((sum, to, leg) => sum + costs[order[leg]][to], 0);
  return orders
    .map((order) => ({ order, cost: costOf(order) }))
    .reduce((best, each) => (each.cost < best.cost ? each : best));
}

async function openAndStore(page, view, respond = folder(SITE, "/team/")) {
  const server = await serve(respond);
  await page.goto(`${server.origin}/team/`);
  await view.route();
  await expect(page.getByText("This page opens with no network.")).toBeVisible();
  return server;
}

test("a whole mission, from a sheet of paper to a checked file, with no server", async ({ page, view }) => {
  const scratch = scratchFolder();
  const [survey] = cairn("native", ["example", "-o", scratch.path, "--json"]).json.files;
  (await openAndStore(page, view)).close();
  await page.reload();
  await view.route();

  await view.pick({ name: "survey.laz", mimeType: "application/octet-stream", buffer: readFileSync(survey) });
  await view.expectSite("survey.laz");
  await view.paste(SHEET);
  await page.getByLabel("Order").selectOption("best");
  await expect(page.getByText("No other order is cheaper.")).toBeVisible();
  const best = await view.route();
  // A target may have moved to where there is room to turn.
  const stops = best.order.map((_, index) => best.points[best.stops[best.order.indexOf(index)].point]);
  const bruteForce = await cheapestOrder(survey, stops);
  expect(best.order).toEqual(bruteForce.order);
  expect(best.order).not.toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  expect(best.cost).toBeCloseTo(bruteForce.cost, 6);
  const unzoned = await view.download(() => page.getByRole("button", { name: "Download CSV" }).click());

  await view.drawSquareAround(await view.pointOnRoute(0.04), 14);
  await expect.poll(async () => (await view.route()).zones).toHaveLength(1);
  const plan = await view.download(() => page.getByLabel("Export").selectOption("route.plan"));
  const zones = await view.download(() => page.getByRole("button", { name: "Download", exact: true }).click());
  const check = (route) => cairn("native", ["check", survey, "--route", route, "--avoid", zones, "--json"]);
  expect([check(plan).status, check(plan).json.violations]).toEqual([0, []]);
  expect([check(unzoned).status, check(unzoned).json.violations[0].kind]).toEqual([1, "zone"]);

  // The 3D view is fetched only when it is opened, so it too must have been stored.
  await page.getByRole("button", { name: "3D" }).click();
  await expect(page.getByRole("button", { name: "Drive" })).toBeVisible();
  scratch.remove();
});

test("imagery that was kept shows with no server, and Esri's is never kept", async ({ page, view }) => {
  const tile = png(() => [10, 120, 60]);
  const tiles = await serve(() => tile, CORS);
  const server = await openAndStore(page, view);
  await view.drop(fixture("same-ground/plain.tif"));
  await view.expectSite("plain.tif");
  await view.paste(PLANE_MISSION);
  await page.getByLabel("Imagery to keep").selectOption("own");
  const keep = async (address) => {
    await page.getByLabel("Tile address").last().fill(address);
    await page.getByRole("button", { name: "Keep this site offline" }).click();
  };
  await keep("https://server.arcgisonline.com/tile/{z}/{y}/{x}");
  await expect(view.alert).toHaveText(/Esri's licence does not allow it/);
  await keep(`${tiles.origin}/{z}/{x}/{y}.png`);
  await expect(page.getByText(/Kept \d+ tiles of imagery, to zoom 18/)).toBeVisible();
  await view.expectSaved();

  server.close();
  tiles.close();
  await page.reload();
  await view.expectSite("plain.tif");
  await expect(page.locator("img.leaflet-tile-loaded").first()).toHaveJSProperty("naturalWidth", 256);
});

test("a new release waits until it is whole and the user asks for it", async ({ page, view }) => {
  const site = folder(SITE, "/team/");
  let release = "first";
  const server = await openAndStore(page, view, async (path) => {
    const body = await site(path);
    if (path.endsWith("service-worker.js")) return String(body).replaceAll("cairn-page", `cairn-page ${release}`);
    return release === "broken" && path.endsWith("route.wasm") ? "cut short" : body;
  });
  const update = (next) => {
    release = next;
    return page.evaluate(async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      return new Promise((resolve) => installing.addEventListener("statechange", () => resolve(installing.state)));
    });
  };
  const offer = page.getByRole("button", { name: /A new version is ready/ });
  expect(await update("broken")).toBe("redundant");
  await expect(offer).toBeHidden();
  expect(await update("second")).toBe("installed");
  await Promise.all([page.waitForEvent("load"), offer.click()]);
  await view.route();
  await expect(offer).toBeHidden();
  server.close();
});
