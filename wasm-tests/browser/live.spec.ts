import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { gga, rmc } from "../support/nmea.ts";
import { rosbridge } from "../support/rosbridge.ts";
import { button, openFold, placesAlong, routeWhere } from "./field.ts";
import { asFile } from "./page.ts";
import { test as base, expect, slowTest as fullOnly } from "./workspaces.ts";

const METRE_DEG = 1 / 111_000;

const test = base.extend({
  /** A rover behind rosbridge, which says where it is several times a second until it is silenced. */
  rover: async ({ page: _ }, use) => {
    const bridge = await rosbridge({ topic: "/gps/fix" });
    let place;
    // Unstamped, so that each fix takes the page's time.
    const publish = () => place && bridge.publish(place, { header: {} });
    const timer = setInterval(publish, 200);
    const moveTo = (next) => {
      place = next && { lat: next.lat, lon: next.lon, deviation_m: 0.2 };
      publish();
    };
    await use({ bridge, moveTo, silence: () => moveTo(undefined) });
    clearInterval(timer);
    await bridge.close();
  },
});
const slowTest = fullOnly === base ? test : test.skip;

const readoutOf = (page) => page.getByRole("region", { name: "Live readout" });
const expectSignal = (page, text) => expect(readoutOf(page).getByRole("status")).toHaveText(text);

async function listenTo({ bridge }, app) {
  const fold = await openFold(app.page, "Live position");
  await fold.getByLabel("Listen to").selectOption("rosbridge");
  await fold.getByLabel("rosbridge address").fill(bridge.url);
  await fold.getByLabel("Topic").fill("/gps/fix");
  await button(fold, "Start listening").click();
  await bridge.subscribed();
}

/** Drives to the first target and a little further, at 1 m/s by the page's clock, which starts slow and catches up. */
async function passFirstTarget(rover, app) {
  const route = await app.route();
  const targetM = route.points[route.stops[1].point].distance_m;
  const places = placesAlong(route, 4).filter(({ distance_m }) => distance_m < targetM + 30);
  const lagOf = ({ distance_m }) => 1000 * (places.at(-1).distance_m - distance_m);
  await app.page.evaluate((lagMs) => {
    const { now } = Date;
    globalThis.lagMs = lagMs;
    let last = 0;
    // It never stands still, so no two fixes have one time.
    Date.now = () => (last = Math.max(last + 1, now() - globalThis.lagMs));
  }, lagOf(places[0]));
  rover.moveTo(places[0]);
  await expect(readoutOf(app.page)).toContainText("Next: 2 Sample site");
  for (const place of places) {
    await app.page.evaluate((lagMs) => Object.assign(globalThis, { lagMs }).lagMs, lagOf(place));
    rover.moveTo(place);
  }
  await expect(readoutOf(app.page)).toContainText("Next: 3 Mesa top");
  return places.at(-1);
}

/** On a busy machine, the fix can go stale just as the button is pressed. */
function replan(app, expected) {
  return expect(async () => {
    await button(app.page, "Replan from here").click();
    expect((await app.mission()).from).toEqual({ lat: expected.lat, lon: expected.lon });
  }).toPass();
}

test("a rover on rosbridge is followed, replanned for, and compared with its plan", async ({ page, app, rover }) => {
  await openFold(page, "Time budget");
  await app.set("Time allowed", "60");
  await routeWhere(app, ({ budget }) => budget);
  await listenTo(rover, app);
  const place = await passFirstTarget(rover, app);
  await expect(readoutOf(page)).toContainText(/Off the line\s*0\.\d m\s*Margin \d\.\d m\s*Inside it/);
  await page.locator(".map").click({ position: { x: 300, y: 400 } });
  await expect(app.pins).toHaveCount(3);

  await replan(app, place);
  await expect(app.legs).toHaveText([/R → 3/]);
  expect(await app.mission()).toMatchObject({ time_used_s: expect.any(Number), waypoints: [{}, { skip: true }, {}] });
  rover.silence();
  await expectSignal(page, /Stale fix|Reconnecting/);
  await expect(readoutOf(page)).toContainText(/last fix \d+ s ago/);
  await expect(button(page, "Replan from here")).toBeDisabled();
  await expect(page.locator(".fix.stale")).toBeVisible();

  await button(page, "Stop").click();
  const rows = page.getByRole("table", { name: "Real arrivals" }).locator("tbody tr");
  await expect(rows).toHaveText([/Sample site\s*\d+:\d\d\s*\d+:\d\d/, /Mesa top.*Missed/]);
  await button(page, "Restore the targets that it set off with").click();
  await expect(app.legs).toHaveText([/1 → 2/, /2 → 3/]);
  expect(rover.bridge.received.filter(({ op }) => !/^(un)?subscribe$/.test(op))).toEqual([]);
});

