import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, afterEach, beforeEach, describe, expect, test } from "vitest";
import { DRIVABILITIES, MAP_GREYS, Scenarios } from "../../dist/lib/cairn.js";
import { cairn, fixture, HAS_SAMPLES, ROOT, sample, scratchFolder } from "../support/files.ts";
import { filesInFolder, filesInZip } from "../support/folders.ts";

const EXAMPLES = join(ROOT, "web/scenarios/examples");
const example = (name) => join(EXAMPLES, name);
const oneBlock = (block) => ({ name: "a.vast", data: JSON.stringify({ configuration: [{ name: "g", ...block }] }) });

const scenarios = new Scenarios();
let scratch;
beforeEach(() => {
  scratch = scratchFolder();
});
afterEach(() => scratch.remove());
afterAll(() => scenarios.close());

describe.each(["native", "wasm"])("the %s program", (program) => {
  test.each(["routes", "coverage", "surprises"])("writes the files of the package's zip for %s", async (name) => {
    const { status, json } = cairn(program, ["vary", example(`${name}.vast`), "-o", scratch.path, "--json"]);
    const campaign = await scenarios.expand(example(`${name}.vast`));
    expect([status, json.warnings]).toEqual([0, []]);
    expect(await campaign.configurations()).toMatchObject(json.configurations);
    expect(filesInZip(await campaign.zip())).toEqual(filesInFolder(scratch.path));
  });

  test("builds a floorplan, and variants of it", () => {
    const { json } = cairn(program, ["floorplan", example("depot.fpm"), "-o", scratch.path, "--json"]);
    expect(json).toMatchObject({ map: scratch.file("maps/depot.yaml"), mesh: scratch.file("3d-mesh/depot.stl") });
    cairn(program, ["floorplan", example("clinic.variation"), "-o", scratch.path, "--seed", "9", "--count", "2"]);
    expect(readdirSync(scratch.file("3d-mesh"))).toEqual(["clinic_10.stl", "clinic_9.stl", "depot.stl"]);
  });

  test("tells an impossible request from a bad file, and then writes nothing", () => {
    const vary = (from, to) => {
      const text = readFileSync(example("routes.vast"), "utf8").replace(
        "clinic.variation",
        example("clinic.variation"),
      );
      writeFileSync(scratch.file("a.vast"), text.replace(from, to));
      const { status, json } = cairn(program, ["vary", scratch.file("a.vast"), "-o", scratch.file("out"), "--json"]);
      return [status, json.error.code, existsSync(scratch.file("out"))];
    };
    expect(vary("path_length: 16.0", "path_length: 900")).toEqual([1, "no_route", false]);
    expect(vary("path_length: 16.0", "path_length: far")).toEqual([2, "bad_setting", false]);
  });
});

test("every file that an example's configurations name is in its download, with each map's image", async () => {
  const site = { cells: [240, 240], cell_m: [1, 1] };
  const drivability = new Uint8Array(240 * 240).fill(DRIVABILITIES.indexOf("any_heading"));
  const ground = await scenarios.mapOfGround({ ...site, drivability });
  // The sweep's 2,400 copies of one map would add only time.
  const shortened = (name) => readFileSync(example(name), "utf8").replaceAll("num_variations: 10", "num_variations: 1");
  const sources = [...readdirSync(EXAMPLES).map((name) => ({ name, data: shortened(name) })), ...ground];
  for (const { name: entry } of sources.filter(({ name }) => name.endsWith(".vast"))) {
    const campaign = await scenarios.expand(sources, { entry });
    const files = new Map((await scenarios.unpack(await campaign.zip())).map(({ name, data }) => [name, data]));
    const namedIn = (path) =>
      [...new TextDecoder().decode(files.get(path)).matchAll(/(?:_file|image): "?([^"\n]+)/g)].map(([, named]) =>
        join(dirname(path), named),
      );
    for (const name of campaign.names) {
      const named = namedIn(`${name}/_config/scenario.config`);
      const images = named.filter((path) => path.endsWith(".yaml")).flatMap(namedIn);
      expect(images, name).toHaveLength(1);
      expect([...named, ...images].filter((path) => !files.has(path))).toEqual([]);
    }
    expect(campaign.missing_files).toEqual([]);
  }
});

