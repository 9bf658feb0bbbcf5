import { readFileSync } from "node:fs";
import { fixture } from "../support/files.ts";
import { button, frictionFile, openFold, routeWhere } from "./field.ts";
import { asFile } from "./page.ts";
import { expect, slowTest, test } from "./workspaces.ts";

/** As many as the page had before it could plan a field run. */
const MOST_CONTROLS = 56;

const TARGETS = `lat,lon,name,value,search_radius_m
38.38950,-110.80130,Base,,
38.39055,-110.80120,Post,5,12
38.39128,-110.80225,Sample site,3,
38.39089,-110.80499,Mesa top,1,`;

const square = (properties, lon = -110.8016, lat = 38.3902) => ({
  type: "Feature",
  properties,
  geometry: {
    type: "Polygon",
    coordinates: [
      [
        [-1, -1],
        [1, -1],
        [1, 1],
        [-1, 1],
        [-1, -1],
      ].map(([east, north]) => [lon + 0.0003 * east, lat + 0.0001 * north]),
    ],
  },
});
const zoneFile = (...features) => asFile("wash.geojson", JSON.stringify({ type: "FeatureCollection", features }));
const isTiff = (path) => /^II[*+]/.test(readFileSync(path, "latin1"));

test("a first visit shows no more controls for the field run, and works out none of it", async ({ page, app }) => {
  await app.expectSaved();
  const controls = app.element.locator("button, input, select, textarea, summary").filter({ visible: true });
  expect(await controls.count()).toBeLessThanOrEqual(MOST_CONTROLS);
  expect(Object.keys(await app.mission()).sort()).toEqual(["rover", "waypoints", "zones"]);
  await expect(page.locator(".leaflet-image-layer, .contour, .station, .readout")).toHaveCount(0);
});

test("a whole field run is set up, saved, and comes back from its file", async ({ page, app }) => {
  await app.pick([asFile("targets.csv", TARGETS), zoneFile(square({ name: "Wash", cost_factor: 2 })), frictionFile(2)]);
  await expect(page.locator(".messages")).toContainText("Added 1 zone with a cost or speed factor as soft ground");
  await expect(page.getByAltText("Friction")).toBeVisible();
  await expect(page.locator(".zone.soft")).toHaveCount(1);
  await expect(page.locator(".cover-label")).toHaveText(/^\d+%$/);

  const whole = await routeWhere(app, ({ stops }) => stops.length === 4);
  await openFold(page, "Time budget");
  await app.set("Time allowed", String((whole.stops[3].arrival_s - whole.legs[2].time_s / 2) / 60));
  await expect(page.locator(".map .pin.dropped")).toHaveText(["4"]);
  await expect(page.getByLabel("Order")).toBeDisabled();
  await button(await openFold(page, "Radio"), "Put the base at the start").click();
  await (await openFold(page, "Reach")).getByLabel("Show how far").check();
  await expect(page.getByAltText("Ground that is out of radio contact")).toBeVisible();
  await expect(page.locator(".contour-label").first()).toHaveText(/min|:/);

  const [mission, { cost }] = [await app.mission(), await app.route()];
  const saved = await app.download(() => button(page, "Save").click());
  await page.getByLabel("Examples").selectOption("synthetic");
  await expect(app.pins).toHaveCount(3);
  await expect(page.locator(".leaflet-image-layer, .contour, .station, .zone")).toHaveCount(0);
  await app.pick(saved);
  await expect(app.pins).toHaveCount(4);
  expect((await app.route()).cost).toBeCloseTo(cost, 3);
  expect(await app.mission()).toMatchObject(mission);
  await expect(page.locator(".leaflet-image-layer")).toHaveCount(2);
});

test("one dropped circle is a zone, and several that become targets say so", async ({ page, app }) => {
  const circles = (...lons) => {
    const features = lons.map((lon) => ({
      type: "Feature",
      properties: { radius: 4 },
      geometry: { type: "Point", coordinates: [lon, 38.3895] },
    }));
    return asFile("sand.geojson", JSON.stringify({ type: "FeatureCollection", features }));
  };
  const { waypoints } = await app.mission();
  await app.pick(circles(-110.804));
  await expect.poll(() => app.mission()).toMatchObject({ waypoints, zones: [{ radius_m: 4 }] });
  await app.pick(circles(-110.8013, -110.802));
  await expect(page.locator(".messages")).toContainText("If they are circles to avoid");
  await expect(app.pins).toHaveCount(2);
});

