import { fixture, PLANE_MISSION } from "../support/files.ts";
import { folder, serve } from "../support/server.ts";
import { rollingGrid } from "../support/terrain.ts";
import { expect, SITE, test } from "./page.ts";

async function startWork(app) {
  await app.drop(fixture("same-ground/format-6.laz"));
  await app.expectSite("format-6.laz");
  await app.paste(PLANE_MISSION);
  await app.page.getByLabel("Finish").selectOption("start");
  await app.page.getByLabel("Width (m)").fill("0.6");
  await app.page.keyboard.press("Tab");
  await expect.poll(async () => (await app.mission()).rover.width_m).toBe(0.6);
  const route = await app.route();
  await app.expectSaved();
  return route;
}

test("work survives a reload, and Save opens on a page that never saw the survey", async ({ app, page }) => {
  const route = await startWork(app);
  await page.reload();
  await app.expectSite("format-6.laz");
  expect(await app.route()).toEqual(route);

  const saved = await app.download(() => page.getByRole("button", { name: "Save", exact: true }).click());
  await page.getByLabel("Width (m)").fill("2");
  await page.keyboard.press("Tab");
  await page.getByLabel("Examples").selectOption("synthetic");
  await app.expectSite("synthetic-badlands.laz");
  await app.pick(saved);
  await app.expectSite("format-6.laz");
  expect(await app.route()).toEqual(route);
  await expect(page.getByLabel("Width (m)")).toHaveValue("0.6");
});

test("a crash in mid-write leaves the last whole save", async ({ app, context, page }) => {
  const route = await startWork(app);
  // The page hangs once the new mission has been put, and before its site has.
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value, key) {
      if (value instanceof Blob) {
        console.log("mid-write");
        for (;;);
      }
      return put.call(this, value, key);
    };
  });
  const session = await context.newCDPSession(page);
  const hung = page.waitForEvent("console", (message) => message.text() === "mid-write");
  void app.pick(fixture("rough.laz")).catch(() => {});
  await hung;
  const crashed = page.waitForEvent("crash");
  void session.send("Page.crash").catch(() => {});
  await crashed;

  const again = new app.constructor(await context.newPage());
  await again.page.goto(page.url());
  await again.expectSite("format-6.laz");
  expect(await again.route()).toEqual(route);
});

test("a full disk is reported, and the last save stays", async ({ view: app, context, page }) => {
  const server = await serve(folder(SITE));
  // Chromium remembers how much room it had, so the quota is set before the first write.
  const session = await context.newCDPSession(page);
  await session.send("Storage.overrideQuotaForOrigin", { origin: server.origin, quotaSize: 400_000 });
  await page.goto(server.origin);
  await app.route();
  const route = await startWork(app);
  await app.pick({ name: "hills.asc", mimeType: "text/plain", buffer: rollingGrid(1000) });
  await expect(app.alert).toHaveText(/not being autosaved: this browser's storage is full/);
  await page.reload();
  await app.expectSite("format-6.laz");
  expect(await app.route()).toEqual(route);
  server.close();
});
