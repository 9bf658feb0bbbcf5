import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { cairn, fixture, HAS_SAMPLES, KNOWN_MISSIONS, PLANE_MISSION, sample } from "../support/files.ts";
import { assertSameRoute } from "../support/same-route.ts";
import { levelLas, rollingGrid } from "../support/terrain.ts";
import { asFile, expect, test } from "./page.ts";

test("opens on the synthetic site with a route, asking nothing of the network", async ({ app, page, outside }) => {
  await expect(page.getByText("Synthetic", { exact: true })).toBeVisible();
  await expect(app.legs).toHaveCount(2);
  await expect(app.legs.first()).toHaveText(/1 → 2\s*\d+ m\s*[\d.]+ m\s*[\d.]+°\s*[\d.]+°\s*[\d.]+ m\s*\d+:\d\d/);
  await expect(page.locator(".route-line")).toBeVisible();
  await expect(page.locator(".terrain .leaflet-tile-loaded").first()).toBeVisible();
  expect(outside).toEqual([]);
});

for (const [path, mission] of Object.entries(KNOWN_MISSIONS)) {
  test(`gives the native program's route on a dropped ${basename(path)}`, async ({ app }) => {
    test.skip(!HAS_SAMPLES, "There are no sample files; set CAIRN_SAMPLES.");
    await app.drop(sample(path));
    await app.expectSite(basename(path));
    await app.paste(mission);
    assertSameRoute(
      await app.route(),
      cairn("native", ["plan", sample(path), "--waypoints", "-", "--json"], mission).json,
    );
  });
}

test("clicks add waypoints, a drag replans, and the CSV is the route", async ({ app, page }) => {
  await app.drop(fixture("same-ground/format-6.laz"));
  await app.expectSite("format-6.laz");
  await expect(app.pins).toHaveCount(0);
  const { x, y } = await app.centreOf(page.locator(".map"));
  await page.mouse.click(x - 150, y + 100);
  await page.mouse.click(x + 50, y);
  const before = await app.route();

  await app.drag(await app.centreOf(app.pins.nth(1)), { x: x + 150, y: y - 100 });
  await expect.poll(async () => (await app.route()).length_m).toBeGreaterThan(1.4 * before.length_m);
  await expect(app.pins).toHaveCount(2);

  const { points } = await app.route();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Download CSV" }).click(),
  ]);
  const [header, ...rows] = readFileSync(await download.path(), "utf8")
    .trim()
    .split("\n");
  expect([download.suggestedFilename(), header]).toEqual(["route.csv", "lat,lon,label"]);
  expect(rows.map((row) => row.split(",", 2))).toEqual(points.map(({ lat, lon }) => [lat.toFixed(9), lon.toFixed(9)]));
});

test("the paste box echoes what it understood, as text, and gives the line of a mistake", async ({ app, page }) => {
  await app.type("38°23'24\"N 110°48'09\"W <img src=x onerror=alert(1)>");
  await expect(page.getByLabel("Understood as")).toHaveText(
    /<img src=x onerror=alert\(1\)>\s+38\.390000, -110\.802500/,
  );
  await app.type("38.39, -110.8025\n38.39, -110.8O25");
  await expect(app.alert).toHaveText(/Line 2/);
  await expect(page.getByRole("button", { name: "Use these" })).toBeDisabled();
  await expect(app.pins).toHaveCount(3);
});

test("a failed plan shows its cause and no route, until the setting is put right", async ({ app, page }) => {
  await app.drop(fixture("same-ground/plain.tif"));
  await app.expectSite("plain.tif");
  await app.paste(PLANE_MISSION);
  const route = await app.route();
  await app.set("Side tilt (°)", "10");
  await app.set("Climb (°)", "5");
  await expect(app.alert).toHaveText(/no route for leg 1/);
  await expect(app.legs).toHaveCount(0);
  await expect(page.locator(".pin.faulty")).toHaveCount(2);
  await expect(page.getByRole("button", { name: "Download CSV" })).toBeDisabled();

  await app.set("Climb (°)", "120");
  await expect(app.alert.last()).toHaveText(/“Climb” is 120; it must be from 1 to 89/);
  await app.pick(asFile("rover.yaml", Buffer.from("speed_m_s: 0.5")));
  expect((await app.route()).time_s).toBe(2 * route.time_s);
  await expect(page.getByLabel("Climb (°)")).toHaveValue("36");
});