test("a search gives the same files and the same missing ones in the package and natively", async () => {
  const [, { search_space, seed, names }] = JSON.parse(readFileSync(fixture("../peers/search.json"), "utf8")).searches;
  const parameters = [{ map_file: "maps/here.yaml" }, { mesh_file: "gone.stl" }];
  const search = { strategy: "random", search_space, seed, per_batch: 3, budget: [{ batches: 2 }], parameters };
  mkdirSync(scratch.file("in/maps"), { recursive: true });
  // JSON.stringify would write the choice of 2.0 as 2.
  writeFileSync(scratch.file("in/a.vast"), JSON.stringify({ search }).replace(",2,3,null", ",2.0,3,null"));
  writeFileSync(scratch.file("in/maps/here.yaml"), "image: here.png");
  cpSync(fixture("map.png"), scratch.file("in/maps/here.png"));
  const { json } = cairn("native", ["vary", scratch.file("in/a.vast"), "-o", scratch.file("out"), "--json"]);
  const campaign = await scenarios.expand(scratch.file("in/a.vast"));
  expect(campaign.names).toEqual(names.slice(0, 6));
  const missing = [{ path: "gone.stl", configurations: campaign.names }];
  expect([json.missing_files, campaign.missing_files]).toEqual([missing, missing]);
  const files = filesInZip(await campaign.zip());
  expect(files).toEqual(filesInFolder(scratch.file("out")));
  expect(Object.keys(files)).toContain(`${names[5]}/_config/maps/here.png`);
});

test("a rover's and a maze's settings may use merge keys", () => {
  const file = scratch.file("merged.yaml");
  const failure = (text, ...command) => {
    writeFileSync(file, text);
    return cairn("native", [...command, file]).stderr;
  };
  const rover = "base: &base\n  max_climb_deg: steep\nrover:\n  <<: *base\n";
  const check = ["build", fixture("same-ground/format-6.laz"), "-o", scratch.file("site.cairn"), "--rover"];
  expect(failure(rover, ...check)).toMatch(/Line 2: .*max_climb_deg/);
  expect(failure(`${rover}  max_climb_deg: 20\n`, ...check)).not.toContain("Error");
  const maze = ["maze", "--config"];
  expect(failure("a: &a {num_obstacles: many}\nmaze: {<<: *a}", ...maze)).toContain('maze.num_obstacles has "many"');
});

test("the examples use every type of variation", async () => {
  const unknown = await scenarios.expand(oneBlock({ variations: [{ Other: {} }] })).catch((error) => error);
  const types = /The types are (.*)\./.exec(unknown.message)[1].split(", ");
  const text = readdirSync(EXAMPLES)
    .map((name) => readFileSync(example(name), "utf8"))
    .join();
  expect(types.filter((type) => text.includes(`${type}:`))).toHaveLength(10);
});

test("Gaussian draws are the same to the bit natively and in WebAssembly", async () => {
  const settings = { name: "v", num_variations: 5000, mean: 0, std: 1, seed: 1 };
  const file = oneBlock({ variations: [{ ParameterVariationDistributionGaussian: settings }] });
  writeFileSync(scratch.file(file.name), file.data);
  const native = cairn("native", ["vary", scratch.file(file.name), "--json"]).json.configurations;
  expect(await (await scenarios.expand(file)).configurations()).toMatchObject(native);
});

test("gives each configuration's scene, map and mesh", async () => {
  const campaign = await scenarios.expand(EXAMPLES, { entry: "surprises.vast" });
  const [first, second] = await campaign.configurations(0, 2);
  expect(first).toMatchObject({
    start: { x: 11.5, y: -2, yaw: 3.14 },
    obstacles: [{ shape: "box", width_m: 0.8, length_m: 0.6, x: first.trigger.x }],
    map_id: second.map_id,
  });
  expect(await campaign.map(first.map_id)).toMatchObject({ path: "maps/depot.yaml", cell_m: 0.05, has_mesh: true });
  expect(Math.max(...(await campaign.mesh(first.map_id)).filter((_, index) => index % 3 === 2))).toBe(3);
});

test("reads a PNG map, and survives a damaged one", async () => {
  const png = readFileSync(fixture("map.png"));
  const greys = async (data) => {
    const files = [oneBlock({ parameters: [{ map_file: "m.yaml" }] }), { name: "m.yaml", data: "image: m.png" }];
    return [...(await (await scenarios.expand([...files, { name: "m.png", data }])).map(0)).greys];
  };
  await expect(greys(png.subarray(0, 50))).rejects.toMatchObject({ code: "corrupt_file" });
  const { free, occupied, unknown } = MAP_GREYS;
  expect(await greys(png)).toEqual([free, occupied, unknown, occupied, unknown]);
});

