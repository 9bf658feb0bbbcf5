// What all four classes promise alike: progress, cancelling, and nothing to free.
import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { Maze, Obstacles, Planner, Scenarios } from "../../dist/lib/cairn.js";
import { ROOT } from "../support/files.ts";

/** Work that would go on for many seconds. */
const LONG_CALLS = {
  Planner: async (call) => {
    const planner = new Planner();
    const { terrain, waypoints } = await planner.example();
    await planner.load(terrain);
    return planner.stress({ waypoints }, { trials: 10_000 }, call);
  },
  Obstacles: (call) => new Obstacles().exportScenes({ size: 256, count: 1000 }, call),
  Scenarios: (call) => {
    const path = { path_length: 8, num_paths: 20_000, robot_diameter: 0.3, seed: 1 };
    const variations = [
      { FloorplanGeneration: { name: ["map_file", "mesh_file"], floorplans: ["clinic.fpm"] } },
      { PathVariationRandom: path },
    ];
    const data = JSON.stringify({ version: 1, configuration: [{ name: "many", variations }] });
    return new Scenarios().expand(
      [{ name: `${ROOT}web/scenarios/examples/many.vast`, data }, `${ROOT}web/scenarios/examples/clinic.fpm`],
      call,
    );
  },
  Maze: async (call) => {
    const maze = new Maze();
    await maze.load({ maze: { rule: "peng", num_obstacles: 1000 } });
    return maze.spheres(10_000, call);
  },
};

test.each(Object.keys(LONG_CALLS))("%s reports progress, and stops at its signal", async (name) => {
  const controller = new AbortController();
  const reports = [];
  const onProgress = (progress) => {
    reports.push(progress);
    controller.abort();
  };
  await expect(LONG_CALLS[name]({ signal: controller.signal, onProgress })).rejects.toMatchObject({
    name: "AbortError",
  });
  expect(reports).toEqual([{ stage: expect.any(String), fraction: expect.any(Number) }]);
});

describe("Without close()", () => {
  /** Runs in a process of its own, where `await collect(n)` collects garbage until only n workers are left. */
  function printedBy(script) {
    const prelude = `
      import { Maze, Obstacles, Planner, Scenarios } from "cairn-planner";
      let workers = 0;
      process.on("worker", (worker) => (workers++, worker.on("exit", () => workers--)));
      async function collect(left) {
        do await new Promise((resolve) => setTimeout(() => resolve(gc()), 20));
        while (workers > left);
      }`;
    const args = ["--expose-gc", "--input-type=module", "--eval", prelude + script];
    return execFileSync(process.execPath, args, { cwd: ROOT, encoding: "utf8", timeout: 120_000 }).trim();
  }

  test("a dropped object's workers end", () => {
    const script = `
      await (async () => {
        const all = [new Planner(), new Obstacles(), new Scenarios(), new Maze()];
        const { terrain, waypoints } = await all[0].example();
        await all[0].load(terrain);
        await all[0].plan({ waypoints });
        await all[1].scene({ size: 64 });
        await all[2].expand("web/scenarios/examples/sweep.vast");
        await all[3].spheres(1);
        console.log(workers >= all.length);
      })();
      await collect(0);
      console.log(workers);`;
    expect(printedBy(script)).toBe("true\n0");
  });

  test("a call under way and a campaign outlive the object that they came from", () => {
    const script = `
      const campaign = await new Scenarios().expand("web/scenarios/examples/sweep.vast");
      const collecting = setInterval(gc, 5);
      const archive = await new Obstacles().exportScenes({ size: 128, count: 5 });
      clearInterval(collecting);
      await collect(1);
      console.log(archive.length > 0, (await campaign.configurations(0, 2)).length);`;
    expect(printedBy(script)).toBe("true 2");
  });
});
