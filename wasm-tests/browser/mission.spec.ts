import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { fixture, PLANE_MISSION } from "../support/files.ts";
import { png } from "../support/server.ts";
import { asFile, expect, test } from "./page.ts";

test("waypoints are renamed, reordered and skipped, and each step is undone and redone", async ({ app, page }) => {
  const labels = async () => (await app.route()).stops.map(({ label }) => label);
  await page.getByRole("button", { name: "Edit waypoint 3" }).click();
  await page.getByLabel("Name", { exact: true }).fill('<b>&"');
  await page.getByLabel("Arrival radius (m)").fill("2");
  await page.getByRole("button", { name: "Move up" }).click();
  await expect.poll(labels).toEqual(["Base", '<b>&"', "Sample site"]);
  expect((await app.route()).stops[1].arrival_radius_m).toBe(2);
  await page.getByLabel("Skip").check();
  await expect.poll(async () => (await app.route()).order).toEqual([0, 2]);

  for (let step = 0; step < 4; step++) await page.keyboard.press("Control+z");
  await expect.poll(labels).toEqual(["Base", "Sample site", "Mesa top"]);
  await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
  await page.getByRole("button", { name: "Redo" }).click();
  await expect.poll(labels).toEqual(["Base", "Sample site", '<b>&"']);

  // A whole drag is one step.
  const before = await app.mission();
  const pin = await app.centreOf(app.pins.first());
  await app.drag(pin, { x: pin.x - 60, y: pin.y - 20 });
  expect(await app.mission()).not.toEqual(before);
  await page.getByRole("button", { name: "Undo" }).click();
  expect(await app.mission()).toEqual(before);
});

test("a replan leaves from the rover, and still returns to the start", async ({ app, page }) => {
  await page.getByLabel("Finish").selectOption("start");
  await app.route();
  await page.getByText("Replan from the rover's position").click();
  await page.getByLabel("Where it is now").fill("N38 23.412 W110 48.18");
  await page.getByLabel("Last target reached").selectOption("2: Sample site");
  await page.getByRole("button", { name: "Replan" }).click();
  await expect(app.legs).toHaveText([/R → 3/, /3 → 1/]);
  expect((await app.route()).points[0]).toMatchObject({
    lat: expect.closeTo(38.3902, 5),
    lon: expect.closeTo(-110.803, 5),
  });
});

test("a shapefile that is picked with its sidecars is one zone", async ({ app, page }) => {
  await app.pick(["cpg", "dbf", "prj", "shp", "shx"].map((extension) => fixture(`zones/pit.${extension}`)));
  await expect(page.locator(".zones li")).toHaveCount(1);
  await expect(page.getByLabel("Name of zone 1")).toHaveValue("Cañon");
  expect((await app.mission()).zones[0].polygon[0].lat).toBeCloseTo(38.4064, 4);
});

test("a zone around a target shows the reachable ground and what cuts it off, and a circle can be drawn", async ({
  app,
  page,
}) => {
  const ring = (half) =>
    [
      [-1, -1],
      [1, -1],
      [1, 1],
      [-1, 1],
    ].map(([east, north]) => [-110.80225 + east * half, 38.39128 + north * half]);
  await app.pick(
    asFile("moat.geojson", JSON.stringify({ type: "Polygon", coordinates: [ring(0.00012), ring(0.00008)] })),
  );
  await expect(app.alert).toHaveText(/no-go zones close every way/);
  await expect(page.getByLabel("What blocks the edge").getByRole("listitem").first()).toHaveText(/No-go zone\s*\d+%/);
  await expect(page.getByAltText("Where the rover can get to")).toBeVisible();
  await page.getByRole("button", { name: "Remove zone 1" }).click();
  const before = await app.route();
  await expect(page.getByAltText("Where the rover can get to")).toHaveCount(0);

  const { x, y } = await app.pointOnRoute(0.1);
  await page.getByRole("button", { name: "Circle" }).click();
  await page.mouse.click(x, y);
  await page.mouse.click(x + 30, y);
  await expect.poll(async () => (await app.route()).cost).toBeGreaterThan(before.cost);
  await expect(app.pins).toHaveCount(3);
});

