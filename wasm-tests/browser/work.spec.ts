// Work is kept, can be found again, and is said to be saved only when it is.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fixture, PLANE_MISSION, ROOT } from "../support/files.ts";
import { CORS, folder } from "../support/server.ts";
import { levelLas, rollingGrid } from "../support/terrain.ts";
import { asFile } from "./page.ts";
import { expect, expectSaved, goToTab, settled, slowTest, test } from "./workspaces.ts";

const DEM = asFile("plain.tif", readFileSync(fixture("same-ground/plain.tif")));
const WAYPOINTS = asFile("two.csv", PLANE_MISSION);
const ZONE = asFile(
  "zones.geojson",
  JSON.stringify({
    type: "Feature",
    properties: { radius: 1 },
    geometry: { type: "Point", coordinates: [-110.791915, 38.40639] },
  }),
);
const EXAMPLES = join(ROOT, "web/scenarios/examples");

async function startMission(view) {
  await view.pick([DEM, WAYPOINTS, ZONE]);
  await view.expectSite("plain.tif");
  return view.route();
}

async function recentWork(page) {
  const list = page.getByRole("list", { name: "Recent work" });
  if (!(await list.isVisible())) await page.getByRole("button", { name: "Recent work" }).click();
  return list;
}

async function openObstacles(page, site, state = "") {
  await page.goto(`${site.url}#obstacles${state}`);
  await settled(page, "obstacles");
  return page.getByLabel("Seed", { exact: true });
}

test("a mission outlasts other terrain and an example, and comes back whole", async ({ app, page }) => {
  await startMission(app);
  await page.getByLabel("Finish").selectOption("start");
  const route = await app.route();
  expect(route.zones).toHaveLength(1);

  await test.step("by Bring back", async () => {
    await app.pick(asFile("elsewhere.asc", rollingGrid(30)));
    await app.expectSite("elsewhere.asc");
    expect(await app.mission()).toMatchObject({ waypoints: [], zones: [] });
    await app.pick(DEM);
    await page.getByRole("button", { name: "Bring back the last 2" }).click();
    expect(await app.route()).toEqual(route);
  });

  await test.step("by Undo", async () => {
    await page.getByLabel("Examples").selectOption("synthetic");
    await app.expectSite("synthetic-badlands.laz");
    await page.keyboard.press("Control+z");
    await app.expectSite("plain.tif");
    expect(await app.route()).toEqual(route);
  });

  await test.step("by its name in the recent work, after a reload", async () => {
    await (await recentWork(page))
      .getByRole("button", { name: /^Name / })
      .first()
      .click();
    await page.getByLabel("Name of this work").fill("Finals <b>");
    await page.keyboard.press("Enter");
    await page.getByLabel("Examples").selectOption("synthetic");
    await app.expectSite("synthetic-badlands.laz");
    await page.reload();
    await app.expectSite("synthetic-badlands.laz");
    await (await recentWork(page)).getByRole("button", { name: /^Finals <b>/ }).click();
    await app.expectSite("plain.tif");
    expect(await app.route()).toEqual(route);
    await page.getByText("Details and corrections").click();
    await expect(page.getByText("To correct or crop it, open them again.")).toBeVisible();
  });

  await test.step("and when it is deleted, it is no longer said to be saved", async () => {
    const list = await recentWork(page);
    await list.getByRole("button", { name: "Delete Finals" }).click();
    await list.getByRole("button", { name: "Delete", exact: true }).click();
    await expect(list).not.toContainText("Finals");
    await expect(page.getByText("Not saved", { exact: true })).toBeVisible();
    await app.set("Width (m)", "0.6");
    await expectSaved(page);
  });
});

test("files that are opened together are taken together or not at all", async ({ app, page }) => {
  const [before, route] = [await app.mission(), await app.route()];
  const cut = asFile("cut.las", levelLas(20).subarray(0, 20_227));
  await app.pick([cut, WAYPOINTS, ZONE]);
  await expect(app.alert).toHaveText(/cut\.las/);
  await app.pick([DEM, asFile("bad.csv", "38.4, north")]);
  await expect(app.alert).toHaveText(/bad\.csv: Line 1/);
  // These are x and y, which only the terrain, once it is loaded, shows to be wrong.
  await app.pick([DEM, asFile("local.csv", "120.5, 400\n5, 300")]);
  await expect(app.alert).toHaveText(/local\.csv: Line 1/);
  expect(await app.route()).toEqual(route);
  await app.cancelDuring(() => app.pick([DEM, WAYPOINTS]));
  await expect(page.getByText("Opening was cancelled. Nothing has changed.")).toBeVisible();
  await expect(app.alert).toHaveCount(0);
  await app.expectSite("synthetic-badlands.laz");
  expect(await app.mission()).toEqual(before);
  await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
});

