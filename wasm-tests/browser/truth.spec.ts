// What is shown and exported is what is on the screen, and errors appear where the user is looking.
import { readFileSync } from "node:fs";
import { Planner } from "../../dist/lib/cairn.js";
import { fixture, PLANE_MISSION } from "../support/files.ts";
import { CORS } from "../support/server.ts";
import { rollingGrid } from "../support/terrain.ts";
import { asFile } from "./page.ts";
import { expect, settled, slowTest, test } from "./workspaces.ts";

const PHONE = { width: 360, height: 740 };
const STRAIGHT = asFile(
  "straight.geojson",
  JSON.stringify({
    type: "LineString",
    coordinates: [
      [-110.8013, 38.38945],
      [-110.80499, 38.39089],
    ],
  }),
);

const button = (page, name) => page.getByRole("button", { name, exact: true });
const rowsOf = (path) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map((row) => row.split(",", 2).map(Number));
const cornersOf = ({ points }) => points.map(({ lat, lon }) => [lat, lon].map((degrees) => Number(degrees.toFixed(9))));

/** As Safari presses a button: the focus stays in the field. */
const tap = (locator) => locator.evaluate((element) => element.click());

test("Save and Download wait for the limit that is being typed", async ({ app, page }) => {
  const before = await app.route();
  await page.getByLabel("Climb (°)").fill("28");
  const csv = await app.download(() => tap(button(page, "Download CSV")));
  const after = await app.route();
  expect(after.max_climb_deg).toBeLessThanOrEqual(28);
  expect(cornersOf(after)).not.toEqual(cornersOf(before));
  expect(rowsOf(csv)).toEqual(cornersOf(after));

  await page.getByLabel("Climb (°)").fill("29");
  const planner = new Planner();
  const { mission } = await planner.load(await app.download(() => button(page, "Save").click()));
  planner.close();
  expect(mission.rover.max_climb_deg).toBe(29);
});

test("on a phone, a refused setting is marked, turns the exports off, and is undone", async ({ app, page }) => {
  await page.setViewportSize(PHONE);
  const downloads = [];
  page.on("download", (download) => downloads.push(download));
  const tilt = page.getByLabel("Side tilt (°)");
  await tilt.fill("0");
  await tap(button(page, "Download CSV"));
  await expect(app.alert).toHaveText(/^“Side tilt” is 0; it must be from/);
  await expect(app.alert).toBeInViewport({ ratio: 1 });
  await expect(tilt).toHaveAttribute("aria-invalid", "true");
  await expect(page.getByText("Downloads are off until “Side tilt” is corrected.")).toBeInViewport();
  for (const control of [button(page, "Download CSV"), button(page, "Save"), page.getByLabel("Export")])
    await expect(control).toBeDisabled();
  expect(await button(page, "Download CSV").evaluate((all) => all.scrollWidth - all.clientWidth)).toBe(0);
  await expect(app.legs).toHaveCount(0);

  await app.set("Step (m)", "0.25");
  await expect.poll(async () => (await app.mission()).rover.max_step_m).toBe(0.25);
  await app.pick(asFile("rover.yaml", "speed_m_s: 2"));
  await expect(tilt).toHaveValue("25");
  await expect(app.alert).toHaveCount(0);
  await page.keyboard.press("Control+z");
  await expect(tilt).toHaveValue("0");
  await page.keyboard.press("Control+z");
  await page.keyboard.press("Control+z");
  await app.route();
  expect(downloads).toEqual([]);

  await app.pick(asFile("quad.yaml", "quadrotor:\n  mass: 1.3\nmaze:\n  num_obstacles: 20\n"));
  await expect(app.alert).toHaveText("quad.yaml is for the Maze tab. Drop it there.");
  await expect(app.alert).toBeInViewport({ ratio: 1 });
  await app.pick(asFile("zones.geojson", "{"));
  await expect(app.alert).toHaveText(
    /zones\.geojson: The JSON cannot be read: it is cut short, or has a mistake at line 1, column 2\.$/,
  );
  await app.set("Climb (°)", "1");
  await expect(app.alert).toHaveText(/no route|drivable/);
  await expect(app.alert).toBeInViewport({ ratio: 1 });
});

