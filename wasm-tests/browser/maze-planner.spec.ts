import { readFileSync } from "node:fs";
import { expect, test } from "./workspaces.ts";

/** The planner is set before the element is defined, as a host's own script would set it. */
const HOST = `
  <cairn-maze state="v=1&t=2&maze.seed=3" style="height: 600px"></cairn-maze>
  <script>
    document.querySelector("cairn-maze").planner = ({ position, goal }) => goal.map((to, axis) => 99 * (to - position[axis]));
  </script>`;

test.use({ viewport: { width: 900, height: 640 } });

test("a host's planner flies, is scored and is exported beside the others", async ({ page, embed }) => {
  await embed(HOST);
  const element = page.locator("cairn-maze");
  const button = (name) => page.getByRole("button", { name, exact: true });
  const downloadBy = async (name) => {
    const [file] = await Promise.all([page.waitForEvent("download"), button(name).click()]);
    return readFileSync(await file.path(), "utf8");
  };
  const row = page.getByRole("row", { name: /^Custom/ });
  await expect(row).toContainText("5.03 s");
  await expect(button("Custom")).toHaveAttribute("aria-pressed", "true");
  expect(await downloadBy("Download")).toMatch(/,safe\n.*,field\n.*\n5\.025,[^\n]*,custom\n$/s);

  await page.getByText("Score over many seeds").click();
  await page.getByLabel("How many").fill("2");
  await button("Score").click();
  const scores = page.getByRole("table", { name: "Scores" });
  await expect(scores.getByRole("row", { name: /^Successes/ })).toContainText(/(\d of 2\s*){3}/);
  expect((await downloadBy("Each seed's scores, CSV")).match(/^\d,\w+/gm).join(" ")).toBe(
    "3,safe 3,field 3,custom 4,safe 4,field 4,custom",
  );

  await test.step("another planner takes the old scores away, and its failure is shown", async () => {
    await element.evaluate((maze) => {
      maze.planner = () => {};
    });
    await expect(scores).toBeHidden();
    await expect(page.getByText("At 0 s, the planner returned nothing")).toBeVisible();
    const { summary } = await element.evaluate((maze) => maze.score(1));
    expect(summary[2].outcomes.planner_error).toBe(1);
    await expect(page.getByText("Custom did not arrive for 1 seed.")).toBeVisible();
  });

  await test.step("one that never answers can be cancelled, and taken away", async () => {
    await element.evaluate((maze) => {
      maze.planner = () => new Promise(() => {});
    });
    await button("Cancel").click();
    await expect(button("Cancel")).toBeHidden();
    await element.evaluate((maze) => {
      maze.planner = undefined;
    });
    await expect(row).toBeHidden();
    expect(await element.evaluate((maze) => Object.keys(maze.flights).sort())).toEqual(["field", "safe"]);
  });
});
