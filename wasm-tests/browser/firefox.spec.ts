import { existsSync, readdirSync, readFileSync } from "node:fs";
import puppeteer from "puppeteer-core";
import { findProgram } from "../../scripts/shell.ts";
import { cairn, fixture, PLANE_MISSION } from "../support/files.ts";
import { assertSameRoute } from "../support/same-route.ts";
import { expect, settled, slowTest, WORKSPACES } from "./workspaces.ts";

/** Through WebDriver BiDi. All but loopback goes to a proxy of ours, which refuses it. */
async function withFirefox(host, downloads, use) {
  const port = Number(new URL((await host(() => 403)).origin).port);
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findProgram("firefox-esr", "firefox"),
    defaultViewport: { width: 1360, height: 860 },
    extraPrefsFirefox: {
      "network.proxy.type": 1,
      "network.proxy.http": "127.0.0.1",
      "network.proxy.http_port": port,
      "network.proxy.ssl": "127.0.0.1",
      "network.proxy.ssl_port": port,
      "network.proxy.failover_direct": false,
      "network.proxy.allow_bypass": false,
      "network.dns.disabled": true,
      "browser.download.folderList": 2,
      "browser.download.dir": downloads,
    },
  });
  try {
    const firefox = await browser.newPage();
    const errors = [];
    firefox.on("pageerror", (error) => errors.push(error.message));
    await use(firefox);
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
}

async function settledIn(firefox, name) {
  const read = async () => (await firefox.$(`cairn-${name}`))?.evaluate(WORKSPACES[name].summary);
  await expect.poll(read).toBeTruthy();
  return read();
}

slowTest(
  "in Firefox, a survey and pasted waypoints give the native program's route and file",
  async ({ host, site }, info) => {
    const survey = fixture("same-ground/format-6.laz");
    const plan = ["plan", survey, "--waypoints", "-", "--json", "-o", info.outputPath("native.csv")];
    const native = cairn("native", plan, PLANE_MISSION).json;
    await withFirefox(host, info.outputDir, async (firefox) => {
      await firefox.goto(`${site.url}?imagery=none`);
      await settledIn(firefox, "route");
      const part = (selector) => firefox.waitForSelector(`cairn-route >>> ${selector}`);
      const read = (property) =>
        firefox
          .$eval("cairn-route", (element, name) => JSON.stringify(element[name] ?? null), property)
          .then(JSON.parse);
      await (await part("input[type=file]")).uploadFile(survey);
      await expect.poll(async () => (await read("site")).name).toBe("format-6.laz");
      await (await part("details:has(textarea) summary")).click();
      await (await part("textarea")).type(PLANE_MISSION);
      const echo = () =>
        firefox.$$eval("cairn-route >>> .echo .label", (labels) => labels.map(({ textContent }) => textContent));
      await expect.poll(echo).toEqual(["Base", "Post"]);
      await (await part("details:has(textarea) .primary:enabled")).click();
      await settledIn(firefox, "route");
      assertSameRoute(await read("route"), native);
      await (await part("footer .primary")).click();
      const text = (name) => existsSync(info.outputPath(name)) && readFileSync(info.outputPath(name), "utf8");
      await expect.poll(() => text("route.csv")).toBe(text("native.csv"));
    });
  },
);

slowTest(
  "in Firefox, each element of another origin gives what it does in Chromium, and downloads it",
  async ({ page, embed, host }, info) => {
    await withFirefox(host, info.outputPath(), async (firefox) => {
      for (const [index, [name, { state }]] of Object.entries(WORKSPACES).entries()) {
        await embed(`<cairn-${name} state='${state}'></cairn-${name}>`);
        await firefox.goto(page.url());
        expect(await settledIn(firefox, name)).toEqual(await settled(page, name));
        await (await firefox.waitForSelector(`cairn-${name} >>> footer .primary:enabled`)).click();
        await expect
          .poll(() => readdirSync(info.outputDir).filter((file) => /\.(csv|zip)$/.test(file)))
          .toHaveLength(index + 1);
      }
    });
  },
);
