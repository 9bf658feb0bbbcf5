import { fixture, PLANE_MISSION } from "../support/files.ts";
import { CORS, folder, terrariumTile } from "../support/server.ts";
import { expect, settled, slowTest, test, WORKSPACES } from "./workspaces.ts";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

async function copy(page, what) {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await page.getByRole("button", { name: `Copy ${what}` }).click();
  const read = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(read).not.toBe("");
  return read();
}

async function reopen(page, address) {
  await page.goto("about:blank");
  await page.goto(address);
}

for (const [name, { state }] of Object.entries(WORKSPACES)) {
  (name === "obstacles" ? test : slowTest)(
    `the link and the embed code of ${name} show the same again`,
    async ({ page, embed, host, site }) => {
      await embed(`<cairn-${name} state='${state}'></cairn-${name}>`);
      const shown = await settled(page, name);
      const [link, code] = [await copy(page, "link"), await copy(page, "embed code")];
      expect(link).toContain(`${site.url}#${name}?v=1`);
      await page.goto(link);
      expect(await settled(page, name)).toEqual(shown);
      await page.goto((await host(() => code)).origin);
      expect(await settled(page.frameLocator("iframe"), name)).toEqual(shown);
    },
  );
}

test("a link carries terrain by its address, never a local file, and spares the autosave", async ({
  page,
  view,
  host,
  site,
}) => {
  const data = await host(folder(fixture("same-ground")), CORS);
  await page.goto(
    `${site.url}?${new URLSearchParams({ src: `${data.origin}/format-6.laz`, waypoints: PLANE_MISSION, imagery: "none" })}`,
  );
  const route = await view.route();
  const link = await copy(page, "link");
  expect(link).toContain("?imagery=none#route");

  await reopen(page, `${site.url}?imagery=none`);
  await view.drop(fixture("same-ground/plain.tif"));
  await view.expectSite("plain.tif");
  await view.expectSaved();
  await page.getByRole("button", { name: "Copy link" }).click();
  await expect(page.getByText("A link cannot carry terrain that is on this computer.")).toBeVisible();

  await page.goto(link);
  await view.expectSite("format-6.laz");
  expect(await view.route()).toEqual(route);
  await page.getByLabel("Finish").selectOption("start");
  await expect(page).toHaveURL(/finish/);
  await reopen(page, site.url);
  await view.expectSite("plain.tif");
});

slowTest("a link carries terrain from a tile server", async ({ page, view, host, site }) => {
  const server = await host(terrariumTile, CORS);
  const tiles = { bounds: [38.405, -110.794, 38.408, -110.79], url: `${server.origin}/{z}/{x}/{y}.png`, max_zoom: 14 };
  await page.goto(`${site.url}#route?${new URLSearchParams({ tiles: JSON.stringify(tiles) })}`);
  await expect(page.locator(".site-name")).toBeVisible();
  await view.paste(PLANE_MISSION);
  const route = await view.route();
  await reopen(page, await copy(page, "link"));
  expect(await view.route()).toEqual(route);
});

test("a damaged or newer link says so", async ({ page, view, site }) => {
  for (const [state, message] of [
    ['mission={"waypoints":[{"lat":38', /damaged at mission/],
    ['mission={"waypoints":[],"zones":[{}]}', /damaged at mission/],
    ["tiles=null", /damaged at tiles/],
    ["v=2", /newer Cairn/],
  ]) {
    await page.goto(`${site.url}#route?${state}`);
    await expect(view.alert).toHaveText(message);
  }
});

test("where the clipboard is closed, the link is shown", async ({ page, host, site }) => {
  await page.goto(
    (await host(() => `<iframe width="900" height="640" src="${site.url}?embed#obstacles?size=64"></iframe>`)).origin,
  );
  await page.context().clearPermissions();
  const frame = page.frameLocator("iframe");
  await frame.getByRole("button", { name: "Copy link" }).click();
  await expect(frame.getByLabel("Text to copy")).toHaveValue(`${site.url}#obstacles?v=1&size=64`);
});
