import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { folder, serve } from "../support/server.ts";
import { asFile, test as base, expect, SITE } from "./page.ts";

/** What a user does with the element. */
class MazePage {
  constructor(page, origin) {
    this.page = page;
    this.origin = origin;
    this.element = page.locator("cairn-maze");
    this.canvas = page.locator(".view canvas");
    this.clock = page.locator(".clock");
    this.alert = page.getByRole("alert");
  }

  async open(state = "") {
    await this.page.goto(`${this.origin}/#maze${state && `?${state}`}`);
    await this.flights();
    await expect(this.button("Move the start")).toBeVisible();
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  read(property) {
    return this.element.evaluate((element, name) => element[name], property);
  }

  async flights() {
    await expect.poll(() => this.element.evaluate((element) => element.flights !== undefined)).toBe(true);
    return this.read("flights");
  }

  async fill(label, value) {
    await this.page.getByLabel(label, { exact: true }).and(this.page.locator("input")).fill(value);
    await this.page.keyboard.press("Enter");
  }

  /** The middle of the view, clear of the clock and the depth image, as a PNG. */
  async picture() {
    const { x, y, width, height } = await this.canvas.boundingBox();
    const clip = { x: x + 0.45 * width, y: y + 0.35 * height, width: 0.3 * width, height: 0.3 * height };
    return (await this.page.screenshot({ clip })).toString("base64");
  }

  /** Waits until the page has stopped drawing. */
  async rest() {
    const drawsInTenFrames = () =>
      this.page.evaluate(async () => {
        const before = window.gpu.draws;
        for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
        return window.gpu.draws - before;
      });
    await expect.poll(drawsInTenFrames).toBe(0);
  }
}

/** Counts what the page asks of the GPU. */
function watchGpu() {
  window.gpu = { draws: 0, frames: 0, uploads: 0 };
  const counters = {
    clear: "frames",
    bufferSubData: "uploads",
    drawArrays: "draws",
    drawElements: "draws",
    drawElementsInstanced: "draws",
  };
  for (const [name, counter] of Object.entries(counters)) {
    const original = WebGL2RenderingContext.prototype[name];
    WebGL2RenderingContext.prototype[name] = function (...args) {
      window.gpu[counter]++;
      return original.apply(this, args);
    };
  }
}

const test = base.extend({
  maze: async ({ page }, use) => {
    const server = await serve(folder(SITE, "/"));
    await page.addInitScript(watchGpu);
    await use(new MazePage(page, server.origin));
    server.close();
  },
});

// Without a GPU, every pixel costs time.
test.use({ viewport: { width: 900, height: 560 } });

test("the canvas draws and moves, pause stops it, and a step moves it once", async ({ maze, page }) => {
  await maze.open();
  const first = await maze.picture();
  await expect.poll(async () => (await maze.picture()) !== first).toBe(true);

  await maze.button("Pause").click();
  await maze.rest();
  const [paused, timeS] = [await maze.picture(), await maze.read("time")];
  await maze.rest();
  expect([await maze.picture(), await maze.read("time")]).toEqual([paused, timeS]);

  await page.getByRole("slider", { name: "Time" }).fill("2");
  await maze.rest();
  const depth = () => page.locator(".depth canvas").evaluate((canvas) => canvas.toDataURL());
  const atTwo = [await maze.picture(), await depth()];
  await maze.button("Step forward").click();
  await expect(maze.clock).toHaveText("2.05 s");
  await maze.rest();
  for (const picture of [await maze.picture(), await depth()]) expect(atTwo).not.toContain(picture);
  await maze.button("Step back").click();
  await maze.rest();
  expect([await maze.picture(), await depth()]).toEqual(atTwo);
});

test("the example shows the field hit and the safe planner not", async ({ maze, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await maze.open();
  const { safe, field } = await maze.flights();
  expect([safe.reached, safe.collisions, field.collisions > 0]).toEqual([true, 0, true]);
  await expect(page.getByRole("row", { name: /^Safe/ })).toContainText(`${safe.arrival_s.toFixed(2)} s`);
  await expect(page.locator(".marks i")).toHaveCount(field.collisions);

  await test.step("and, for reduced motion, waits to be played", async () => {
    await maze.rest();
    await expect(maze.clock).toHaveText("0.00 s");
    await maze.button("Play").click();
    await expect(maze.clock).not.toHaveText("0.00 s");
  });
});

test("a frame takes one upload, and as few draw calls for 1,000 spheres as for 10", async ({ maze, page }) => {
  const perFrame = async () => {
    await maze.rest();
    await page.evaluate(() => Object.assign(window.gpu, { draws: 0, frames: 0, uploads: 0 }));
    await maze.button("Step forward").click();
    await expect.poll(() => page.evaluate(() => window.gpu.uploads)).toBeGreaterThan(0);
    await maze.rest();
    const { draws, frames, uploads } = await page.evaluate(() => window.gpu);
    return { draws: draws / frames, uploads };
  };
  await maze.open("v=1&t=0.5&maze.num_obstacles=10&maze.obstacles_radius_bounds=[0.01,0.01]");
  const few = await perFrame();
  await maze.fill("Spheres", "1000");
  await expect.poll(async () => (await maze.read("scene")).maze.num_obstacles).toBe(1000);
  await maze.flights();
  expect(await perFrame()).toEqual({ draws: few.draws, uploads: 1 });
});

test("it rests off screen, and recovers from a lost context", async ({ maze }) => {
  await maze.open();
  await maze.element.evaluate((element) => element.style.setProperty("translate", "0 300vh"));
  await maze.rest();
  const timeS = await maze.read("time");
  await maze.rest();
  expect(await maze.read("time")).toBe(timeS);
  await maze.element.evaluate((element) => element.style.removeProperty("translate"));
  await expect.poll(() => maze.read("time")).not.toBe(timeS);

  await maze.button("Pause").click();
  await maze.rest();
  const before = await maze.picture();
  await maze.canvas.evaluate((canvas) => {
    window.loser = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
    window.loser.loseContext();
  });
  await expect.poll(async () => (await maze.picture()) === before).toBe(false);
  await maze.canvas.evaluate(() => window.loser.restoreContext());
  await expect.poll(async () => (await maze.picture()) === before).toBe(true);
});

test("a link reproduces what the user has set, added and moved", async ({ maze, page }) => {
  await maze.open("v=1&t=1.5");
  await maze.fill("Seed", "18446744073709551615");
  await maze.button("Add sphere").click();
  await maze.button("Move sphere 1").press("PageUp");
  const { x, y } = await maze.button("Move the goal").boundingBox();
  await page.mouse.move(x + 10, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + 30, y + 40, { steps: 3 });
  await page.mouse.up();
  const flights = await maze.flights();
  const scene = await maze.read("scene");
  expect(scene.maze).toMatchObject({ seed: "18446744073709551615", obstacles: [{ position: [0, 0.5, 0.85] }] });
  expect(scene.vehicle.goal[1]).toBeLessThan(0.5);
  expect(scene.vehicle.goal[2]).toBe(0.5);
  expect(flights.safe.trajectory.at(-1).slice(1)).toEqual(scene.vehicle.goal);

  await expect(page).toHaveURL(`${maze.origin}/#maze?${await maze.read("state")}`);
  await page.reload();
  expect([await maze.flights(), await maze.read("scene")]).toEqual([flights, scene]);
  await expect(maze.clock).toHaveText("1.50 s");
});

test("a link past the end of the flights leaves a scrubber that works", async ({ maze, page }) => {
  await maze.open("v=1&t=100");
  await maze.button("Step forward").click();
  await expect(maze.clock).toHaveText("100.05 s");
  const slider = page.getByRole("slider", { name: "Time" });
  await slider.fill("50");
  await expect(maze.clock).toHaveText("50.00 s");
  await expect(slider).toHaveAttribute("max", "101");
});

test("bad input is explained, and the scene stays", async ({ maze, page }) => {
  await maze.open("v=1&t=0&maze.seed=5");
  const scene = await maze.read("scene");
  await maze.fill("Radius (m) max", "3");
  await expect(maze.alert).toContainText("“Radius”: a radius of 3 m is too wide for the box");
  expect(await maze.read("scene")).toEqual(scene);
  await maze.fill("Radius (m) max", "0.2");
  await expect(maze.alert).toHaveCount(0);

  await page.getByText("Box", { exact: true }).click();
  await maze.fill("Upper corner (m) x", "1");
  await expect(maze.alert).toContainText("“Goal” has x = 2.5");
  await expect(maze.alert).toBeInViewport({ ratio: 1 });
  await expect(maze.button("Download")).toBeDisabled();
  await page.keyboard.press("Control+z");
  await expect(maze.alert).toHaveCount(0);

  await expect(page).toHaveURL(/radius_bounds/);
  await page.goto(`${maze.origin}/#maze?v=2`);
  await expect(maze.alert).toContainText("newer Cairn");
  expect((await maze.read("scene")).maze.seed).toBe(5);
});

test("a file is opened, Peng's rule grounds the safe planner, and both exports download", async ({ maze, page }) => {
  await maze.open("v=1&t=0&duration=1");
  const buffer = Buffer.from("maze:\n  rule: peng\n  num_obstacles: 2\n");
  await page.locator("input[type=file]").setInputFiles({ name: "quad.yaml", mimeType: "text/yaml", buffer });
  await expect(page.getByText("needs spheres that reflect exactly")).toBeVisible();
  const { safe, field } = await maze.flights();
  expect(safe).toBeUndefined();

  const download = async (label) => {
    await page.getByLabel("What to download").selectOption({ label });
    const [file] = await Promise.all([page.waitForEvent("download"), maze.button("Download").click()]);
    return readFileSync(await file.path(), "utf8");
  };
  expect(JSON.parse(await download("Trajectories, JSON")).flights).toEqual([field]);
  expect((await download("Sphere tracks, CSV")).trim().split("\n")).toHaveLength(1 + 2 * 21);
});

test("embedded, it takes a file and a seed, frees its worker, and downloads under 450 kB", async ({ page }) => {
  const pages = {
    "/": '<script type="module" src="lib/cairn-maze.js"></script><cairn-maze src="a.yaml" seed="9"></cairn-maze>',
    "/a.yaml": "maze: {num_obstacles: 7}",
  };
  const server = await serve((path) => pages[path] ?? folder(SITE)(path));
  await page.goto(server.origin);
  const maze = new MazePage(page);
  await expect.poll(async () => (await maze.read("scene"))?.maze).toMatchObject({ seed: 9, num_obstacles: 7 });
  const flights = await maze.flights();
  const fetched = server.requests.filter((path) => path.startsWith("/lib/"));
  expect(fetched).toContainEqual(expect.stringMatching(/maze\.wasm$/));
  const bytes = fetched.reduce((sum, path) => sum + gzipSync(readFileSync(join(SITE, path))).length, 0);
  expect(bytes).toBeLessThan(450_000);

  const element = await maze.element.elementHandle();
  await element.evaluate((node) => node.remove());
  await expect.poll(() => page.workers().length).toBe(0);
  await element.evaluate((node) => document.body.append(node));
  expect(await maze.flights()).toEqual(flights);
  await expect(maze.button("Move the goal")).toBeVisible();
  server.close();
});

test("tracks of any size open again as their scene, and Peng's own target is not passed over in silence", async ({
  maze,
  page,
}) => {
  await maze.open("v=1&t=0&duration=30&maze.seed=3&maze.num_obstacles=100");
  const scene = await maze.read("scene");
  await page.getByLabel("What to download").selectOption("tracks.json");
  const [file] = await Promise.all([page.waitForEvent("download"), maze.button("Download").click()]);
  const tracks = readFileSync(await file.path());
  expect(tracks.length).toBeGreaterThan(4_000_000);

  const schedule =
    "  - step: 1\n    planner_type: ObstacleAvoidance\n    params:\n      target_position: [1, 1.0, 0.5] # m\n      d0: 0.5\n";
  await page
    .locator("input[type=file]")
    .setInputFiles(asFile("quad.yaml", `maze: {seed: 8}\nplanner_schedule:\n${schedule}`));
  await expect(page.getByText("so its target_position had no effect")).toBeVisible();
  await page.locator("input[type=file]").setInputFiles(asFile("tracks.json", tracks));
  await expect.poll(() => maze.read("scene")).toEqual(scene);

  await maze.button("Close the depth image").click();
  await expect(page.locator(".depth canvas")).toBeHidden();
  await maze.button("Depth image").click();
  await expect(page.locator(".depth canvas")).toBeVisible();
});