test("on a phone, a check's verdict is in sight, agrees with its list, and is what downloads", async ({
  app,
  page,
}) => {
  await page.setViewportSize(PHONE);
  await button(page, "Check a route file").scrollIntoViewIfNeeded();
  await app.pick(STRAIGHT);
  await expect(app.alert).toHaveText(/^Failed: \d+ violations/);
  await expect(app.alert).toBeInViewport({ ratio: 1 });
  const listed = page.getByLabel("Violations").getByRole("button");
  const tilts = (await listed.filter({ hasText: "side tilt" }).allTextContents()).map((text) =>
    Number(/: ([\d.]+)°/.exec(text)[1]),
  );
  await expect(app.alert).toContainText(`The worst side tilt is ${Math.max(...tilts).toFixed(1)}°`);

  const path = await app.download(() => button(page, "Download CSV").click());
  expect(path).toMatch(/checked-route\.csv$/);
  expect(rowsOf(path).flat()).toEqual(
    [38.38945, -110.8013, 38.39089, -110.80499].map((degrees) => expect.closeTo(degrees, 7)),
  );
  await page.getByLabel("Rocks from").scrollIntoViewIfNeeded();
  await expect(page.locator(".map")).not.toBeInViewport();
  await listed.first().dispatchEvent("click");
  await expect(page.locator(".map")).toBeInViewport({ ratio: 0.9 });
});

test("positions in the terrain's x and y stay on the map, and off other terrain", async ({ app, page }) => {
  const text = readFileSync(fixture("same-ground/esri.asc"), "utf8");
  const [west, south] = ["xll", "yll"].map((key) => Number(new RegExp(`${key}\\w+ +(\\S+)`, "i").exec(text)[1]));
  await app.drop(fixture("same-ground/esri.asc"));
  await app.expectSite("esri.asc");
  await app.paste([4, 8, 12].map((metres) => `${west + metres}, ${south + metres}`).join("\n"));
  const { x, y } = await app.centreOf(page.locator(".map"));
  await app.drawSquareAround({ x: x + 150, y: y + 150 }, 20);
  await page.getByLabel("Coordinate system").fill("zzz");
  await expect(page.getByText("No system has all of those words.")).toBeVisible();
  await page.getByLabel("Coordinate system").fill("wgs84 utm12n");
  await page.getByRole("button", { name: "EPSG:32612" }).click();
  await expect(page.getByText("Local frame", { exact: true })).toHaveCount(0);
  await expect(page.locator(".map path.zone")).toBeVisible();
  await expect(app.pins).toHaveCount(3);
  await app.route();
  const [pin, end] = [await app.centreOf(app.pins.last()), await app.pointOnRoute(1)];
  expect(Math.hypot(pin.x - end.x, pin.y - end.y)).toBeLessThan(2);
  await app.set("Climb (°)", "0");
  await expect(app.legs).toHaveCount(0);
  await expect(app.pins).toHaveCount(3);

  await app.pick(asFile("elsewhere.asc", rollingGrid(30)));
  await app.expectSite("elsewhere.asc");
  expect(await app.mission()).toMatchObject({ waypoints: [], zones: [] });
});

test("the keyboard and the map's own controls do what they seem to", async ({ app, page }) => {
  const downloads = [];
  page.on("download", (download) => downloads.push(download.suggestedFilename()));
  await button(page, "Clear").click();
  await expect(app.pins).toHaveCount(0);
  await page.keyboard.press("Control+z");
  await app.route();

  await page.locator(".map .spot").last().dispatchEvent("click", { bubbles: true, detail: 1 });
  await expect(page.locator(".leaflet-tooltip")).toContainText(/° of \d+°/);
  await expect(app.pins).toHaveCount(3);

  await page.getByLabel("Export").focus();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect.poll(() => downloads).toHaveLength(1);
  await app.download(() => button(page, "Download CSV").click());
  expect(downloads).toEqual([expect.stringMatching(/^route\.(waypoints|yaml)$/), "route.csv"]);

  await app.drop(fixture("same-ground/plain.tif"));
  await app.expectSite("plain.tif");
  await app.paste(PLANE_MISSION);
  await page.getByText("Get terrain online").click();
  await page.getByLabel("Terrain source").selectOption("aws");
  await page.getByLabel("Coordinate to go to").fill("48.9, 8.9");
  await button(page, "Go there").click();
  await expect(app.pins.first()).not.toBeInViewport();
  await button(page, "Draw a box").click();
  await page.keyboard.press("Escape");
  await expect(page.locator(".map.drawing")).toHaveCount(0);
  await button(page, "Show the whole site").click();
  await expect(app.pins.first()).toBeInViewport();

  await page.getByText("Details and corrections").click();
  await page.getByLabel("Crop to two corners").fill("1, 2, north");
  await button(page, "Load again").click();
  await expect(app.alert).toHaveText("Give 4 numbers: lat, lon, lat, lon.");
});