test("the profile and the map point at each other", async ({ app, page }) => {
  const cursor = page.locator(".route-cursor");
  const { length_m, legs } = await app.route();
  const plot = await page.locator(".u-over").boundingBox();
  await page.mouse.move(plot.x + (plot.width * legs[0].length_m) / length_m, plot.y + 20);
  await expect(cursor).toBeVisible();
  const [dot, pin] = [await app.centreOf(cursor), await app.centreOf(app.pins.nth(1))];
  expect(Math.hypot(dot.x - pin.x, dot.y - pin.y)).toBeLessThan(6);

  const quarter = await app.pointOnRoute(0.25);
  await page.mouse.move(quarter.x, quarter.y, { steps: 3 });
  await expect
    .poll(async () => Number.parseFloat(await page.locator(".u-value").first().textContent()) / length_m)
    .toBeCloseTo(0.25, 1);
});

test("a cancelled or failed load keeps the site and the waypoints", async ({ app, page }) => {
  const before = await app.route();
  // Pressed from inside the page, so that it lands mid-decode however fast the machine is.
  const cancelled = app.element.evaluate(
    ({ shadowRoot }) =>
      new Promise((resolve) => {
        new MutationObserver(() => {
          if (shadowRoot.querySelector(".status")?.textContent.includes("Reading points"))
            resolve(shadowRoot.querySelector(".status button").click());
        }).observe(shadowRoot, { subtree: true, childList: true, characterData: true });
      }),
  );
  await app.pick(asFile("big.las", levelLas(300)));
  await cancelled;
  await expect(page.getByRole("status")).toHaveCount(0);

  await app.pick(asFile("cut.las", levelLas(20).subarray(0, 20_227)));
  await expect(app.alert).toHaveText(/cut\.las.*promises 6,400 points, and it holds 1,000/);
  await app.expectSite("synthetic-badlands.laz");
  expect(await app.route()).toEqual(before);
});

test("a long search can be cancelled and taken up again, in a local frame", async ({ app, page }) => {
  await app.pick(asFile("hills.asc", rollingGrid(1800)));
  await app.expectSite("hills.asc");
  await expect(page.getByText("Local frame", { exact: true })).toBeVisible();
  await app.cancelDuring(() => app.paste("5, 5\n1790, 1790\n5, 1790"), "Finding the route");
  await expect(app.legs).toHaveCount(0);
  await page.getByRole("button", { name: "Plan the route" }).click();
  expect((await app.route()).points.at(-1)).toMatchObject({ x: 5, y: 1790 });
});

test("terrain without a CRS is placed with the picker", async ({ app, page }) => {
  await app.drop(fixture("same-ground/esri.asc"));
  await expect(page.getByText("Local frame", { exact: true })).toBeVisible();
  await page.getByLabel("Coordinate system").fill("nad83 utm 12n");
  await page.getByRole("button", { name: "EPSG:26912" }).click();
  await expect(page.getByText("NAD83 to WGS 84 (1), good to 4 m")).toBeAttached();
  await app.paste(PLANE_MISSION);
  expect((await app.route()).length_m).toBeCloseTo(11.5, 0);
});

test("terrain past the limits is offered a crop, which works", async ({ app, page }) => {
  const wide = levelLas(30);
  for (const offset of [179, 195]) wide.writeDoubleLE(9000, offset);
  await app.pick(asFile("wide.las", wide));
  await expect(app.alert).toHaveText(
    /the limit is 25,000,000\. Use coarser cells \(“Cell size” 2\) or crop it \(“Crop to two corners”\)\./,
  );
  await page.getByLabel("Crop to two corners").fill("0, 0, 20, 10");
  await page.getByRole("button", { name: "Load again" }).click();
  await expect(page.getByText(/^20 m × 9\.8 m/)).toBeVisible();
});

test("fits a phone", async ({ app, page }) => {
  await page.setViewportSize({ width: 375, height: 720 });
  await expect(app.legs.first()).toBeVisible();
  expect(await page.locator(".workspace").evaluate((box) => box.scrollWidth)).toBe(375);
});