slowTest("a zone is switched to soft and back, and a download keeps its kind", async ({ page, app }) => {
  const open = await app.route();
  await app.drawSquareAround(await app.pointOnRoute(0.15), 25);
  const round = await routeWhere(app, ({ zones }) => zones.length);
  await page.getByLabel("Kind of zone 1").selectOption("Soft");
  await app.set("Cost factor of soft zone 1", "0.5");
  await expect(app.alert).toHaveText("Give a number from 1 to 1,000.");
  await app.set("Cost factor of soft zone 1", "1");
  await app.set("Speed factor of soft zone 1", "0.5");
  const soft = await routeWhere(app, ({ soft_zones }) => soft_zones[0]?.speed_factor === 0.5);
  expect(soft.cost).toBeLessThan(round.cost);
  expect(soft.time_s).toBeGreaterThan(open.time_s);
  await expect(page.getByText(/m of it is on soft ground/)).toBeVisible();

  const file = await app.download(() => button(page, "Download").click());
  await button(page, "Remove all").click();
  expect(await app.mission()).not.toHaveProperty("soft_zones");
  await app.drop(file);
  await expect(page.getByLabel("Speed factor of soft zone 1")).toHaveValue("0.5");
  await page.getByLabel("Kind of soft zone 1").selectOption("No-go");
  await expect(page.getByLabel("Kind of zone 1")).toHaveValue("No-go");
  expect((await app.mission()).zones[0]).not.toHaveProperty("speed_factor");
});

slowTest("friction is undone, reloaded and removed, and no link drops it", async ({ page, app }) => {
  const { cost } = await app.route();
  const layer = page.getByAltText("Friction");
  await app.pick(asFile("friction.tif", "not a raster"));
  await expect(app.alert).toContainText("friction.tif");
  await app.pick(frictionFile(4));
  const dearer = await routeWhere(app, (route) => route.cost > cost);
  await expect(page.getByRole("group", { name: "Map layers" })).toContainText("×4");
  await button(page, "Copy link").click();
  await expect(page.getByText("A link cannot carry a friction layer")).toBeVisible();

  await button(page, "Undo").click();
  await routeWhere(app, (route) => route.cost === cost);
  await expect(layer).toHaveCount(0);
  await button(page, "Redo").click();
  await expect(layer).toBeVisible();
  await app.expectSaved();
  await page.reload();
  expect((await app.route()).cost).toBe(dearer.cost);
  await button(page, "Remove the friction").click();
  await routeWhere(app, (route) => route.cost === cost);
  expect(await app.element.evaluate(({ state }) => state)).toContain("mission=");
});

slowTest("friction stays through a correction of terrain whose file is gone", async ({ page, app }) => {
  const friction = () => app.element.evaluate(({ site }) => site?.friction?.max_factor);
  const { buffer } = frictionFile(3);
  // Its tie point, moved onto this terrain.
  const tie = buffer.indexOf(Buffer.from(Float64Array.of(-110.813).buffer));
  buffer.set(Buffer.from(Float64Array.of(-110.8, 38.41).buffer), tie);
  await app.pick([asFile("plain.tif", readFileSync(fixture("same-ground/plain.tif"))), asFile("friction.tif", buffer)]);
  await app.expectSite("plain.tif");
  await app.expectSaved();
  await page.reload();
  await page.getByRole("button", { name: /Move the terrain/ }).click();
  await expect(page.getByRole("button", { name: /Move the terrain/ })).toHaveCount(0);
  expect(await friction()).toBeCloseTo(3);
  await button(page, "Remove the friction").click();
  await expect.poll(friction).toBeUndefined();
  await button(page, "Undo").click();
  await expect.poll(friction).toBeCloseTo(3);
});

slowTest("a budget is typed, dragged under and cleared, and leaves nothing behind", async ({ page, app }) => {
  await page.getByText("Pace and searches").click();
  await app.set("Wait at a target (s)", "30");
  await button(page, "Edit waypoint 2").click();
  await app.set("Search radius (m)", "15");
  await page.getByLabel("Value", { exact: true }).fill("9");
  await page.getByLabel("Wait (s)", { exact: true }).fill("60");
  await page.getByText("Arrival times").click();
  const route = await routeWhere(app, ({ stops }) => stops[1].wait_s === 60);
  expect(route.stops[2].wait_s).toBe(30);
  await expect(page.getByRole("table", { name: "Arrivals" }).locator("tbody tr").first()).toHaveText(
    /\d:\d\d\s*\d+:\d\d\s*\d+%/,
  );
  await expect(page.locator(".search-disc")).toHaveCount(1);

  const fold = await openFold(page, "Time budget");
  await app.set("Time allowed", "9:75");
  await expect(app.alert).toContainText("Give minutes or m:ss");
  await app.set("Time allowed", `${Math.ceil(route.legs[0].time_s / 60) + 1}:30`);
  await expect(fold).toContainText(/Dropped\s*3 Mesa top/);
  const pin = await app.centreOf(app.pins.nth(0));
  await app.drag(pin, { x: pin.x - 8, y: pin.y - 12 });
  expect(await app.route()).toMatchObject({ order: [0, 1], budget: { dropped: [{ waypoint: 2 }] } });

  await page.getByText("Replan from the rover's position").click();
  await page.getByLabel("Where it is now").fill("N38 23.412 W110 48.18");
  await button(page, "Replan").click();
  await app.set("Time used", "0:20");
  expect((await app.mission()).time_used_s).toBe(20);
  await button(page, "Leave from the start again").click();
  await app.set("Time allowed", "");
  expect(Object.keys(await app.mission()).sort()).toEqual(["rover", "waypoints", "zones"]);
  await expect(page.getByLabel("Order")).toBeEnabled();
});

