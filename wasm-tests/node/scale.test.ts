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
