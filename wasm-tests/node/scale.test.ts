import { expect, test } from "vitest";
import { Planner } from "../../dist/lib/cairn.js";
import { levelLas } from "../support/terrain.ts";

test.runIf(process.env.CAIRN_FULL)("a survey of 4 by 4 km at 1 m loads and plans in WebAssembly", async () => {
  const planner = new Planner();
  const site = await planner.load({ name: "wide.las", data: levelLas(4000, 1) });
  expect(site.cells).toEqual([4000, 4000]);
  const route = await planner.plan({
    waypoints: [
      { x: 10, y: 10 },
      { x: 3990, y: 3010 },
    ],
  });
  expect(route.length_m).toBeCloseTo(Math.hypot(3980, 3000), 2);
  expect(await planner.memoryBytes()).toBeLessThan(2e9);
  planner.close();
});

test("nodes that cannot fit in WebAssembly are refused before any point is read", async () => {
  // Bounds of 4 by 4 km, and 1,000 records of 20 bytes for each that the file holds, by a Blob that repeats itself.
  const las = levelLas(400, 1);
  las.writeUInt32LE(1000 * 400 ** 2, 107);
  for (const offset of [179, 195]) las.writeDoubleLE(4000, offset);
  for (const offset of [131, 139]) las.writeDoubleLE(10, offset);
  const records = new Blob([las.subarray(227)]);
  const data = new Blob([las.subarray(0, 227), ...Array(1000).fill(records)]);
  const planner = new Planner();
  const stages = new Set();
  const options = { nodes: { cell_m: 1, points_per_cell: 5 }, onProgress: ({ stage }) => stages.add(stage) };
  await expect(planner.load({ name: "wide.las", data }, options)).rejects.toThrow(/would need about [\d.]+ GB/);
  expect(stages).not.toContain("Reading points");
  planner.close();
});