slowTest("a stress test holds up no export", async ({ app, page }) => {
  await page.getByText("Rocks and trials").click();
  await page.getByLabel("Trials").fill("10000");
  await button(page, "Run test").click();
  await expect(page.locator(".status.busy progress")).toHaveAttribute("value", /\d/);
  expect(rowsOf(await app.download(() => button(page, "Download CSV").click()))).toEqual(cornersOf(await app.route()));
  await expect(page.locator(".status.busy")).toBeVisible();
  await expect(page.getByText("trials still reach")).toHaveCount(0);
});

slowTest("a server that hangs or lacks a zoom is called that", async ({ page, view, host, site }) => {
  const server = await host((path) => (path.startsWith("/hung") ? new Promise(() => {}) : 404), CORS);
  const tiles = (name) =>
    JSON.stringify({ bounds: [38.405, -110.794, 38.408, -110.79], url: `${server.origin}/${name}/{z}/{x}/{y}.png` });
  await page.clock.install();
  await page.goto(`${site.url}#route?${new URLSearchParams({ tiles: tiles("absent") })}`);
  await expect(view.alert).toHaveText(
    /404 for every tile of this area at zoom 15\. Check the address, or try a lower zoom/,
  );
  for (const link of [{ src: `${server.origin}/hung.tif` }, { tiles: tiles("hung") }]) {
    server.requests.length = 0;
    await page.goto(`${site.url}#route?${new URLSearchParams(link)}`);
    await expect.poll(() => server.requests).toContainEqual(expect.stringContaining("/hung"));
    await page.clock.fastForward(31_000);
    await expect(view.alert).toHaveText(/hung.*the server sent nothing for 30 seconds/);
  }
});

test("Obstacles fades a scene that is not the one chosen, and compares only like costs", async ({
  page,
  view,
  site,
}) => {
  await page.goto(`${site.url}#obstacles?size=64&policy=penalty`);
  await settled(page, "obstacles");
  await expect(page.locator(".routes tbody td:last-child")).toHaveText([/^–/, /^–/, /^[+×]/]);
  await page.getByText("Advanced").click();
  await view.set("Cell size (m)", "0");
  await expect(view.alert).toHaveText(/^“Cell size” is 0; it must be from 0\.0+1 to 1,000,000(,000)?\.$/);
  await expect(view.alert).toBeInViewport({ ratio: 1 });
  await expect(page.locator(".scene")).toHaveCSS("opacity", "0.35");
  await expect(button(page, "Download scene")).toBeDisabled();

  await page.goto(`${site.url}#obstacles?v=2`);
  await expect(view.alert.first()).toBeVisible();
  await view.set("Cell size (m)", "5");
  await expect(page.locator(".scene")).toHaveCSS("opacity", "1");
  await expect(view.alert).toHaveCount(0);
});

slowTest("a narrow element leaves the page its wheel", async ({ page, embed }) => {
  await embed(
    '<cairn-obstacles state="size=64" style="width: 400px"></cairn-obstacles><div style="height: 3000px"></div>',
  );
  await settled(page, "obstacles");
  await page.locator(".stage").hover();
  await page.mouse.wheel(0, 60);
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(60);
  await expect(button(page, "Download scene")).toBeInViewport({ ratio: 1 });
});
