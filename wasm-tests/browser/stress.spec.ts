import { expect, test } from "./page.ts";

test("a stress test shows its findings and its heat, until the mission changes", async ({ page, app }) => {
  const section = page.getByRole("region", { name: "Stress test" });
  const run = async (fields) => {
    for (const [label, text] of Object.entries(fields)) await section.getByLabel(label).fill(text);
    await section.getByRole("button", { name: "Run test" }).click();
  };
  await section.getByText("Rocks and trials").click();
  await run({ "Rocks from": "9" });
  await expect(app.alert).toContainText("“Rocks from” is 9, which is above “Rocks up to”");

  await run({ "Rocks from": "1", Trials: "10000" });
  await page.getByRole("button", { name: "Cancel" }).click();
  await run({ Trials: "10", Coverage: "45" });
  await expect(section).toContainText(/[1-9]0% of 10 trials still reach every target/, { timeout: 120_000 });
  await expect(section).toContainText("Median detour");
  await expect(page.locator(".map .heat")).toBeVisible();
  await expect(page.locator(".map .cut").first()).toBeVisible();

  await page.getByLabel("Width (m)").fill("0.7");
  await page.keyboard.press("Tab");
  await expect(page.locator(".map .heat")).toHaveCount(0);
  await expect(section).not.toContainText("trials still reach");
});

test("Obstacles crops the site that is open in Route", async ({ page, app: _ }) => {
  await page.getByRole("link", { name: "Obstacles" }).click();
  const element = page.locator("cairn-obstacles");
  await element.getByLabel("Terrain").first().selectOption("site");
  await expect(element.getByRole("option", { name: "synthetic-badlands.laz" })).toBeAttached();
  await expect.poll(() => element.evaluate(({ scene }) => scene?.pixel_size_m)).toBe(1);
});
