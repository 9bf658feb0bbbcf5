import { fixture, PLANE_MISSION } from "../support/files.ts";
import { CORS, png, serve, terrariumTile } from "../support/server.ts";
import { expect, test } from "./page.ts";

const zoomsOf = (addresses) => [...new Set(addresses.map((address) => Number(address.match(/tile\/(\d+)/)[1])))];

test("imagery is credited and asked for at its native zoom, and the map works when it fails", async ({
  app,
  page,
  outside,
}) => {
  await app.drop(fixture("same-ground/plain.tif"));
  await app.expectSite("plain.tif");
  const credit = page.locator(".leaflet-control-attribution");
  await expect(credit).toHaveText(/Esri/);
  // The tile at 38.4064, -110.7919, with y before x.
  await expect.poll(() => outside.join()).toMatch(/World_Imagery\/MapServer\/tile\/19\/201479\/100791/);
  expect(zoomsOf(outside.splice(0))).toEqual([19]);

  await page.getByLabel("Imagery", { exact: true }).selectOption("usgs");
  await expect(credit).toHaveText(/^Imagery courtesy of the U.S. Geological Survey$/);
  await expect.poll(() => zoomsOf(outside)).toEqual([16]);

  await app.paste(PLANE_MISSION);
  await app.route();
  await expect(page.locator(".terrain").first().locator(".leaflet-tile-loaded").first()).toBeVisible();
});

test("the overlay lines up with the map where the UTM grid is turned", async ({ app, page }) => {
  // At 70° N, 3° from the zone's meridian, ignoring the turn would put this tower 7 m out.
  const heights = Array.from({ length: 300 * 300 }, (_, cell) =>
    Math.hypot((cell % 300) - 39.5, Math.floor(cell / 300) - 39.5) < 2.5 ? 9 : 0,
  );
  const header = "ncols 300\nnrows 300\nxllcorner 614000\nyllcorner 7770000\ncellsize 1\n";
  await app.pick([
    { name: "north.asc", mimeType: "text/plain", buffer: Buffer.from(header + heights.join(" ")) },
    { name: "north.prj", mimeType: "text/plain", buffer: Buffer.from("EPSG:32632") },
  ]);
  await app.expectSite("north.asc");
  await page.getByLabel("Hillshade").uncheck();
  await app.paste("32N 614040 7770260 Tower");
  const tower = await app.centreOf(app.pins);
  const pixelsPerMetre = (await page.locator(".outline").boundingBox()).width / 314;
  for (const [east, south] of [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
  ]) {
    const opacityAt = async (metres) =>
      (
        await app.overlayAt({
          x: tower.x + east * metres * pixelsPerMetre,
          y: tower.y + south * metres * pixelsPerMetre,
        })
      )?.[3];
    await expect.poll(() => opacityAt(2)).toBeGreaterThan(100);
    await expect.poll(() => opacityAt(5.5)).toBe(0);
  }
});

test("plans on tiles from a box drawn on the map, around one that fails", async ({ app, page }) => {
  const failing = "/15/6299/12592.png";
  const server = await serve((path) => (path === failing ? 500 : terrariumTile(path)), CORS);
  await page.getByText("Get terrain online").click();
  await page.getByLabel("Terrain source").selectOption("custom");
  await page.getByLabel("Coordinate to go to").fill("38°24'23\"N 110°47'31\"W");
  await page.getByRole("button", { name: "Go there" }).click();
  await page.getByLabel("Terrarium or Terrain-RGB address").fill(`${server.origin}/{z}/{x}/{y}.png`);
  await page.getByLabel("Highest zoom").fill("15");
  await page.getByRole("button", { name: "Draw a box" }).click();
  const { x, y } = await app.centreOf(page.locator(".map"));
  await app.drag({ x: x - 320, y: y - 300 }, { x: x + 280, y: y + 280 });

  await app.expectSite(/terrain tiles/);
  await expect(page.getByText("Tile 15/6299/12592 failed")).toBeVisible();
  await expect(page.locator(".leaflet-control-attribution")).toHaveText(/Terrain from 127\.0\.0\.1/);
  // West and east of the missing tile, 1.3 km apart.
  await app.paste("38.4063, -110.7990\n38.4063, -110.7840");
  const route = await app.route();
  expect(route.length_m).toBeGreaterThan(1450);
  expect(Math.min(...route.profile.height_m)).toBeGreaterThan(1389);
  server.close();
});

test("the Mars Desert Research Station comes from AWS tiles where USGS cannot be reached", async ({ app, page }) => {
  const answer = (body) => (route) =>
    route.fulfill({ headers: CORS, body: body(new URL(route.request().url()).pathname) });
  await page.route("https://s3.amazonaws.com/elevation-tiles-prod/terrarium/15/*/*.png", answer(terrariumTile));
  await page.route(
    "https://server.arcgisonline.com/**",
    answer(() => png(() => [150, 110, 80])),
  );
  await page.getByLabel("Examples").selectOption("mdrs");
  await app.expectSite("1 terrain tile");
  await expect(page.getByText(/resources.geojson could not be read/)).toBeVisible();
  const { center } = await app.element.evaluate((element) => element.site);
  expect([center.lat, center.lon].map((degrees) => degrees.toFixed(4))).toEqual(["38.4064", "-110.7919"]);
  await expect(page.locator(".leaflet-control-attribution")).toHaveText(/Mapzen.*Geological Survey/);
  await expect(page.locator("img.leaflet-tile-loaded").first()).toBeVisible();
});

test("a map that shows the whole site goes on doing so as the window changes", async ({ app, page }) => {
  const spanPx = async () => (await app.centreOf(app.pins.first())).x - (await app.centreOf(app.pins.last())).x;
  const [wide, widePx] = [page.viewportSize(), await spanPx()];
  await page.setViewportSize({ width: 390, height: 800 });
  await expect.poll(spanPx).toBeLessThan(widePx / 2);
  // Leaflet tells of a resize 200 ms late.
  await page.waitForTimeout(400);
  await page.setViewportSize(wide);
  await expect.poll(spanPx).toBeGreaterThan(0.9 * widePx);
});