test("an edit during a load is saved, and so is own terrain after a link", async ({ page, view, host, site }) => {
  const files = folder(fixture("same-ground"));
  const data = await host((path) => (path === "/slow.tif" ? new Promise(() => {}) : files(path)), CORS);
  await page.goto(`${site.url}?${new URLSearchParams({ src: `${data.origin}/format-6.laz`, imagery: "none" })}`);
  await view.expectSite("format-6.laz");
  await startMission(view);
  await expectSaved(page);
  await page.getByText("Get terrain online").click();
  await page.getByLabel("Address of a terrain file").fill(`${data.origin}/slow.tif`);
  await page.keyboard.press("Enter");
  await expect.poll(() => data.requests).toContain("/slow.tif");
  await view.set("Climb (°)", "31");
  await expectSaved(page);
  await page.reload();
  await view.expectSite("plain.tif");
  await expect(page.getByLabel("Climb (°)")).toHaveValue("31");
});

slowTest("the page asks before it lets go of terrain that is not stored yet", async ({ app, page }) => {
  await app.expectSaved();
  await page.evaluate(() => {
    indexedDB.open = () => new EventTarget();
  });
  await app.pick(DEM);
  await app.expectSite("plain.tif");
  await expect(page.getByText("Saving…")).toBeVisible();
  await page.getByText("Terrain", { exact: true }).click();
  const [dialog] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
  expect(dialog.type()).toBe("beforeunload");
  await dialog.dismiss();
});

slowTest("a site file's zones are not doubled by opening it twice", async ({ app, page }) => {
  await startMission(app);
  await page.getByRole("button", { name: "Clear" }).click();
  const path = await app.download(() => page.getByRole("button", { name: "Save", exact: true }).click());
  for (const count of [3, 4]) {
    await app.pick(path);
    await expect((await recentWork(page)).getByRole("listitem")).toHaveCount(count);
    expect((await app.mission()).zones).toHaveLength(1);
  }
});

slowTest("a correction of the terrain is undone, and the points model survives a reload", async ({ app, page }) => {
  await app.pick([asFile("survey.laz", readFileSync(fixture("same-ground/format-6.laz"))), WAYPOINTS]);
  await app.expectSite("survey.laz");
  const route = await app.route();
  await page.getByText("Details and corrections").click();
  await page.getByLabel("Cell size (m)").fill("2");
  await page.getByRole("button", { name: "Load again" }).click();
  await expect(page.getByText("2.0 m cells")).toBeVisible();
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(page.getByText("2.0 m cells")).toHaveCount(0);
  expect(await app.route()).toEqual(route);

  await page.getByText("Route model: surface").click();
  await page.getByRole("combobox", { name: "Model" }).selectOption("points");
  const onNodes = await app.route();
  await expectSaved(page);
  await page.reload();
  expect(await app.route()).toEqual(onNodes);
});

test("keys that the page does not know survive edits, a link and a reload", async ({ page, view, site }) => {
  const [start, target] = [
    { lat: 38.38945, lon: -110.8013, colour: "red" },
    { lat: 38.39055, lon: -110.8012 },
  ];
  const zones = [{ center: { lat: 38.391, lon: -110.804 }, radius_m: 2, owner: "judges" }];
  const mission = JSON.stringify({ waypoints: [start, target], zones, briefing: { at: 9 } });
  await page.goto(`${site.url}#route?${new URLSearchParams({ v: "1", mission })}`);
  await view.route();
  await view.set("Radius of zone 1", "3");
  await page.getByRole("button", { name: "Edit waypoint 1" }).click();
  await view.set("Position", "38.38946, -110.8013");
  const expected = {
    waypoints: [{ ...start, lat: 38.38946 }, target],
    zones: [{ ...zones[0], radius_m: 3 }],
    briefing: { at: 9 },
  };
  await expect.poll(view.mission.bind(view)).toEqual({ ...expected, rover: expect.anything() });
  await page.reload();
  await view.route();
  const state = await view.element.evaluate((element) => element.state);
  expect(JSON.parse(new URLSearchParams(state).get("mission"))).toEqual(expected);
});

test("an edit survives a reload that is under way when the address follows it", async ({ page, site }) => {
  const seed = await openObstacles(page, site, "?v=1&size=64");
  await expectSaved(page);
  await page.route(site.url, (request) => setTimeout(() => request.continue(), 600));
  const loaded = page.waitForEvent("load");
  await seed.evaluate((input) => {
    input.value = "5";
    input.dispatchEvent(new Event("change"));
    location.reload();
  });
  await loaded;
  await expect(seed).toHaveValue("5");
});

