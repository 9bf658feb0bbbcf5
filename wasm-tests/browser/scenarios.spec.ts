import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cairn, ROOT, scratchFolder } from "../support/files.ts";
import { filesInFolder, filesInZip } from "../support/folders.ts";
import { CORS, folder, serve } from "../support/server.ts";
import { rollingGrid } from "../support/terrain.ts";
import { asFile, test as base, expect, SITE } from "./page.ts";

const EXAMPLES = join(ROOT, "web/scenarios/examples");
const exampleText = (name) => readFileSync(join(EXAMPLES, name), "utf8");

/** What a user does with the element. */
class ScenariosPage {
  constructor(page) {
    this.page = page;
    this.count = page.locator("cairn-scenarios .count");
    this.cards = page.getByRole("listbox", { name: "Configurations" }).getByRole("option");
    this.editor = page.locator(".cm-content");
    this.download = page.getByRole("button", { name: "Download configurations" });
  }

  async write(text) {
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  async save(button) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), button.click()]);
    return {
      name: download.suggestedFilename(),
      buffer: readFileSync(await download.path()),
      mimeType: "application/zip",
    };
  }
}

const test = base.extend({
  scenarios: async ({ page }, use) => {
    const server = await serve(folder(SITE, "/team/"));
    const scenarios = new ScenariosPage(page);
    await page.goto(`${server.origin}/team/#scenarios`);
    await expect(scenarios.count).toHaveText("24 configurations");
    await use(scenarios);
    server.close();
  },
  scratch: async ({ page: _ }, use) => {
    const scratch = scratchFolder();
    await use(scratch);
    scratch.remove();
  },
});

const slowTest = process.env.CAIRN_FULL ? test : test.skip;

test("an edit changes the gallery, and the zip holds what the command line writes", async ({
  page,
  scenarios,
  scratch,
}) => {
  const first = scenarios.cards.first();
  await expect(first.locator("image, .path, .start, .goal, .obstacle")).toHaveCount(7);
  const pathBefore = await first.locator(".path").getAttribute("points");

  const edited = exampleText("routes.vast").replace("num_paths: 3", "num_paths: 2").replace("seed: 43", "seed: 5");
  await scenarios.write(edited);
  await expect(scenarios.count).toHaveText("16 configurations");
  await expect(first.locator(".path")).not.toHaveAttribute("points", pathBefore);

  cpSync(EXAMPLES, scratch.file("in"), { recursive: true });
  writeFileSync(scratch.file("in/routes.vast"), edited);
  expect(cairn("native", ["vary", scratch.file("in/routes.vast"), "-o", scratch.file("out")]).status).toBe(0);
  const files = filesInZip((await scenarios.save(scenarios.download)).buffer);
  expect(Object.keys(files)).toHaveLength(16 * 4 + 1);
  expect(files).toEqual(filesInFolder(scratch.file("out")));

  await expect(page).toHaveURL(/num_paths%3A\+2/);
  await page.reload();
  await expect(scenarios.count).toHaveText("16 configurations");
});

test("a mistake is marked in its file, and the last gallery stays", async ({ page, scenarios }) => {
  await page.getByLabel("File", { exact: true }).selectOption("clinic.fpm");
  await expect(scenarios.editor).toContainText("Floor plan");
  await scenarios.write(exampleText("clinic.fpm").replace("length=corridor_width", "length=<b>"));
  await expect(page.getByRole("alert")).toContainText(
    'clinic.fpm, line 11: Expected a number or a variable, but found "<"',
  );
  await expect(scenarios.download).toBeDisabled();
  await expect(scenarios.count).toHaveText("24 configurations");

  await page.getByLabel("File", { exact: true }).selectOption("routes.vast");
  await page.getByRole("button", { name: "clinic.fpm, line 11" }).click();
  await expect(page.locator(".cm-lintRange-error")).toHaveText("<b>");
  await page.getByRole("button", { name: "Revert" }).click();
  await expect(scenarios.download).toBeEnabled();
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
});

test("thousands of configurations can be walked and filtered, and a plan is seen in 3D", async ({
  page,
  scenarios,
}) => {
  await page.getByLabel("Project").selectOption("A sweep of 2,400 runs");
  await expect(scenarios.count).toHaveText("2,400 configurations");
  await page.getByRole("listbox").press("End");
  await expect(scenarios.cards.last()).toContainText("sweep-1-2-10-10-12");
  await expect(page.getByLabel("scenario.config")).toContainText("robot: scrubber");
  expect(await scenarios.cards.count()).toBeLessThan(60);
  await page.getByLabel("Filter by name").fill("sweep-1-1-3-4-");
  await expect(scenarios.count).toHaveText("12 of 2,400 configurations");

  await page.getByRole("button", { name: "3D" }).click();
  // A picture of one colour packs into a few kilobytes.
  await expect.poll(async () => (await page.locator(".model canvas").screenshot()).length).toBeGreaterThan(15_000);
});