slowTest("a run outlives a lost link and a reload, and is saved", async ({ page, app, rover }) => {
  await listenTo(rover, app);
  const place = await passFirstTarget(rover, app);
  rover.bridge.refuses = true;
  rover.bridge.drop();
  await expectSignal(page, "Reconnecting");
  rover.bridge.refuses = false;
  await expectSignal(page, "Live");
  rover.silence();

  // The recording is stored by itself, with no Stop.
  const csv = async () => readFileSync(await app.download(() => button(page, "Track CSV").click()), "utf8");
  await expectSignal(page, /Stale fix|Reconnecting/);
  await openFold(page, "Driven track");
  const storedRows = () =>
    page.evaluate(async () => {
      const result = (request) =>
        new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
      const database = await result(indexedDB.open((await indexedDB.databases())[0].name));
      const [file] = await result(database.transaction("files").objectStore("files").getAll());
      database.close();
      return JSON.parse(await file.text()).points.length + 1;
    });
  let recorded;
  await expect(async () => {
    const rows = await storedRows();
    recorded = await csv();
    expect(recorded.trim().split("\n")).toHaveLength(rows);
  }).toPass();
  expect(recorded).toMatch(/^time,lat,lon\n\d{4}-.*Z,38\./);
  await page.reload();
  await app.route();
  await openFold(page, "Driven track");
  expect(await csv()).toBe(recorded);
  const fold = await openFold(page, "Live position");
  await expect(fold.getByLabel("Topic")).toHaveValue("/gps/fix");
  await expect(readoutOf(page)).toHaveCount(0);

  rover.moveTo(place);
  await button(fold, "Continue the run").click();
  await expect(readoutOf(page)).toContainText("Next: 3 Mesa top");
  await button(page, "Stop").click();
  const saved = await app.download(() => button(page, "Save").click());
  await button(page, "Remove the track").click();
  await expect(page.locator(".driven")).toHaveCount(0);
  await app.pick(saved);
  await expect(page.getByRole("table", { name: "Real arrivals" })).toBeVisible();
  await button(page, "Remove the track").click();
  await app.pick(asFile("track.csv", recorded));
  await expect(page.getByRole("table", { name: "Real arrivals" })).toContainText(/Sample site\s*\d+:\d\d\s*\d+:\d\d/);
});

slowTest("a recording is one step to undo, and a new run keeps the old", async ({ page, app, rover }) => {
  await listenTo(rover, app);
  await passFirstTarget(rover, app);
  await button(page, "Undo").click();
  await expect(page.locator(".messages")).toContainText("Listening has stopped");
  await expect(page.locator(".driven, .fix, .readout")).toHaveCount(0);
  await button(page, "Redo").click();
  await expect(page.locator(".driven")).toHaveCount(1);
  await button(page, "Start a new run").click();
  await expectSignal(page, "Live");
  await button(page, "Recent work").click();
  await expect(
    page.getByRole("list", { name: "Recent work" }).getByRole("listitem").filter({ hasText: "Run of" }),
  ).toHaveCount(2);
});

slowTest("a phone's own location is read beside the map, with no network", async ({ page, context, app }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  const { points } = await app.route();
  await context.setOffline(true);
  const fold = await openFold(page, "Live position");
  await button(fold, "Start listening").click();
  await expect(app.alert).toContainText("Permission to use the location was refused");

  await context.grantPermissions(["geolocation"]);
  await button(fold, "Start listening").click();
  const expectAt = (latitude, longitude, text) =>
    expect(async () => {
      await context.setGeolocation({ latitude, longitude, accuracy: 3 });
      await expect(readoutOf(page)).toContainText(text, { timeout: 2000 });
    }).toPass();
  await expectAt(points[0].lat - 20 * METRE_DEG, points[0].lon, /Live\s*±3\.0 m.*Off the line\s*(19|20) m.*Past it/s);
  for (const part of [readoutOf(page), page.locator(".map"), page.locator(".fix")])
    await expect(part).toBeInViewport({ ratio: 1 });
  expect(await page.locator(".workspace").evaluate((all) => all.scrollWidth)).toBe(360);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).analyze();
    expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);
  }
  await expectAt(51.5, 0, "The rover is off this terrain.");
  await expect(readoutOf(page).getByRole("button").first()).toBeDisabled();
});

