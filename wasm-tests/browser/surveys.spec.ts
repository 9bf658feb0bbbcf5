import { readFileSync } from "node:fs";
import { fixture } from "../support/files.ts";
import { CORS, folder, serve } from "../support/server.ts";
import { boxOf, featureOver, placeAt, serveUsgs, TO_STATION } from "../support/usgs.ts";
import { expect, SITE, test } from "./page.ts";

const CLOUD = "USGS_LPC_UT_Southern_QL1_2018_LAS_2019";
const CREDIT = "U.S. Geological Survey, 3D Elevation Program";
const SERVICES = /^https:\/\/(usgs\.entwine\.io|tnmaccess\.nationalmap\.gov)\//;
const isFull = Boolean(process.env.CAIRN_FULL);

let usgs;
test.afterEach(() => usgs?.close());

/** Answers the page's requests to the two services from the stand-in. */
async function standIn(page, clouds, models?) {
  usgs = await serveUsgs(clouds, models);
  await page.context().route(SERVICES, async (route) => {
    const response = await fetch(route.request().url().replace(SERVICES, `${usgs.origin}/`));
    await route.fulfill({ status: response.status, headers: CORS, body: await response.text() });
  });
}

const button = (page, name) => page.getByRole("button", { name });
const nodesFetched = () => usgs.requests.filter(({ path }) => path.includes("ept-data")).length;
const missionOn = (shift?) => [placeAt(0.3, 0.4, shift), placeAt(0.5, 0.6, shift)].join("\n");

async function goTo(page, place) {
  await page.getByText("Get terrain online").click();
  await page.getByLabel("Coordinate to go to").fill(place.join(", "));
  await page.keyboard.press("Enter");
}

/** Zooms in on the one point cloud, and draws a box just inside its outline. */
async function drawBoxOnCloud(page, app) {
  const outline = page.locator(".survey.point_cloud").first();
  await expect(outline).toBeVisible();
  for (let zoom = 0; zoom < 2; zoom++) {
    const { width } = await outline.boundingBox();
    await button(page, "Zoom in").click();
    await expect.poll(async () => (await outline.boundingBox()).width).toBeGreaterThan(1.7 * width);
    await expect(page.locator(".leaflet-zoom-anim")).toHaveCount(0);
  }
  await button(page, "Draw a box").click();
  const { x, y, width, height } = await outline.boundingBox();
  await app.drag({ x: x + 0.15 * width, y: y + 0.15 * height }, { x: x + 0.85 * width, y: y + 0.85 * height });
}

test("goes from a place to a route on the survey there, which reopens with no request", async ({ app, page }) => {
  await standIn(page, [{ name: CLOUD }], ["UT_StatewideSouth_2020_A20"]);
  await goTo(page, placeAt(0.5, 0.5));
  await expect(page.locator(".surveys li")).toHaveText([
    /QL1_2018.*Point cloud · 2018 · 2.0 points\/m²/s,
    /1 m terrain model · 2020/,
  ]);
  await drawBoxOnCloud(page, app);
  await expect(page.getByRole("radio", { name: /Point cloud/ })).toBeChecked();
  const download = button(page, /^Download about \d+ kB/);
  await expect(download).toBeVisible();
  // One may be read for its header.
  expect(nodesFetched()).toBeLessThan(2);

  usgs.faultFor = (request) =>
    request.path.includes("ept-data") ? { stall: "body", ...usgs.answer(request) } : usgs.answer(request);
  await download.click();
  await button(page, "Cancel").click();
  await app.expectSite(/synthetic/);
  usgs.faultFor = usgs.answer;
  await download.click();
  await app.expectSite(CLOUD);
  await app.paste(missionOn());
  const route = await app.route();
  await app.expectSaved();

  usgs.requests.length = 0;
  await page.reload();
  expect((await app.route()).length_m).toBe(route.length_m);
  await expect(page.locator(".source")).toHaveText(`LiDAR point cloud · ${CREDIT}`);
  await expect(page.locator(".leaflet-control-attribution")).toContainText(CREDIT);
  expect(usgs.requests).toEqual([]);
});

