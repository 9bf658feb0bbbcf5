// The other specs run in Chromium. These take Firefox and WebKit through the same day's work as each other.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cairn, fixture, PLANE_MISSION, ROOT } from "../support/files.ts";
import { openFirefox } from "../support/firefox.ts";
import { filesInFolder, filesInZip } from "../support/folders.ts";
import { assertSameRoute } from "../support/same-route.ts";
import { openWebKit } from "../support/webkit.ts";
import { test as base, expect as baseExpect, settled, WORKSPACES } from "./workspaces.ts";

const BROWSERS = { Firefox: openFirefox, WebKit: openWebKit };
const DOWNLOAD_BUTTON = "footer .primary:enabled";
/** With no GPU, WebKit is slow. */
const expect = baseExpect.configure({ timeout: 180_000 });

const downloadsIn = (folder) => readdirSync(folder).filter((name) => /\.(csv|zip)$/.test(name));

async function settledIn(browser, name) {
  const read = () => browser.evaluate(`cairn-${name}`, WORKSPACES[name].summary);
  await expect.poll(read).toBeTruthy();
  return read();
}

for (const [browserName, open] of Object.entries(BROWSERS)) {
  const test = base.extend({
    downloads: ({ page: _ }, use, info) => {
      mkdirSync(info.outputPath("downloads"));
      return use(info.outputPath("downloads"));
    },

    /** All that it asks for beyond loopback goes to a proxy of ours, which refuses it. */
    other: async ({ host, downloads }, use) => {
      const proxy = await host(() => 403);
      const browser = await open({ proxy: proxy.origin, downloads });
      await use(browser);
      await browser.close();
      expect(browser.errors).toEqual([]);
    },
  });

  test.describe(`in ${browserName}`, () => {
    test.skip(!process.env.CAIRN_FULL, "Left to `npm run test:full`.");
    test.slow();

    test("a survey and pasted waypoints give the native program's route and file, and survive a reload", async ({
      other,
      site,
      downloads,
    }, info) => {
      const survey = fixture("same-ground/format-6.laz");
      const plan = ["plan", survey, "--waypoints", "-", "--json", "-o", info.outputPath("native.csv")];
      const native = cairn("native", plan, PLANE_MISSION).json;
      const read = (reader) => other.evaluate("cairn-route", reader);
      const expectNativeRoute = async () => {
        await settledIn(other, "route");
        assertSameRoute(JSON.parse(await read(({ route }) => JSON.stringify(route))), native);
      };

      await other.goto(`${site.url}?imagery=none`);
      await settledIn(other, "route");
      await other.openFile("cairn-route", "input[type=file]", survey);
      await expect.poll(() => read(({ site }) => site.name)).toBe("format-6.laz");

      await other.click("cairn-route", "details:has(textarea) summary");
      await other.type("cairn-route", "textarea", PLANE_MISSION);
      const echoed = ({ shadowRoot }) =>
        [...shadowRoot.querySelectorAll(".echo .label")].map((label) => label.textContent);
      await expect.poll(() => read(echoed)).toEqual(["Base", "Post"]);
      await other.click("cairn-route", "details:has(textarea) .primary:enabled");
      await expectNativeRoute();

      await other.click("cairn-route", DOWNLOAD_BUTTON);
      const text = (path) => existsSync(path) && readFileSync(path, "utf8");
      await expect.poll(() => text(join(downloads, "route.csv"))).toBe(text(info.outputPath("native.csv")));

      await expect.poll(() => read(({ saved }) => saved)).toBe(true);
      await other.reload();
      await expectNativeRoute();
    });

    test("a folder gives the native program's configurations, and survives a reload", async ({
      other,
      site,
      downloads,
    }, info) => {
      const project = info.outputPath("project");
      const isWanted = (path) => !path.endsWith(".vast") || path.endsWith("surprises.vast");
      cpSync(join(ROOT, "web/scenarios/examples"), project, { recursive: true, filter: isWanted });
      const vary = ["vary", join(project, "surprises.vast"), "--json", "-o", info.outputPath("native")];
      const names = cairn("native", vary).json.configurations.map(({ name }) => name);

      await other.goto(`${site.url}#scenarios`);
      expect(await settledIn(other, "scenarios")).not.toEqual(names);
      await other.openFolder("cairn-scenarios", "input[webkitdirectory]", project);
      await expect.poll(() => settledIn(other, "scenarios")).toEqual(names);

      await expect.poll(() => other.evaluate("cairn-scenarios", ({ saved }) => saved)).toBe(true);
      await other.reload();
      expect(await settledIn(other, "scenarios")).toEqual(names);

      await other.click("cairn-scenarios", DOWNLOAD_BUTTON);
      const downloaded = () => filesInZip(readFileSync(join(downloads, downloadsIn(downloads)[0])));
      await expect(() => expect(downloaded()).toEqual(filesInFolder(info.outputPath("native")))).toPass();
    });

    test("each element of another origin gives what it does in Chromium, and downloads it", async ({
      other,
      page,
      embed,
      downloads,
    }) => {
      for (const [index, [name, { state }]] of Object.entries(WORKSPACES).entries()) {
        await embed(`<cairn-${name} state='${state}'></cairn-${name}>`);
        await other.goto(page.url());
        expect(await settledIn(other, name)).toEqual(await settled(page, name));
        await other.click(`cairn-${name}`, DOWNLOAD_BUTTON);
        await expect.poll(() => downloadsIn(downloads)).toHaveLength(index + 1);
      }
    });
  });
}
