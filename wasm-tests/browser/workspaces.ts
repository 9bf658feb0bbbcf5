import { CORS, folder, serve } from "../support/server.ts";
import { test as base, expect, SITE } from "./page.ts";

/** For each: the property with its result, a `state` that is not the default, and what shows that it took effect. */
export const WORKSPACES = {
  route: {
    result: "route",
    state: `v=1&mission=${JSON.stringify({
      waypoints: [
        { lat: 38.38945, lon: -110.8013, label: "A & <b>" },
        { lat: 38.39055, lon: -110.8012 },
      ],
      rover: { speed_m_s: 2 },
    })}`.replace(" & ", "+%26+"),
    summary: (element) => element.route && [element.route.time_s, element.mission.waypoints[0].label],
    download: "Download CSV",
  },
  obstacles: {
    result: "scene",
    state: "v=1&size=64&seed=7",
    summary: (element) => element.scene?.routes.map(({ cost }) => cost),
    download: "Download scene",
  },
  scenarios: {
    result: "campaign",
    state: "v=1&example=coverage",
    summary: (element) => element.campaign?.names,
    download: "Download configurations",
  },
  maze: {
    result: "flights",
    state: "v=1&maze.seed=7&t=1",
    summary: (element) => element.flights?.field.trajectory.at(-1),
    download: "Download",
  },
};

/** Waits for the element's result, and gives a little of it. */
export async function settled(scope, name, index = 0) {
  let summary;
  const element = scope.locator(`cairn-${name}`).nth(index);
  await expect
    .poll(async () => (summary = await element.evaluate(WORKSPACES[name].summary)), { intervals: [100] })
    .toBeTruthy();
  return summary;
}

/** Waits until the page says that all of it is stored. */
export function expectSaved(page) {
  return expect(page.getByText("Saved in this browser", { exact: true }).filter({ visible: true })).toBeVisible();
}

export async function goToTab(page, name) {
  await page.getByRole("navigation").getByRole("link", { name }).click();
  await expect(page.locator(`cairn-${name}`)).toBeVisible();
}

export const test = base.extend({
  /** `serve`, for as long as the test lasts. */
  host: async ({ page: _ }, use) => {
    const servers = [];
    await use(async (...args) => servers[servers.push(await serve(...args)) - 1]);
    for (const server of servers) server.close();
  },

  /** A copy of the site under a sub-path. */
  site: async ({ host }, use) => {
    const server = await host(folder(SITE, "/cairn/"), CORS);
    await use({ ...server, url: `${server.origin}/cairn/` });
  },

  /** Opens a page of another origin, which has the one script and `body`. */
  embed: async ({ page, host, site }, use) => {
    await use(async (body, files = {}) => {
      const script = `<script type="module" src="${site.url}lib/cairn-elements.js"></script>`;
      const server = await host((path) => (path === "/" ? `<!doctype html>${script}${body}` : files[path]));
      await page.goto(server.origin);
    });
  },
});

/** Left to `npm run test:full`. */
export const slowTest = process.env.CAIRN_FULL ? test : test.skip;

export { expect };
