import { readFileSync } from "node:fs";
import { folder, serve } from "../support/server.ts";
import { test as base, expect, SITE } from "./page.ts";

const test = base.extend({
  address: async ({ page }, use) => {
    const server = await serve(folder(SITE, "/"));
    await page.goto(`${server.origin}/#obstacles`);
    await use(`${server.origin}/`);
    server.close();
  },
});

/** Waits for the scene now chosen, and gives all of it but the grids. */
async function sceneOn(page) {
  await expect.poll(() => page.locator("cairn-obstacles").evaluate(({ scene }) => Boolean(scene))).toBe(true);
  return page.locator("cairn-obstacles").evaluate(({ scene: { height_m, mask, placed_by, ...rest } }) => rest);
}

async function enter(page, label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Tab");
}

/** The share of the scene that is painted as obstacle. */
const paintedShare = (page) =>
  page.locator("canvas.mask").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((alpha, at) => at % 4 === 3 && alpha > 0).length / canvas.width ** 2;
  });

test("it opens on a solved scene, and a link reproduces what the user makes of it", async ({
  page,
  address,
  view,
  context,
}) => {
  const first = await sceneOn(page);
  await expect(page.locator(".route")).toHaveCount(6);
  expect(await paintedShare(page)).toBe(first.ratio_actual);

  await page.getByLabel("Size (cells)").selectOption("128");
  await enter(page, "Seed", "9");
  await page.getByLabel("Coverage up to").fill("0.45");
  await page.getByLabel("Distribution of n").selectOption("beta");
  await page.getByLabel("Highest exponent n").fill("-1");
  const drawn = await sceneOn(page);
  expect(drawn.shapes.map(({ n }) => n)).toEqual(drawn.shapes.map(() => 0.5));

  const box = await page.locator(".scene").boundingBox();
  const cell = (row, col) => ({
    x: box.x + ((col + 0.5) * box.width) / 128,
    y: box.y + ((row + 0.5) * box.height) / 128,
  });
  await view.drag(cell(...drawn.start), cell(20, 100));
  await page.getByRole("button", { name: /^Goal/ }).press(drawn.goal[1] > 0 ? "ArrowLeft" : "ArrowRight");
  const moved = await sceneOn(page);
  expect([moved.start, Math.abs(moved.goal[1] - drawn.goal[1]), moved.routes[0].cells[0]]).toEqual([
    [20, 100],
    1,
    [20, 100],
  ]);
  // These thin stars happen to fence the goal in.
  await expect(page.getByText("Obstacles cut the start off from the goal.")).toBeVisible();

  await expect(page).toHaveURL(/#obstacles\?v=1&size=128&seed=9&start=20,100&goal=/);
  const other = await context.newPage();
  await other.goto(address + new URL(page.url()).hash);
  expect(await sceneOn(other)).toEqual(moved);
});

test("the replay adds shape after shape, and ends with why it stopped", async ({ page, address: _ }) => {
  const { shapes, ratio_actual } = await sceneOn(page);
  const caption = page.locator(".replay p");
  await page.getByLabel("Placement step").fill("2");
  await expect(caption).toContainText(/^Shape 2 .* is added/);
  await expect(page.locator(".route")).toHaveCount(0);
  expect(await paintedShare(page)).toBe(shapes[1].ratio);

  await page.getByLabel("Placement step").fill(String(shapes.length));
  await expect(caption).toContainText("above the target");
  await page.getByRole("button", { name: "Play", exact: true }).click();
  await expect(caption).toContainText("It stopped because the next would cover");
  expect(await paintedShare(page)).toBe(ratio_actual);
});

test("the explorer counts the cells of a diamond", async ({ page, address: _ }) => {
  for (const [label, position] of Object.entries({ "Exponent n": 0, Rotation: 0, "Width 2a": 8, "Height 2b": 8 })) {
    await page.locator(".explorer").getByLabel(label).fill(String(position));
  }
  await expect(page.locator(".explorer figcaption")).toContainText("41 cells");
});

test("the scene and a batch download as PASSAGE's files", async ({ page, address }) => {
  await page.goto(`${address}#obstacles?v=1&size=64&index=5`);
  const download = async (name) => {
    await sceneOn(page);
    const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
    const tensors = readFileSync(await file.path(), "latin1").match(/(?<=64\/train\/tensors\/N000\/E000\/)\d+/g);
    return [file.suggestedFilename(), [...new Set(tensors)].map(Number)];
  };
  await expect(page.getByLabel("Index")).toHaveValue("5");
  expect(await download("Download scene")).toEqual(["scene-64-42-5.zip", [5]]);
  await page.getByLabel("Scenes in the batch").fill("3");
  expect(await download("Batch of")).toEqual(["scenes-64-42.zip", [0, 1, 2]]);
});

test("a bad setting, file or link is named, and the scene stays", async ({ page, address }) => {
  await sceneOn(page);
  const alert = page.getByRole("alert");
  const open = (text) =>
    page
      .locator("input[type=file]")
      .last()
      .setInputFiles({ name: "config.yaml", mimeType: "text/yaml", buffer: Buffer.from(text) });
  await open("obstacles:\n  ratio_max: 30");
  await expect(alert).toContainText("obstacles.ratio_max is 30");
  await open("obstacles:\n  ratio_max: 0.05");
  await expect(page.getByLabel("Coverage up to")).toHaveValue("0.05");
  expect((await sceneOn(page)).ratio_target).toBeLessThan(0.05);

  await enter(page, "Seed", "0.5");
  await expect(alert).toContainText("“Seed” is 0.5");
  await expect(page.locator(".route")).toHaveCount(6);
  await page.goto(`${address}#obstacles?v=2`);
  await expect(alert).toContainText(["“Seed” is 0.5", "newer version"]);
});

test("a dropped route is drawn and scored on whichever scene is shown", async ({ page, address }) => {
  await page.goto(`${address}#obstacles?v=1&size=64&index=2&splits=train=80,test=20`);
  await expect(page.locator(".split")).toContainText("in the split test");
  const { cells } = (await sceneOn(page)).routes[5];
  const drop = async (text) => {
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "mine.csv"));
      return transfer;
    }, text);
    await page.locator(".scene").dispatchEvent("drop", { dataTransfer });
  };
  const section = page.getByRole("region", { name: "Your route" });
  await drop(`row;col\n${cells.map((cell) => cell.join(";")).join("\n")}`);
  await expect(section.getByRole("row", { name: "Energy" }).getByRole("cell").last()).toHaveText("+0.0%");
  await expect(page.locator(".own").last()).toHaveAttribute("points", cells.map(([r, c]) => `${c},${r}`).join(" "));

  await drop("1,2\nthree,4");
  await expect(page.getByRole("alert")).toContainText("Line 2");
  await expect(section.getByRole("table")).toBeVisible();
  await page.getByRole("button", { name: "Next" }).click();
  await expect(section).toContainText(`It goes from ${cells[0]} to ${cells.at(-1)}, and not from`);
  await expect(page.locator(".own-fault")).toHaveCount(1);
  await section.getByRole("button", { name: "Remove" }).click();
  await expect(page.locator(".own")).toHaveCount(0);
});

test("it crops the terrain that its host offers", async ({ page, address: _ }) => {
  const builtIn = await sceneOn(page);
  const offer = (side) =>
    page.locator("cairn-obstacles").evaluate((element, side) => {
      const height_m = Float32Array.from({ length: side ** 2 }, (_, at) => at % side);
      element.ground = async () => (side ? { name: "Ramp", cells: [side, side], cell_m: [2, 2], height_m } : undefined);
    }, side);
  await offer(0);
  await page.getByLabel("Terrain").first().selectOption("site");
  await expect(page.getByRole("alert")).toContainText("Route has no site open");

  await offer(90);
  await page.getByLabel("Terrain").first().selectOption("site");
  await expect(page.getByLabel("Size (cells)")).toHaveValue("90");
  expect(await sceneOn(page)).toMatchObject({ size: 90, pixel_size_m: 2, origin: [0, 0] });

  await page.getByLabel("Terrain").first().selectOption("built_in");
  await page.getByLabel("Size (cells)").selectOption("256");
  expect(await sceneOn(page)).toEqual(builtIn);
});