slowTest("reach is drawn from a picked place, by cost, and plans nothing again", async ({ page, app }) => {
  await app.element.evaluate((element) => {
    globalThis.firstRoute = element.route;
  });
  const fold = await openFold(page, "Reach");
  await app.cancelDuring(() => fold.getByLabel("Show how far").check(), "Working out the reach");
  await expect(page.locator(".contour")).toHaveCount(0);
  await button(fold, "Draw the contours").click();
  const rows = fold.getByRole("table").locator("tbody tr");
  await expect(rows.first()).toHaveText(/Base\s*0:0\d/);
  await fold.getByRole("combobox", { name: "From" }).selectOption("picked");
  const { x, y } = await app.pointOnRoute(0.3);
  await page.mouse.click(x, y);
  await fold.getByLabel("Contours of").selectOption("cost");
  await app.set("Every (cost)", "100");
  await expect(page.locator(".contour-label").first()).toHaveText("100");
  await expect(rows.first()).not.toHaveText(/Base\s*0:0\d/);
  await expect(app.pins).toHaveCount(3);
  expect(await app.element.evaluate((element) => element.route === globalThis.firstRoute)).toBe(true);

  expect(isTiff(await app.download(() => button(fold, "Reach GeoTIFF").click()))).toBe(true);
  const lines = JSON.parse(readFileSync(await app.download(() => button(fold, "GeoJSON").click()), "utf8"));
  expect(lines.features.length).toBeGreaterThan(1);
  await fold.getByLabel("Show how far").uncheck();
  await expect(page.locator(".contour")).toHaveCount(0);
});

slowTest("a radio shows its shadow, and a suggested relay shortens it", async ({ page, app }) => {
  const fold = await openFold(page, "Radio");
  await app.set("Add the base at", "nowhere");
  await expect(app.alert).toContainText("Give a position");
  await app.set("Add the base at", "38.3895, -110.8013");
  await app.set("Base mast (m)", "1");
  const dark = await routeWhere(app, ({ radio }) => radio?.base.mast_m === 1);
  expect(dark.contact.dark_m).toBeGreaterThan(50);
  await expect(page.locator(".dark-line")).toHaveAttribute("d", /L/);
  await expect(page.locator(".u-legend")).toContainText("Loss");
  await expect(fold).toContainText(/of the ground is in contact\. \S/);
  expect(isTiff(await app.download(() => button(fold, "Sight GeoTIFF").click()))).toBe(true);

  const report = async () =>
    readFileSync(await app.download(() => page.getByLabel("Export").selectOption("report.html")), "utf8");
  const plain = await report();
  await button(fold, "Suggest a relay").click();
  await expect(page.locator(".station.suggested")).toBeVisible();
  expect((await report()).length).toBeGreaterThan(plain.length);
  await button(fold, "Add this relay").click();
  const helped = await routeWhere(app, ({ radio }) => radio.relays?.length);
  expect(helped.contact.dark_m).toBeLessThan(dark.contact.dark_m);
  await expect(page.locator(".station.suggested")).toHaveCount(0);

  const before = await fold.getByLabel("Relay 1 position").inputValue();
  const mast = await app.centreOf(page.getByTitle("Relay 1", { exact: true }));
  await app.drag(mast, { x: mast.x + 20, y: mast.y + 20 });
  await expect(fold.getByLabel("Relay 1 position")).not.toHaveValue(before);
  await fold.getByLabel("Prefer contact").check();
  await routeWhere(app, ({ radio }) => radio.cost_factor > 1);
  await button(fold, "Remove the radio").click();
  expect(await app.mission()).not.toHaveProperty("radio");
  await expect(page.locator(".u-legend")).not.toContainText("Loss");
  await expect(page.locator(".radio-shadow, .dark-line, .map .station")).toHaveCount(0);
});

slowTest("a link carries a field run, in x and y too, and other terrain drops its places", async ({ page, app }) => {
  const [{ waypoints }, [west, south]] = [await app.mission(), await app.element.evaluate(({ site }) => site.bounds)];
  const at = { x: west + 300, y: south + 150 };
  const open = (more) =>
    app.element.evaluate(
      (element, mission) => {
        element.state = `v=1&mission=${JSON.stringify(mission)}`;
      },
      { waypoints, ...more },
    );
  await open({ radio: { base: { lat: "here" } } });
  await expect(app.alert).toContainText("This link is damaged at mission");
  await open({
    radio: { base: at },
    soft_zones: [{ center: at, radius_m: 20 }],
    reach: {},
    time_budget_s: 3600,
    from: null,
  });
  await expect(page.locator(".map :is(.station, .zone.soft)")).toHaveCount(2);
  await routeWhere(app, ({ budget, contact }) => budget && contact);
  expect(await app.element.evaluate(({ state }) => decodeURIComponent(state))).toMatch(/"radio".*"time_budget_s":3600/);

  await app.drop(fixture("same-ground/plain.tif"));
  await app.expectSite("plain.tif");
  expect(await app.mission()).toMatchObject({ waypoints: [], time_budget_s: 3600 });
  expect(Object.keys(await app.mission())).not.toEqual(
    expect.arrayContaining([expect.stringMatching(/radio|reach|from/)]),
  );
});