slowTest("a serial receiver is opened at its baud rate, and only read", async ({ page, app }) => {
  await page.evaluate(() => {
    const port = {
      async open({ baudRate }) {
        globalThis.baudRate = baudRate;
        port.readable = new ReadableStream({
          start(controller) {
            globalThis.say = (text) => controller.enqueue(new TextEncoder().encode(text));
          },
        });
      },
      async close() {},
      get writable() {
        throw new Error("Nothing may be written to the receiver.");
      },
    };
    Object.defineProperty(navigator, "serial", {
      value: { requestPort: async () => port, getPorts: async () => [port] },
    });
  });
  const [start] = (await app.route()).points;
  const fold = await openFold(page, "Live position");
  await fold.getByLabel("Listen to").selectOption("serial");
  await fold.getByLabel("Baud rate").fill("115200");
  await button(fold, "Start listening").click();
  await expect.poll(() => page.evaluate(() => globalThis.baudRate)).toBe(115_200);
  await expect(async () => {
    const fix = { ...start, time_s: (Date.now() / 1000) % 86_400 };
    await page.evaluate((text) => globalThis.say(text), gga(fix) + rmc(fix));
    await expect(readoutOf(page)).toContainText(/Live.*Off the line\s*0\.0 m/s, { timeout: 1000 });
  }).toPass();
});

slowTest("a dropped log is compared with the plan, and its settings are taken", async ({ page, app }) => {
  const drive = placesAlong(await app.route(), 1).map((place) => ({
    lat: place.lat + 0.8 * METRE_DEG * Math.sin(place.distance_m / 15),
    lon: place.lon,
    time_s: 36_000 + place.distance_m / 0.7,
  }));
  const points = drive.map(
    ({ lat, lon, time_s }) =>
      `<trkpt lat="${lat}" lon="${lon}"><time>${new Date(1000 * time_s).toISOString()}</time></trkpt>`,
  );
  const fold = page.locator(".driven-track[open]");
  await app.pick(asFile("rover.gpx", `<gpx><trk><trkseg>${points.join("")}</trkseg></trk></gpx>`));
  await expect(fold).toContainText("rover.gpx");
  await expect(fold).toContainText(/a speed of 0\.[67]\d* m\/s/);
  await app.pick(asFile("rover.nmea", drive.map((fix) => gga(fix) + rmc(fix)).join("")));
  await expect(fold).toContainText("rover.nmea");
  await expect(page.locator(".driven")).toHaveAttribute("d", /L/);
  const report = await app.download(() => page.getByLabel("Export").selectOption("report.html"));
  expect(readFileSync(report, "utf8")).toContain("rover.nmea");

  await button(fold, "Use these settings").click();
  const { rover } = await routeWhere(app, ({ rover }) => rover.speed_m_s < 1);
  expect(rover.speed_m_s).toBeCloseTo(0.7, 1);
  expect(rover.position_error_m).not.toBe(1.5);
  await app.pick(asFile("empty.nmea", "$GPGGA,,,,,,0,00,,,,,,,*66\n"));
  await expect(app.alert).toContainText("empty.nmea");
  await expect(fold).toContainText("rover.nmea");
});

slowTest("a target that is found ends its search", async ({ page, app, rover }) => {
  await button(page, "Edit waypoint 2").click();
  await app.set("Search radius (m)", "12");
  const route = await routeWhere(app, ({ stops }) => stops[1].search);
  await listenTo(rover, app);
  for (const place of placesAlong(route, 4, route.stops[1].point + 1)) rover.moveTo(place);
  await expect(async () => {
    await button(page, "Found it").click({ timeout: 2000 });
    expect((await app.mission()).waypoints[1].skip).toBe(true);
  }).toPass();
  await expect(app.legs).toHaveText([/R → 3/]);
});
