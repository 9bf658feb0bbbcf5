import { afterAll, expect, test } from "vitest";
import { Obstacles } from "../../dist/lib/cairn.js";

const obstacles = new Obstacles();
afterAll(() => obstacles.close());

const sum = (values) => values.reduce((total, value) => total + value, 0);
const slope = (side) => ({
  cells: [side, side],
  height_m: Float32Array.from({ length: side ** 2 }, (_, at) => at % side),
});

test("a scene's shapes, mask, coverage and six routes agree with each other", async () => {
  const scene = await obstacles.scene({ size: 128, seed: 3, obstacles: { ratio_max: 0.5 } });
  const added = scene.shapes.filter(({ verdict }) => verdict === "added");
  const masks = await Promise.all(added.map((shape) => obstacles.rasterize(shape, 128)));
  expect(added.length).toBeGreaterThan(1);
  expect(scene.mask).toEqual(scene.mask.map((_, at) => Number(masks.some((mask) => mask[at]))));
  expect(sum(scene.mask) / 128 ** 2).toBe(scene.ratio_actual);

  const { height_m, start, goal } = scene;
  expect(scene.routes).toHaveLength(6);
  for (const { objective, variant, cost, cells } of scene.routes) {
    const mask = variant === "obstacles" ? scene.mask : undefined;
    expect(await obstacles.solve({ cells: [128, 128], height_m, mask, start, goal, objective })).toMatchObject({
      cost,
      cells,
    });
  }
});

test("shapes avoid a start that the caller places", async () => {
  const drawn = await obstacles.scene({ size: 64 });
  const { center } = drawn.shapes.find(({ verdict }) => verdict === "added");
  const moved = await obstacles.scene({ size: 64, start: center });
  expect([moved.start, moved.goal, moved.origin]).toEqual([center, drawn.goal, drawn.origin]);
  expect(moved.shapes.find((shape) => `${shape.center}` === `${center}`).verdict).toBe("covers_endpoint");
});

test("a grid with no way through has no cost", async () => {
  const problem = { cells: [3, 1], height_m: [0, Number.NaN, 0], start: [0, 0], goal: [0, 2] };
  expect(await obstacles.solve(problem)).toMatchObject({ cost: null, cells: [] });
});

test("the caller's terrain outlasts a bad one, a cancel and a closed worker", async () => {
  const own = new Obstacles();
  expect(await own.useTerrain(slope(70))).toMatchObject({ largest_size: 70 });
  await expect(own.useTerrain({ cells: [70, 71], height_m: [] })).rejects.toThrow(
    /height_m must have a value for each/,
  );
  const controller = new AbortController();
  const batch = own.exportScenes(
    { size: 64, count: 5000 },
    { signal: controller.signal, onProgress: () => controller.abort() },
  );
  await expect(batch).rejects.toMatchObject({ name: "AbortError" });
  own.close();
  const { height_m, origin } = await own.scene({ size: 64 });
  expect(height_m[10]).toBeCloseTo(origin[1] + 10, 3);
  own.close();
});

test("a configuration comes back with every key", async () => {
  expect(await obstacles.readConfig("\uFEFFobstacles:\r\n  ratio_max: 0.1\r\n")).toMatchObject({
    ratio_max: 0.1,
    shape: { n: { max: 80, distribution: { type: "log_uniform" } } },
    obstacle_penalty: 1e8,
  });
});

test.each([
  [/size is 32/, () => obstacles.scene({ size: 32 })],
  [/seed is 1.5/, () => obstacles.scene({ seed: 1.5 })],
  [/"sead" is not an option/, () => obstacles.scene({ sead: 1 })],
  [/start is row 256/, () => obstacles.scene({ start: [256, 0] })],
  [/goal must be \[row, col\]/, () => obstacles.scene({ goal: 5 })],
  [
    /distribution\.type is "normal"/,
    () => obstacles.scene({ obstacles: { shape: { n: { distribution: { type: "normal" } } } } }),
  ],
  [/count is 65, and an archive holds 64/, () => obstacles.exportScenes({ size: 1024, count: 65 })],
  [/n is 0/, () => obstacles.rasterize({ center: [0, 0], a: 1, b: 1, n: 0 }, 8)],
  [/mask must have/, () => obstacles.solve({ ...slope(2), mask: [0], start: [0, 0], goal: [1, 1] })],
])("a bad option is an error that names it: %s", async (pattern, call) => {
  await expect(call()).rejects.toMatchObject({ name: "CairnError", message: expect.stringMatching(pattern) });
});

test("a route is scored against each exact route of a scene", async () => {
  const options = { size: 64, seed: 3, obstacles: { ratio_max: 0.5 }, start: [0, 0], goal: [63, 63] };
  const { routes, mask } = await obstacles.scene(options);
  const scores = await obstacles.scoreRoute(await obstacles.readRoute(routes[5].cells.join("\n")), options);
  expect(scores.map(({ reference_cost }) => reference_cost)).toEqual(routes.map(({ cost }) => cost));
  expect(scores[5]).toMatchObject({ objective: "energy", status: "ok", cost_regret: 0, path_assd: 0 });

  const diagonal = Array.from({ length: 64 }, (_, at) => [at, at]);
  const straight = await obstacles.scoreRoute(diagonal, options);
  expect([straight[0].status, straight[3].status, straight[3].fault]).toEqual([
    "ok",
    "forbidden_step",
    diagonal.find(([at]) => mask[at * 65]),
  ]);
  await expect(obstacles.scoreRoute([[0, 0], [1]], options)).rejects.toThrow("route[1] must be [row, col]");
});

test("an archive has splits, and can be scored as it is", async () => {
  const zip = await obstacles.exportScenes({ size: 64, count: 5, splits: "train=80,test=20" });
  expect(await obstacles.score(zip, new Blob([zip]), { split: "test" })).toMatchObject({ scenes: 1, valid_rate: 1 });
  await expect(obstacles.score(zip, "routes")).rejects.toThrow("routes must be a ZIP archive");
});

test("flat scenes and cells that are not 30 m are warned of, and a least relief is kept", async () => {
  const own = new Obstacles();
  expect((await own.scene({ size: 64, min_relief_m: 150 })).relief_m).toBeGreaterThanOrEqual(150);
  await expect(own.scene({ size: 64, min_relief_m: 5000 })).rejects.toMatchObject({ settings: ["min_relief_m"] });

  const sea = { cells: [64, 64], cell_m: [1, 1], height_m: new Float32Array(64 * 64) };
  await own.useTerrain(sea);
  const warnings = [];
  await own.exportScenes({ size: 64, count: 2 }, { onWarning: (warning) => warnings.push(warning) });
  expect(warnings).toEqual([expect.stringContaining("pixel_size_m 1;"), expect.stringMatching(/^2 of the 2 .* flat/)]);
  expect((await own.scene({ size: 64, pixel_size_m: 1 })).warnings).toEqual([expect.stringContaining("is flat")]);
  expect((await own.solve({ ...sea, start: [0, 0], goal: [1, 1] })).warnings).toEqual([warnings[0]]);
  own.close();
});
