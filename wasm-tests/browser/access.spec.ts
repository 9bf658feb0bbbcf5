import AxeBuilder from "@axe-core/playwright";
import { expect, settled, slowTest, test, WORKSPACES } from "./workspaces.ts";

async function seriousViolations(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`));
}

async function tabTo(page, control) {
  for (let presses = 0; presses < 150; presses++) {
    if (await control.evaluate((element) => element.matches(":focus"))) return;
    await page.keyboard.press("Tab");
  }
  throw new Error(`Tab does not reach ${control}.`);
}

async function replaceText(page, control, text) {
  await tabTo(page, control);
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type(text);
}

async function press(page, control) {
  await expect(control).toBeEnabled();
  await tabTo(page, control);
  await page.keyboard.press("Enter");
}

async function typeSeed(page) {
  await replaceText(page, page.getByLabel("Seed", { exact: true }), "5");
  await page.keyboard.press("Enter");
}

/** Each changes the result, with keys alone. */
const EDITS = {
  async route(page) {
    await press(page, page.getByText("Paste coordinates"));
    await replaceText(
      page,
      page.getByLabel("Coordinates, one waypoint a line"),
      "38.38945, -110.8013\n38.39055, -110.8012",
    );
    await press(page, page.getByRole("button", { name: "Use these" }));
  },
  obstacles: typeSeed,
  async scenarios(page) {
    await tabTo(page, page.getByLabel("Project"));
    await page.keyboard.press("ArrowDown");
  },
  maze: typeSeed,
};

for (const [name, { download }] of Object.entries(WORKSPACES)) {
  const check = name === "obstacles" ? test : slowTest;

  check(`${name}: the main job by keyboard at phone width`, async ({ page, site }) => {
    await page.setViewportSize({ width: 360, height: 740 });
    await page.emulateMedia({ reducedMotion: "reduce" });
    await page.goto(`${site.url}#${name}`);
    const before = await settled(page, name);
    await expect(page.getByRole("link", { name: "Maze" })).toBeInViewport({ ratio: 1 });
    await EDITS[name](page);
    await expect.poll(() => settled(page, name)).not.toEqual(before);
    const button = page.getByRole("button", { name: download, exact: true });
    await Promise.all([page.waitForEvent("download"), press(page, button)]);
    await expect(button).toBeInViewport({ ratio: 1 });
    expect(await page.locator(".workspace").evaluate((all) => all.scrollWidth)).toBe(360);
    expect(await seriousViolations(page)).toEqual([]);
  });

  slowTest(`${name}: axe finds nothing serious, light, dark or read-only`, async ({ page, site }) => {
    await page.emulateMedia({ reducedMotion: "reduce" });
    await page.goto(`${site.url}#${name}`);
    await settled(page, name);
    await page.locator("details").evaluateAll((folds) => {
      for (const fold of folds) fold.open = !fold.textContent.includes("Get terrain online");
    });
    // Tall, since axe passes over the contrast of what is scrolled away.
    await page.setViewportSize({ width: 1100, height: 2600 });
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      expect(await seriousViolations(page)).toEqual([]);
    }
    await page.locator(`cairn-${name}`).evaluate((element) => element.toggleAttribute("readonly"));
    expect(await seriousViolations(page)).toEqual([]);
  });
}