test("the station is one click away, asked for only then, and its link needs no catalogue", async ({
  app,
  page,
  outside,
}) => {
  await standIn(page, [{ name: CLOUD, shift: TO_STATION }]);
  await page.getByText("Get terrain online").click();
  await expect(button(page, "Draw a box")).toBeVisible();
  expect([...usgs.requests, ...outside.filter((address) => !address.includes("arcgisonline"))]).toEqual([]);
  await button(page, "Mars Desert Research Station").click();
  await app.expectSite(CLOUD);
  await expect(page.getByText(/has ground in only 1% of the box/)).toBeVisible();
  await app.paste(missionOn(TO_STATION));
  const route = await app.route();

  const state = await app.element.evaluate((element) => element.state);
  await page.getByLabel("Examples").selectOption("synthetic");
  await app.expectSite(/synthetic/);
  usgs.requests.length = 0;
  await page.evaluate((state) => location.assign(`#route?${state}`), state);
  await app.expectSite(CLOUD);
  expect((await app.route()).length_m).toBe(route.length_m);
  expect(usgs.requests.filter(({ path }) => !path.includes(CLOUD))).toEqual([]);
});

test.describe(() => {
  test.skip(!isFull, "Set CAIRN_FULL to run these.");

  test("the opening example does not interrupt a search that began before it", async ({ page }) => {
    await standIn(page, [{ name: CLOUD }]);
    const { origin, close } = await serve(folder(SITE));
    await page.goto(origin);
    await goTo(page, placeAt(0.5, 0.5));
    await expect(page.getByText("synthetic-badlands.laz").first()).toBeVisible();
    await expect(page.locator(".surveys li")).toHaveCount(1);
    await expect(page.locator(".survey.point_cloud").first()).toBeInViewport();
    close();
  });

  test("a missing survey gives way to a terrain model, and too large a box is refused at once", async ({
    app,
    page,
  }) => {
    await standIn(page, [{ name: CLOUD, isMissing: true }], ["UT_StatewideSouth_2020_A20"]);
    await goTo(page, placeAt(0.5, 0.5));
    await drawBoxOnCloud(page, app);
    await expect(page.getByText(/LAS_2019 could not be used.*404/)).toBeVisible();
    await button(page, /^Download \d+ kB/).click();
    await app.expectSite("UT_StatewideSouth_2020_A20");
    await expect(page.locator(".source")).toHaveText(`Terrain model · ${CREDIT}`);

    await goTo(page, placeAt(0.5, 0.5));
    await expect(page.locator(".surveys")).toBeVisible();
    await button(page, "Zoom out").click();
    await expect(page.locator(".leaflet-control-scale-line")).toHaveText("500 m");
    usgs.requests.length = 0;
    await button(page, "Use this view").click();
    await expect(app.alert).toHaveText(/LiDAR can cover 25 km² at most/);
    expect(usgs.requests).toEqual([]);
  });

  test("an address is read within a box that is drawn, or given beside src", async ({ app, page }) => {
    await standIn(page, [{ name: CLOUD }]);
    const address = `${usgs.origin}/paged.copc.laz`;
    await goTo(page, placeAt(0.5, 0.5));
    // Once there is an address, no catalogue is searched.
    await expect(page.locator(".survey.point_cloud")).toBeVisible();
    await page.getByLabel("Address of a terrain file").fill(address);
    await drawBoxOnCloud(page, app);
    await button(page, /^Download \d+ kB/).click();
    await app.expectSite("paged.copc.laz");
    const width = () => app.element.evaluate((element) => element.site?.size_m[0]);
    expect(await width()).toBeLessThan(55);

    await page.goto(
      `?${new URLSearchParams({ src: address, bounds: "518005, 4253005, 518025, 4253025" })}`.replace(
        /^/,
        page.url().replace(/[?#].*/, ""),
      ),
    );
    await expect.poll(width).toBeLessThan(22);
  });

  test("a host's catalogue replaces USGS's, and its text stays text", async ({ page, view, outside }) => {
    const properties = { name: "<img src=x> Yard", url: "data/yard.tif", credit: "<b>Us</b>", cell_m: 0.5 };
    const own = {
      "/own.geojson": JSON.stringify({ features: [featureOver(boxOf(0, 0, 1, 1), properties)] }),
      "/data/yard.tif": readFileSync(fixture("indexed/dem.cog.tif")),
    };
    const server = await serve((path) => own[path] ?? folder(SITE)(path));
    await page.goto(`${server.origin}/?catalogue=own.geojson&imagery=none`);
    await view.route();
    await expect(button(page, "Mars Desert Research Station")).toHaveCount(0);
    await goTo(page, placeAt(0.5, 0.5));
    await expect(page.locator(".surveys")).toContainText(properties.name);
    await button(page, "Use this view").press("Enter");
    await page.locator(".offer button").press("Enter");
    await view.expectSite(properties.name);
    await expect(page.locator(".leaflet-control-attribution")).toHaveText(properties.credit);
    expect(outside).toEqual([]);
    server.close();
  });
});
