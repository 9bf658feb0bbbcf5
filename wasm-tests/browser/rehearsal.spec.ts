import { readFileSync } from "node:fs";
import { fixture, HAS_SAMPLES, KNOWN_MISSIONS, sample } from "../support/files.ts";
import { asFile, expect, test } from "./page.ts";

const rehearsalOf = (page) => page.getByRole("region", { name: "Rehearsal" });

test("the corridor is to scale, narrow places are shown, and a rehearsal finds them", async ({ page, app }) => {
  const widthPx = () => page.locator(".corridor:not(.narrow)").getAttribute("stroke-width").then(Number);
  const [route, firstPx] = [await app.route(), await widthPx()];
  const linePx = await page.locator(".route-line").evaluate((line) => line.getTotalLength());
  expect(firstPx / linePx / (3.8 / route.length_m)).toBeCloseTo(1, 1);
  await page.getByRole("button", { name: "Zoom in" }).click();
  await expect.poll(widthPx).toBeCloseTo(2 * firstPx, 1);

  const section = rehearsalOf(page);
  await section.getByRole("button", { name: "Rehearse" }).click();
  await expect(section).toContainText("0% of 100 runs break a limit");
  await expect(section).toContainText("This is a model");
  await expect(page.locator(".map .track")).toHaveCount(12);

  await app.set("GNSS error (m)", "8");
  await expect(page.locator(".map .track")).toHaveCount(0);
  await expect(page.getByText(/The route is narrow in/)).toBeVisible();
  await expect(page.locator(".corridor.narrow")).toHaveAttribute("d", /L/);
  await page.getByText(/^\d+ narrow places?$/).click();
  await expect(page.getByRole("list", { name: "Narrow places" }).getByRole("button")).toHaveCount(
    (await app.route()).narrow.length,
  );
  await section.getByText("Rehearsal settings").click();
  await section.getByLabel("Autopilot").selectOption("px4");
  await section.getByRole("button", { name: "Rehearse" }).click();
  await expect(section.getByRole("list", { name: "Where runs break a limit" })).toBeVisible();
  await expect(page.locator(".map .track.breach").first()).toBeAttached();
});

test("steering and the starting heading are set in the page, and kept", async ({ page, app }) => {
  await app.set("Turn radius (m)", "3");
  await page.getByText("Advanced", { exact: true }).click();
  await app.set("Start heading (°)", "90");
  await page.getByLabel("May reverse").check();
  await app.set("Tilt in turns (°)", "20");
  await app.set("Tilt in turns (°)", "");
  const settings = { min_turn_radius_m: 3, allow_reverse: true, max_turn_tilt_deg: null };
  await expect.poll(async () => (await app.route()).rover).toMatchObject(settings);
  const [start, next] = (await app.route()).points;
  expect(next.lat).toBeCloseTo(start.lat, 7);
  await app.expectSaved();
  await page.reload();
  await app.route();
  expect(await app.mission()).toMatchObject({ heading_deg: 90, rover: settings });
});

test("a datum that is off can be corrected, even once the file is gone", async ({ page, app }) => {
  await app.pick(fixture("same-ground/plain.tif"));
  await app.expectSite("plain.tif");
  const centre = () => app.element.evaluate(({ site }) => site.center);
  const before = await centre();
  await app.expectSaved();
  await page.reload();
  await page.getByRole("button", { name: "Move the terrain 1.5 m to match GNSS" }).click();
  await expect(page.getByRole("button", { name: /Move the terrain/ })).toHaveCount(0);
  expect(((await centre()).lat - before.lat) * 111_000).toBeCloseTo(0.39, 1);
});

test("a mission on the competition site is planned, rehearsed and exported", async ({ page, app }) => {
  test.skip(!HAS_SAMPLES, "It needs the samples.");
  const name = "dem/mdrs_urc2024_site_1m_cog.tif";
  await app.pick([asFile("site.tif", readFileSync(sample(name))), asFile("targets.csv", KNOWN_MISSIONS[name])]);
  await app.expectSite("site.tif");
  await expect(app.legs).toHaveCount(2);
  await expect(page.getByText(/The route is narrow in one place/)).toBeVisible();
  await rehearsalOf(page).getByRole("button", { name: "Rehearse" }).click();
  await expect(rehearsalOf(page)).toContainText(/\b\d% of 100 runs break a limit/);

  const exported = (format) => app.download(() => page.getByLabel("Export").selectOption(`route.${format}`));
  expect(readFileSync(await exported("param"), "utf8")).toContain("WP_SPEED,1");
  const plan = await exported("plan");
  await app.drop(plan);
  await expect(page.getByText("Passed:")).toBeVisible();
  await expect(page.locator(".map .track")).toHaveCount(0);
  await rehearsalOf(page).getByRole("button", { name: "Rehearse" }).click();
  await expect(rehearsalOf(page)).toContainText(/\b\d% of 100 runs break a limit/);
});

test("an export says what it leaves out", async ({ page, app }) => {
  await app.drawSquareAround(await app.pointOnRoute(0.3), 12);
  await expect.poll(async () => (await app.route()).zones.length).toBe(1);
  await app.download(() => page.getByLabel("Export").selectOption("route.waypoints"));
  await expect(page.locator(".messages")).toContainText("carries no fence");
});