test("opens a folder, a zip and bare floorplans, and embeds from another origin", async ({
  page,
  scenarios,
  scratch,
}) => {
  await page.locator("input[webkitdirectory]").setInputFiles(EXAMPLES);
  await page.getByLabel("File", { exact: true }).selectOption("examples/surprises.vast");
  await expect(scenarios.count).toHaveText("12 configurations");
  await expect(scenarios.cards.first().locator(".trigger")).toBeVisible();
  const archive = await scenarios.save(page.getByRole("button", { name: "Sources" }));

  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "depot.fpm"));
    return transfer;
  }, exampleText("depot.fpm"));
  await scenarios.editor.dispatchEvent("drop", { dataTransfer });
  await expect(scenarios.count).toHaveText("1 configuration");

  await page.locator("cairn-scenarios input[multiple]").setInputFiles(archive);
  await expect(scenarios.count).toHaveText("32 configurations");

  writeFileSync(scratch.file("sources.zip"), archive.buffer);
  const library = await serve(
    async (path) => (path.endsWith(".zip") ? folder(scratch.path) : folder(SITE))(path),
    CORS,
  );
  const host = await serve(
    () => `<!doctype html><script type="module" src="${library.origin}/lib/cairn-scenarios.js"></script>
      <cairn-scenarios src="${library.origin}/sources.zip" entry="examples/surprises.vast"></cairn-scenarios>`,
  );
  await page.goto(host.origin);
  await expect(scenarios.count).toHaveText("12 configurations");
  for (const server of [library, host]) server.close();
});

test("the site that is open in Route serves as the map", async ({ page, scenarios, view }) => {
  await page.getByRole("link", { name: "Route" }).click();
  await view.route();
  await page.getByRole("link", { name: "Scenarios" }).click();
  await page.getByRole("button", { name: "Use Route's site" }).click();
  await expect(scenarios.count).toHaveText("12 configurations");
  await expect(page.getByLabel("scenario.config")).toContainText("boulders:");
  await expect(scenarios.cards.first().locator("image, .path")).toHaveCount(2);
});

slowTest(
  "coarse terrain from Route serves too, once, and its map is in the download",
  async ({ page, scenarios, view }) => {
    await page.getByRole("link", { name: "Route" }).click();
    await view.route();
    await view.pick(asFile("coarse.asc", String(rollingGrid(200)).replace("cellsize 1", "cellsize 10")));
    await view.expectSite("coarse.asc");
    await page.getByRole("link", { name: "Scenarios" }).click();
    for (let press = 0; press < 2; press++) {
      await page.getByRole("button", { name: "Use Route's site" }).click();
      await expect(page.getByLabel("scenario.config")).toContainText("map_file: site.yaml");
      await expect(page.locator("cairn-scenarios")).toHaveJSProperty("saved", true);
    }
    await expect(page.getByLabel("Project").getByRole("option", { name: "Outdoors" })).toHaveCount(1);
    const files = filesInZip((await scenarios.save(scenarios.download)).buffer);
    expect(Object.keys(files)).toEqual(expect.arrayContaining(["site.yaml", "site.pgm"]));
  },
);

test("files that a project asks for are taken one at a time, and a folder opens on a file that expands", async ({
  page,
  scenarios,
  scratch,
}) => {
  const give = (name, text = exampleText(name)) =>
    page.locator("cairn-scenarios input[multiple]").setInputFiles(asFile(name, text));
  await page.getByLabel("Filter by name").fill("nothing");
  const vast = exampleText("routes.vast").replace("clinic.variation", "plans/deep/clinic.variation");
  await give("mine.vast", vast);
  await expect(page.getByRole("alert")).toContainText("There is no file");
  for (const name of ["clinic.variation", "navigate.osc", "clinic.fpm"]) await give(name);
  await expect(scenarios.count).toHaveText("24 configurations");

  await give("other.vast", vast);
  await expect(page.getByRole("alert")).toContainText("There is no file");
  await give("depot.fpm");
  await expect(scenarios.count).toHaveText("1 configuration");

  cpSync(EXAMPLES, scratch.file("in"), { recursive: true });
  writeFileSync(scratch.file("in/broken.vast"), "version: 1\nconfiguration: 3\n");
  await page.locator("input[webkitdirectory]").setInputFiles(scratch.file("in"));
  await expect(scenarios.count).toHaveText("32 configurations");
});

test("missing files and bytes that are not UTF-8 are warned of, and a dropped file goes where it is missed", async ({
  page,
  scenarios,
}) => {
  const give = (name, buffer) =>
    page.locator("cairn-scenarios input[multiple]").setInputFiles({ name, buffer, mimeType: "text/plain" });
  const problems = page.locator("cairn-scenarios .problems");
  await give(
    "mine.vast",
    Buffer.from("# D\u00e9p\u00f4t\nconfiguration: [{name: g, parameters: [mesh_file: meshes/a.stl]}]", "latin1"),
  );
  await expect(problems).toContainText("meshes/a.stl is missing, and g needs it.");
  await expect(problems).toContainText("mine.vast, line 1: Characters that are not UTF-8");
  await give("a.stl", Buffer.from("solid"));
  await expect(problems).not.toContainText("is missing");
  expect(Object.keys(filesInZip((await scenarios.save(scenarios.download)).buffer))).toContain(
    "g/_config/meshes/a.stl",
  );

  await scenarios.editor.press("ControlOrMeta+End");
  await page.keyboard.insertText(" ");
  await expect(problems).toContainText("are now saved as");
  await page.getByRole("button", { name: "Revert" }).click();
  await expect(problems).toContainText("an edit would lose them");
});
