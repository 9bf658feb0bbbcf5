// What release 0.1.0 stored still opens. That release wrote every file of the fixture, and the results that they gave.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/files.ts";
import { expect, expectSaved, settled, slowTest, test } from "./workspaces.ts";

const FOLDER = join(ROOT, "wasm-tests/fixtures/release-0.1.0");
const { work, synthetic_work, links } = JSON.parse(readFileSync(join(FOLDER, "stored.json"), "utf8"));
const DATABASE = "cairn /cairn/";

/** Puts records into a database of the first version, from a page of the site that runs nothing. */
async function storeAsFirstVersion(page, site, record, siteFile) {
  await page.goto(`${site.url}icon.svg`);
  await page.evaluate(
    async ([name, record, bytes]) => {
      const opening = indexedDB.open(name);
      opening.onupgradeneeded = () => opening.result.createObjectStore("work");
      await new Promise((resolve) => opening.addEventListener("success", resolve));
      const table = opening.result.transaction("work", "readwrite").objectStore("work");
      table.put(record, "work");
      table.put(bytes && new Blob([new Uint8Array(bytes)]), "site");
      await new Promise((resolve) => table.transaction.addEventListener("complete", resolve));
      opening.result.close();
    },
    [DATABASE, record, siteFile && [...readFileSync(join(FOLDER, siteFile))]],
  );
}

/** The versions of the records in one table, after setting them all to `version` if that is given. */
function versionsIn(page, tableName, version) {
  return page.evaluate(
    async ([name, tableName, version]) => {
      const resultOf = (request) =>
        new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
      const database = await resultOf(indexedDB.open(name));
      const table = database.transaction(tableName, "readwrite").objectStore(tableName);
      const records = (await resultOf(table.getAll())).filter((record) => record?.version);
      if (version) for (const record of records) table.put({ ...record, version });
      await new Promise((resolve) => table.transaction.addEventListener("complete", resolve));
      database.close();
      return records.map((record) => record.version);
    },
    [DATABASE, tableName, version],
  );
}

test("its autosave opens whole, now and after the next reload", async ({ page, view, site }) => {
  await storeAsFirstVersion(page, site, work, "autosave.cairn");
  await page.goto(site.url);
  for (let visit = 0; visit < 2; visit++) {
    await view.expectSite("format-6.laz");
    expect((await view.route()).zones).toHaveLength(1);
    expect(await view.mission()).toMatchObject(work.mission);
    await expect(page.getByLabel("Imagery", { exact: true })).toHaveValue("usgs");
    await expectSaved(page);
    if (visit === 0) await page.reload();
  }
});

slowTest("its autosave of the synthetic site opens whole", async ({ page, view, site }) => {
  await storeAsFirstVersion(page, site, synthetic_work);
  await page.goto(site.url);
  await view.route();
  expect(await view.mission()).toMatchObject(synthetic_work.mission);
});

test("its site file and its links open whole", async ({ page, view, site }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  for (const name of ["obstacles", "scenarios", "maze", "route"]) {
    const { state, shown } = links[name];
    await page.goto(`${site.url}#${name}?${state}`);
    const result = await settled(page, name);
    // A later planner may find another route for the same mission.
    if (name === "route") expect(await view.mission()).toMatchObject(shown);
    else expect(result).toEqual(shown);
  }
  await view.pick(join(FOLDER, "saved.cairn"));
  await view.expectSite("format-6.laz");
  await view.route();
  expect(await view.mission()).toMatchObject(work.mission);
});

test("work saved by a newer Cairn is refused by name, and left as it is", async ({ page, view, site }) => {
  await page.goto(`${site.url}#obstacles`);
  await page.getByRole("button", { name: "Next" }).click();
  await expectSaved(page);
  await page.goto(`${site.url}icon.svg`);
  expect(await versionsIn(page, "entries", 7)).toEqual([2]);
  await page.goto(`${site.url}#obstacles`);
  await expect(view.alert).toHaveText(/left as it is: it is version 7, from a newer Cairn/);
  await settled(page, "obstacles");
  await expectSaved(page);
  expect((await versionsIn(page, "entries")).sort()).toEqual([2, 7]);
});

slowTest("so is a record of the first table that is from a newer Cairn", async ({ page, view, site }) => {
  await storeAsFirstVersion(page, site, { ...synthetic_work, version: 7 });
  await page.goto(site.url);
  await expect(view.alert).toHaveText(/version 7, from a newer Cairn/);
  await view.route();
  expect(await versionsIn(page, "work")).toEqual([7]);
});