test("takes a zip archive, and asks which .vast file is meant", async () => {
  const files = readdirSync(EXAMPLES).map((name) => ({ name: `in/${name}`, data: readFileSync(example(name)) }));
  writeFileSync(scratch.file("all.zip"), await scenarios.pack(files));
  expect((await scenarios.expand(scratch.file("all.zip"), { entry: "surprises.vast" })).names).toHaveLength(12);
  await expect(scenarios.expand(scratch.file("all.zip"))).rejects.toThrow(/entry: in\/coverage.vast, /);
});

test("a failed or cancelled expansion leaves the last campaign, and a newer one replaces it", async () => {
  const kept = await scenarios.expand(oneBlock({ parameters: [{ a: 1 }] }));
  await expect(scenarios.expand(example("outdoors.vast"))).rejects.toThrow(/line 7, column 15: .*no file .*site.yaml/);
  const controller = new AbortController();
  const draws = { name: "v", num_variations: 300, min: 0, max: 1 };
  const large = oneBlock({ variations: Array(2).fill({ ParameterVariationDistributionUniform: draws }) });
  const cancelled = scenarios.expand(large, { signal: controller.signal, onProgress: () => controller.abort() });
  await expect(cancelled).rejects.toMatchObject({ name: "AbortError" });
  expect((await kept.configurations())[0].parameters).toEqual({ a: 1 });

  const [older, newer] = await Promise.allSettled([scenarios.expand(large), scenarios.expand(oneBlock({}))]);
  expect([older.reason.name, newer.value.names]).toEqual(["AbortError", ["g"]]);
  await expect(kept.configurations()).rejects.toMatchObject({ code: "bad_usage" });
});

test("outdoors, paths keep to ground that allows any heading", async () => {
  // A strip across the site, open only at its northern end.
  const kindAt = (col, row) => (col >= 40 && col < 50 && row >= 10 ? "some_headings" : "any_heading");
  const drivability = Uint8Array.from({ length: 9000 }, (_, cell) =>
    DRIVABILITIES.indexOf(kindAt(cell % 100, cell / 100)),
  );
  const map = await scenarios.mapOfGround({ cells: [100, 90], cell_m: [1, 1], drivability });
  const poses = { start_pose: { x: 20, y: 10 }, goal_poses: [{ x: 70, y: 10 }] };
  const file = oneBlock({
    variations: [{ PathVariationRandom: { map_file: "site.yaml", robot_diameter: 1, ...poses } }],
  });
  const [{ path }] = await (await scenarios.expand([file, ...map])).configurations();
  expect(Math.max(...path.map(([, y]) => y))).toBeCloseTo(80.625);
});

test.skipIf(!HAS_SAMPLES)("each sample .vast file expands, or fails by naming its form or a missing map", () => {
  const outcomes = {};
  for (const path of readdirSync(sample("robovast"), { recursive: true }).filter((name) => name.endsWith(".vast"))) {
    if (path.includes("combined") && !process.env.CAIRN_FULL) continue;
    const { status, stderr } = cairn("native", ["vary", sample(`robovast/${path}`)]);
    const outcome =
      status === 0
        ? "expands"
        : (/"search:"|"settings:"|Python plug-in|no file \S*depot.yaml/.exec(stderr)?.[0] ?? stderr);
    outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
  }
  expect(outcomes).toEqual({
    expands: process.env.CAIRN_FULL ? 11 : 10,
    '"search:"': 2,
    "Python plug-in": 1,
    '"settings:"': 3,
    "no file /opt/ros/jazzy/share/nav2_bringup/maps/depot.yaml": 1,
  });
});

test.skipIf(!HAS_SAMPLES)("263 of the sample dataset's 315 configurations name files that are missing", () => {
  const { json } = cairn("native", ["vary", sample("robovast/configs/navigation/small_dataset.vast"), "--json"]);
  expect(json.warnings[0]).toBe("7 files are missing, which 263 of 315 configurations need.");
  expect(new Set(json.missing_files.flatMap(({ configurations }) => configurations)).size).toBe(263);
});
