import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/files.ts";
import { folder } from "../support/server.ts";
import { levelLas } from "../support/terrain.ts";
import { SITE } from "./page.ts";
import { expect, settled, slowTest, test, WORKSPACES } from "./workspaces.ts";

/** As when the browser ends it: with no event and no answer. */
async function kill(page) {
  await expect.poll(() => page.workers().length).toBe(1);
  const [worker] = page.workers();
  await Promise.all([worker.waitForEvent("close"), worker.evaluate(() => void setTimeout(() => close()))]);
}

for (const [name, { state, download }] of Object.entries(WORKSPACES)) {
  (name === "scenarios" ? test : slowTest)(
    `${name} says that its worker died, restarts it and keeps the work`,
    async ({ page, site }) => {
      await page.goto(`${site.url}#${name}?${state}`);
      const before = await settled(page, name);
      const restarted = page.waitForEvent("worker");
      await kill(page);
      await expect(page.getByRole("alert")).toHaveText([/stopped and was restarted/]);
      await restarted;
      expect(await settled(page, name)).toEqual(before);

      await kill(page);
      await expect(page.getByRole("alert").first()).toHaveText(/stopped again/);
      await page.getByRole("button", { name: "Restart" }).click();
      await expect(page.getByRole("alert")).toHaveCount(0);
      expect(await settled(page, name)).toEqual(before);
      await Promise.all([
        page.waitForEvent("download"),
        page.getByRole("button", { name: download, exact: true }).click(),
      ]);
    },
  );
}

test("an edit that its worker dies under is not lost", async ({ page, site }) => {
  await page.goto(`${site.url}#maze?${WORKSPACES.maze.state}`);
  await settled(page, "maze");
  await page.workers()[0].evaluate(() => {
    self.postMessage = () => close();
  });
  await page.getByLabel("Seed", { exact: true }).fill("12");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toHaveText([/was restarted/]);
  await expect
    .poll(() => page.locator("cairn-maze").evaluate(({ scene, flights }) => flights && scene.maze.seed))
    .toBe(12);
});

test("a worker that dies in decoding a survey is replaced, and no point is lost", async ({ page, host }) => {
  // It stops answering when given its first part, and ends once the page can know of that.
  const dying = `{
    const post = postMessage;
    const watched = Promise.withResolvers();
    let isDying = false;
    addEventListener("message", ({ data }) => (isDying ||= data.path?.[0] === "decode"));
    self.postMessage = (message, ...rest) => {
      if (message.lifeLock) watched.resolve();
      if (message.lifeLock || !isDying) post(message, ...rest);
      else watched.promise.then(() => setTimeout(close));
    };
  }`;
  let workers = 0;
  const site = folder(SITE);
  const server = await host(async (path) => {
    if (path === "/") return "<!doctype html>";
    if (path === "/level.las") return levelLas(200);
    if (!path.endsWith("route-worker.js") || ++workers !== 2) return site(path);
    return dying + (await site(path));
  });
  await page.goto(server.origin);
  const { total, stages } = await page.evaluate(async () => {
    const { Planner } = await import("/lib/cairn.js");
    const stages = new Set();
    const info = await new Planner({ workers: 2 }).load("/level.las", { onProgress: ({ stage }) => stages.add(stage) });
    return { total: info.points.total, stages: [...stages] };
  });
  expect([total, workers]).toEqual([800 ** 2, 4]);
  expect(stages).toContain("Reading points (a worker stopped, and was restarted)");
});

const ROUTES = readFileSync(join(ROOT, "web/scenarios/examples/routes.vast"), "utf8");

/** Requests that need more memory than each worker has so far. */
const HUNGRY = {
  route: `${WORKSPACES.route.state}&options={"cell_m":0.2}`,
  obstacles: "v=1&size=1024",
  scenarios: `v=1&example=routes&file:routes.vast=${encodeURIComponent(ROUTES.replace("num_variations: 4", "num_variations: 300"))}`,
  maze: "v=1&maze.num_obstacles=100000&maze.obstacles_radius_bounds=[0.001,0.002]&t=0",
};

for (const [name, { state }] of Object.entries(WORKSPACES)) {
  slowTest(`${name} says that it is out of memory, and carries on`, async ({ page, site }) => {
    await page.goto(`${site.url}#${name}?${state}`);
    const before = await settled(page, name);
    await expect.poll(() => page.workers().length).toBe(1);
    await page.workers()[0].evaluate(() => {
      WebAssembly.Memory.prototype.grow = () => {
        throw new RangeError("Maximum memory size exceeded");
      };
    });
    await page.goto(`${site.url}#${name}?${HUNGRY[name]}`);
    await expect(
      page.getByText(name === "route" ? /Out of memory/ : /Out of memory|worker stopped/).first(),
    ).toBeVisible();
    await page.goto(`${site.url}#${name}?${state}`);
    await expect.poll(() => settled(page, name)).toEqual(before);
  });
}
