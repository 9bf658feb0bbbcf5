import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Planner } from "../../dist/lib/cairn.js";
import { serveBucket } from "../support/bucket.ts";
import { fixture } from "../support/files.ts";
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

test("nodes that cannot fit in WebAssembly are refused before any point is fetched", async () => {
  // The index of a survey 4 km square, with 8 points a square metre.
  const ept = JSON.parse(readFileSync(fixture("indexed/ept-laszip/ept.json"), "utf8"));
  const bounds = [518_000, 4_253_000, 0, 522_000, 4_257_000, 4000];
  const nodes = Array.from({ length: 64 }, (_, index) => [`3-${index % 8}-${index >> 3}-0`, 2e6]);
  const files = {
    "/ept.json": { ...ept, bounds, boundsConforming: bounds, points: 128e6 },
    "/ept-hierarchy/0-0-0-0.json": Object.fromEntries([["0-0-0-0", 0], ...nodes]),
  };
  const bucket = await serveBucket(fixture("indexed"), ({ path }) => ({ file: JSON.stringify(files[path]) }));
  const planner = new Planner();
  const loading = planner.load(`${bucket.origin}/ept.json`, { nodes: { cell_m: 1, points_per_cell: 5 } });
  await expect(loading).rejects.toThrow(/would need about 7.5 GB/);
  expect(bucket.requests.filter(({ path }) => path.includes("ept-data"))).toEqual([]);
  planner.close();
  bucket.close();
});