test("zones are added all or none, and stay when terrain under them is opened", async ({ app, page }) => {
  const fence = asFile(
    "fence.geojson",
    JSON.stringify({
      type: "LineString",
      coordinates: [
        [-110.8, 38.40639],
        [-110.78, 38.40639],
      ],
    }),
  );
  await app.pick([asFile("zone-1.geojson", "{"), fence]);
  await expect(app.alert).toHaveText(/No zones were added\. zone-1\.geojson/);
  await app.pick(fence);
  await expect(page.getByText(/is off the terrain and blocks nothing/)).toBeVisible();
  await app.drop(fixture("same-ground/plain.tif"));
  await app.expectSite("plain.tif");
  await app.paste(PLANE_MISSION);
  await expect(app.alert).toHaveText(/no-go zones close every way/);
});

test("a dropped route is checked, and its violations are on the map", async ({ app, page }) => {
  const own = await app.download(() => page.getByLabel("Export").selectOption("route.gpx"));
  await app.drop(own);
  await expect(page.getByText(/Passed: no violations/)).toBeVisible();
  const straight = {
    type: "LineString",
    coordinates: [
      [-110.8013, 38.38945],
      [-110.80499, 38.39089],
    ],
  };
  await app.pick(asFile("straight.geojson", JSON.stringify(straight)));
  await expect(page.getByText(/Failed: \d+ violations/)).toBeVisible();
  const listed = page.getByLabel("Violations").getByRole("button");
  await expect(page.locator(".map .violation")).toHaveCount(await listed.count());
  await expect(listed.filter({ hasText: /Too steep to climb: \d+\.\d°/ }).first()).toBeVisible();
  await page.getByRole("button", { name: "Close the check" }).click();
  await expect(page.locator(".map .violation")).toHaveCount(0);
  await expect(page.locator(".map .spot")).toHaveCount(4);
});

test("the two models are compared on the map", async ({ app, page }) => {
  await page.getByText("Route model: surface").click();
  await page.getByLabel("Compare with the other model").check();
  const rows = page.getByRole("table", { name: "The two models" }).locator("tbody tr");
  await expect(rows.locator("td:last-child")).toHaveText(["0", /^[1-9]/]);
  await expect(page.locator(".rival-line")).toBeVisible();
  await page.getByRole("combobox", { name: "Model" }).selectOption("points");
  await expect(rows).toHaveText([/Points/, /Surface/]);
  expect((await app.route()).max_side_tilt_deg).toBeGreaterThan(25);
});

test("the 3D view draws the site, recolours its points, and drives the route", async ({ app, page }) => {
  await page.getByRole("button", { name: "3D" }).click();
  const scene = page.getByRole("application", { name: "3D view" });
  const picture = async () => {
    await expect(scene).toHaveAttribute("aria-busy", "false");
    return (await scene.screenshot({ mask: [page.locator(".card")] })).toString("base64");
  };
  const first = await picture();
  await page.getByRole("combobox", { name: "Points" }).selectOption("class");
  await expect.poll(picture).not.toBe(first);

  await page.getByRole("button", { name: "Drive" }).click();
  await expect(page.locator(".gauges")).toHaveText(/Along\s*[1-9]/);
  await page.getByRole("button", { name: "Pause" }).click();
  const { worst } = await app.route();
  await page.getByText("Worst spots").click();
  await page.getByRole("button", { name: /Worst side tilt/ }).click();
  await expect(page.locator(".gauges")).toContainText(`Side tilt${worst[0].value_deg.toFixed(1)}°`);
});

test("the report needs no other file, shows imagery where it can, and keeps names as text", async ({
  app,
  context,
  page,
  outside,
}) => {
  await app.drop(fixture("same-ground/plain.tif"));
  await app.expectSite("plain.tif");
  await app.paste(`${PLANE_MISSION} <img src=x onerror=alert(1)>`);
  await app.route();
  const path = await app.download(() => page.getByLabel("Export").selectOption("report.html"));
  expect(readFileSync(path, "utf8")).not.toMatch(/<(link|script)[^>]*(href|src)=/);
  await page.goto(pathToFileURL(path).href);
  await expect(page.getByRole("rowheader").first()).toHaveText(/Post <img src=x onerror=alert\(1\)>/);
  await expect(page.locator("#map image")).toHaveCount(1);
  await expect.poll(() => outside.at(-1)).toMatch(/World_Imagery\/MapServer\/tile\/19\/201\d{3}\/100\d{3}$/);

  await context.route(/arcgisonline/, (route) =>
    route.fulfill({ contentType: "image/png", body: png(() => [10, 120, 60]) }),
  );
  await page.reload();
  await expect(page.getByText(/Imagery © Esri/)).toBeVisible();
  const [tile, route] = await Promise.all(["#tiles", ".route"].map((part) => page.locator(part).boundingBox()));
  expect(tile.x < route.x && route.x < tile.x + tile.width).toBe(true);
});