test("what is being typed survives a reload, and Back never brings older edits over newer", async ({ page, site }) => {
  const seed = await openObstacles(page, site, "?v=1&size=64");
  await seed.fill("5");
  await seed.press("Enter");
  await expect(page).toHaveURL(/seed=5/);
  await goToTab(page, "scenarios");
  await goToTab(page, "obstacles");
  await seed.fill("6");
  await expect(page.locator("cairn-obstacles").getByText("Not saved", { exact: true })).toBeVisible();
  await page.reload();
  await expect(seed).toHaveValue("6");
  await page.goBack();
  await expect(page.locator("cairn-scenarios")).toBeVisible();
  await page.goBack();
  await expect(page).toHaveURL(/#obstacles\?v=1&size=64&seed=6$/);
  await expect(seed).toHaveValue("6");
});

test("two tabs on the same work each keep their own", async ({ page, context, site }) => {
  const pages = [page, await context.newPage()];
  const edit = async (tab, seed) => {
    await tab.getByLabel("Seed", { exact: true }).fill(seed);
    await tab.keyboard.press("Enter");
    await expectSaved(tab);
  };
  await openObstacles(pages[0], site);
  await edit(pages[0], "1");
  await expect(await openObstacles(pages[1], site)).toHaveValue("1");
  await edit(pages[1], "2");
  await expect((await recentWork(page)).getByRole("listitem")).toHaveText([/seed 2/, /seed 1/]);
  await edit(pages[0], "3");
  for (const [index, seed] of ["3", "2"].entries()) {
    await pages[index].reload();
    await expect(pages[index].getByLabel("Seed", { exact: true })).toHaveValue(seed);
  }
});

slowTest("links that were only looked at make room, and edited work never does", async ({ page, site }) => {
  await (await openObstacles(page, site, "?size=64&seed=100")).fill("101");
  await page.keyboard.press("Enter");
  for (let seed = 1; seed <= 9; seed++) {
    await expect(await openObstacles(page, site, `?size=64&seed=${seed}`)).toHaveValue(String(seed));
    await expectSaved(page);
  }
  const list = await recentWork(page);
  await list.getByRole("button", { name: "Show all 7" }).click();
  await expect(list.getByRole("listitem").last()).toContainText("seed 101");
  await page.getByRole("button", { name: "Start afresh" }).click();
  await expect(page.locator("cairn-obstacles")).toHaveJSProperty("state", "v=1");
});

slowTest("where the browser stores nothing, the page says so and works", async ({ page, site }) => {
  await page.addInitScript(() => {
    indexedDB.open = () => {
      throw new DOMException("Denied", "SecurityError");
    };
  });
  await openObstacles(page, site);
  await expect(page.getByRole("alert").last()).toHaveText(
    /not being autosaved: this browser lets the page store nothing/,
  );
  await expect(page.getByText("Not saved", { exact: true })).toBeVisible();
});

test("a dropped folder and edited examples are kept, and edits to files are undone", async ({ page, site }) => {
  const [editor, file] = [page.locator(".cm-content"), page.getByLabel("File", { exact: true })];
  const addComment = async (text) => {
    await editor.press("ControlOrMeta+Home");
    await page.keyboard.insertText(`# ${text}\n`);
  };
  await page.goto(`${site.url}#scenarios`);
  await settled(page, "scenarios");
  await addComment("In the example");
  await page.locator("input[webkitdirectory]").setInputFiles(EXAMPLES);
  await expect(file).toHaveValue("examples/coverage.vast");
  await expect(editor).toContainText("version");
  await addComment("In the folder");
  await expectSaved(page);
  await page.reload();
  await expect(editor).toContainText("In the folder");
  expect(await settled(page, "scenarios")).toHaveLength(32);

  await page.getByLabel("Project").selectOption("routes");
  await expect(editor).toContainText("In the example");
  await page.getByRole("button", { name: "Revert" }).click();
  await expect(editor).not.toContainText("In the example");
  await page.keyboard.press("Control+z");
  await expect(editor).toContainText("In the example");
  await page.getByLabel("Project").selectOption({ label: "examples" });
  await expect(editor).toContainText("In the folder");
});

slowTest("after a reload, Obstacles finds the site that Route has autosaved", async ({ app, page }) => {
  await app.pick(asFile("hills.asc", rollingGrid(100)));
  await app.expectSite("hills.asc");
  await expectSaved(page);
  await goToTab(page, "obstacles");
  const element = page.locator("cairn-obstacles");
  await element.getByLabel("Terrain").first().selectOption("site");
  await expect(element.getByLabel("Size (cells)")).toHaveValue("100");
  await element.getByText("Advanced").click();
  await element.getByLabel("Cell size (m)").fill("7");
  await page.keyboard.press("Enter");
  const costs = await settled(page, "obstacles");
  await page.reload();
  expect(await settled(page, "obstacles")).toEqual(costs);
  await element.getByRole("button", { name: "Refresh" }).click();
  expect(await settled(page, "obstacles")).toEqual(costs);
  await expect(page.getByRole("alert")).toHaveCount(0);
});
