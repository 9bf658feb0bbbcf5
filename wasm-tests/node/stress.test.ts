import { readFileSync, writeFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { Planner } from "../../dist/lib/cairn.js";
import { cairn, scratchFolder } from "../support/files.ts";
import { rollingGrid } from "../support/terrain.ts";

const scratch = scratchFolder();
const terrain = scratch.file("rolling.asc");
writeFileSync(terrain, rollingGrid(80));
afterAll(() => scratch.remove());

const stress = (program, ...more) =>
  cairn(
    program,
    ["stress", terrain, "--waypoints", "-", "--trials", "20", "--seed", "3", ...more],
    "x,y\n10,10\n70,40\n20,70",
  );

test("both programs and the package give the same trials", async () => {
  const [native, wasm] = ["native", "wasm"].map((program) => stress(program, "--coverage", "0.48", "--json").json);
  expect(native.reachable_share).toBeGreaterThan(0);
  expect(native.reachable_share).toBeLessThan(1);
  expect(wasm).toEqual(native);

  const planner = new Planner();
  await planner.load({ name: "rolling.asc", data: readFileSync(terrain) });
  const waypoints = [
    { x: 10, y: 10 },
    { x: 70, y: 40 },
    { x: 20, y: 70 },
  ];
  const view = { south_west: { x: 0, y: 0 }, north_east: { x: 80, y: 80 }, width_px: 80, height_px: 80 };
  const { outcomes, heat } = await planner.stress({ waypoints }, { trials: 20, seed: 3, coverage: 0.48, view });
  await expect(planner.stress({ waypoints }, { trials: 0 })).rejects.toThrow(/trials is 0/);
  planner.close();
  expect(outcomes).toEqual(native.outcomes);
  expect([heat[(79 - 40) * 80 + 70], heat[79]]).toEqual([255, 0]);
});

test("the command reports for people, and writes the heat map", () => {
  const { stdout } = stress("native", "-o", scratch.file("heat.png"), "-o", scratch.file("heat.tif"));
  expect(stdout).toMatch(/Reachable +100.0%\n +Detour +median [-+]\d.*\n +Extra cost +median \+[1-9]/);
  expect(readFileSync(scratch.file("heat.png"), "latin1").slice(1, 4)).toBe("PNG");
  expect(cairn("native", ["info", scratch.file("heat.tif"), "--json"]).json).toMatchObject({
    cells: [80, 80],
    height_m: [0, 1],
  });

  const overwriting = cairn("native", ["stress", scratch.file("heat.tif"), "-o", scratch.file("heat.tif")]);
  expect([overwriting.status, overwriting.stderr]).toEqual([2, expect.stringMatching(/would overwrite the terrain/)]);
  expect(stress("native", "-o", scratch.file("heat.csv")).stderr).toMatch(/\.png or \.tif/);
});

test("the report gives the coverage that was reached", () => {
  expect(stress("native", "--min-size-m", "200", "--max-size-m", "300").stdout).toMatch(/with 0.0% of the site/);
});

test("when every trial is cut, it says so, and the picture shows where", () => {
  writeFileSync(scratch.file("wide.yaml"), "width_m: 4");
  const pictures = ["0.4", "0.5"].map((coverage) => {
    const picture = scratch.file(`cut-${coverage}.png`);
    const { json } = stress(
      "native",
      "--rover",
      scratch.file("wide.yaml"),
      "--coverage",
      coverage,
      "-o",
      picture,
      "--json",
    );
    expect([json.reachable_share, json.detour, json.warnings.at(-1)]).toEqual([
      0,
      null,
      expect.stringMatching(/Every trial was cut/),
    ]);
    return readFileSync(picture, "base64");
  });
  // With no heat in either, only the cuts can differ.
  expect(pictures[0]).not.toBe(pictures[1]);
});
