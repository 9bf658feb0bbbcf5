import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { Obstacles } from "../../dist/lib/cairn.js";
import { cairn, HAS_SAMPLES, PROGRAMS, ROOT, sample, scratchFolder } from "../support/files.ts";
import { rollingGrid } from "../support/terrain.ts";

/** The folder of GNU parallel and Python, which `npm run test:full` installs. */
const PEERS = process.env.CAIRN_PEERS;

let scratch;
let terrain;
/** Large enough for splits. */
let wide;
beforeAll(() => {
  scratch = scratchFolder();
  terrain = written("rolling.asc", rollingGrid(100));
  wide = written("wide.asc", rollingGrid(200));
});
afterAll(() => scratch.remove());

function written(name, content) {
  writeFileSync(scratch.file(name), content);
  return scratch.file(name);
}

function filesIn(name) {
  const folder = scratch.file(name);
  const paths = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), "latin1")]));
}

const scenesWords = (name, count) => [
  "scenes",
  terrain,
  "--size",
  "64",
  "--count",
  `${count}`,
  "--seed",
  "7",
  "-o",
  scratch.file(name),
];
const scenes = (program, name, count, ...more) => cairn(program, [...scenesWords(name, count), ...more, "--json"]);
const SPLITS = ["--splits", "train=80,test=20", "--min-relief-m", "0.1"];
const splitScenes = (program, name, count, ...more) =>
  cairn(program, [...scenesWords(name, count).with(1, wide), ...more, "--json"]);

describe.each(["native", "wasm"])("the %s program", (program) => {
  const MAP = "type octile\nheight 3\nwidth 4\nmap\n.@@.\n..@.\n..@.\n";
  const solve = (grid, ...more) => cairn(program, ["solve", grid, ...more, "--json"]);

  test("solves a terrain model by its own rows and columns, 30 m apart", () => {
    const grid = written("small.asc", "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n10 12 11\n50 50 50\n");
    const along = ["--from", "0,0", "--to", "0,2", "--objective", "energy"];
    expect(solve(grid, ...along).json).toMatchObject({
      cost: expect.closeTo(60 + 2 * 1125.3, 9),
      cells: [
        [0, 0],
        [0, 1],
        [0, 2],
      ],
    });
    expect(solve(grid, ...along, "--cell-m", "1").json.cost).toBeCloseTo(2 + 2 * 1125.3, 9);

    expect(solve(grid, ...along).json.warnings).toEqual([expect.stringMatching(/are 1 m\. .* give --cell-m 1;/)]);
    expect(solve(grid, ...along, "--cell-m", "30").json.warnings).toEqual([]);

    const mask = ["--mask", written("mask.pgm", "P2 3 2 1\n0 1 0\n0 0 0\n")];
    expect(solve(grid, ...along, ...mask, "-o", scratch.file("route.csv")).status).toBe(0);
    expect(readFileSync(scratch.file("route.csv"), "utf8")).toBe("0,0\r\n1,1\r\n0,2\r\n");
    expect(solve(grid, ...along, ...mask, "--corners", "strict").json.cells).toHaveLength(5);
    expect(solve(grid, ...along, ...mask, "--penalty", "0").json.crosses_obstacles).toBe(true);
  });

  test("solves Moving AI scenarios with strict corners, and says which have no route", () => {
    const scenarios = written("a.scen", "version 1\n0 a.map 4 3 0 0 1 1 2\n0 a.map 4 3 0 0 3 0 0\n");
    expect(solve(written("a.map", MAP), "--scen", scenarios).json).toEqual({ costs: [2, null], as_listed: 2 });
    const { status, json } = solve(scratch.file("a.map"), "--from", "0,0", "--to", "0,3");
    expect([status, json.error.code]).toEqual([1, "no_route"]);
  });

  test("writes scenes, and scores routes against them", () => {
    expect(scenes(program, program, 3).json).toMatchObject({ scenes: 3, written: 3 });
    const score = ["score", scratch.file(program), "--routes", scratch.file(`${program}/64/train/paths`)];
    expect(cairn(program, [...score, "--json"]).json).toMatchObject({ tasks: 18, success_rate: 1, cost_regret_p90: 0 });
    expect(cairn(program, score).stdout).toMatch(/All +18 +100.0% +0.0%/);
  });

  test.each([
    [/--from\) is row 100/, () => solve(terrain, "--from", "100,0", "--to", "0,0")],
    [/--to is "3"/, () => solve(terrain, "--from", "1,0", "--to", "3")],
    [/objective is "time"/, () => solve(terrain, "--from", "1,0", "--to", "3,3", "--objective", "time")],
    [
      /mask has 1 rows of 1/,
      () => solve(terrain, "--from", "1,0", "--to", "3,3", "--mask", written("1.pgm", "P2 1 1 1 0")),
    ],
    [
      /larger than the terrain/,
      () => cairn(program, ["scenes", terrain, "--count", "1", "-o", scratch.file("no"), "--json"]),
    ],
    [/I of shard I\/N is 5/, () => scenes(program, "no", 1, "--shard", "5/4")],
    [/would overwrite/, () => solve(terrain, "--from", "1,0", "--to", "3,3", "-o", terrain)],
    [/goes in \.csv/, () => solve(terrain, "--from", "1,0", "--to", "3,3", "-o", scratch.file("route.json"))],
    [/too small for these splits.* takes 160 rows of 160/, () => scenes(program, "no", 1, ...SPLITS)],
    [/no crop of size 64 has that much relief/, () => scenes(program, "no", 1, "--min-relief-m", "900")],
    [/count is 0/, () => scenes(program, "no", 0)],
    [
      /n\.min is 99/,
      () => scenes(program, "no", 1, "--config", written("bad.yaml", "obstacles: {shape: {n: {min: 99}}}")),
    ],
  ])("refuses bad input: %s", (pattern, run) => {
    const { status, json } = run();
    expect([status, json.error.message, existsSync(scratch.file("no"))]).toEqual([
      2,
      expect.stringMatching(pattern),
      false,
    ]);
  });
});

test.each(["log_uniform", "uniform", "beta", "exponential"])("both programs write the same bytes: %s", (type) => {
  const config = [
    "--config",
    written("config.yaml", `obstacles: {shape: {n: {min: 0.5, distribution: {type: ${type}}}}}`),
  ];
  const [native, wasm] = ["native", "wasm"].map((program) => {
    scenes(program, type + program, 10, ...config);
    return [
      filesIn(type + program),
      cairn(program, ["masks", "--size", "96", "--count", "500", ...config, "--json"]).json,
    ];
  });
  expect(Object.keys(native[0])).toHaveLength(80);
  expect(wasm).toEqual(native);
});

test("the package makes the scene that the command writes", async () => {
  const heights = String(rollingGrid(100)).split("\n").slice(5).join(" ").split(" ").map(Number);
  const obstacles = new Obstacles();
  await obstacles.useTerrain({ cells: [100, 100], height_m: heights });
  const scene = await obstacles.scene({ size: 64, seed: 7, index: 2 });
  obstacles.close();
  scenes("native", "package", 3);
  const files = filesIn("package");
  expect(files["64/train/paths/astar_energy/obstacles/N000/E000/0000000002.csv"]).toBe(
    `${scene.routes[5].cells.join("\r\n")}\r\n`,
  );
  expect(files["64/train/metadata/N000/E000/0000000002.yaml"]).toContain(`cost: ${scene.routes[5].cost}\n`);
});

test("shards together equal one run, whether they count from 0 or from 1", () => {
  scenes("native", "whole", 7);
  expect([0, 1, 2].map((shard) => scenes("native", "from-0", 7, "--shard", `${shard}/3`).json.written)).toEqual([
    3, 2, 2,
  ]);
  for (const shard of [1, 2, 3]) scenes("native", "from-1", 7, "--shard", `${shard}/3`);
  expect(filesIn("from-0")).toEqual(filesIn("whole"));
  expect(filesIn("from-1")).toEqual(filesIn("whole"));
});

test("with splits, shards and resumed runs of either program equal one run", () => {
  const { json } = splitScenes("native", "split", 10, ...SPLITS);
  expect(json).toMatchObject({ splits: { train: 8, test: 2 }, warnings: [expect.stringContaining("--pixel-size-m")] });
  splitScenes("native", "pieces", 4, ...SPLITS);
  splitScenes("wasm", "pieces", 10, ...SPLITS, "--shard", "0/2");
  expect(splitScenes("native", "pieces", 10, ...SPLITS.with(1, "test=0.2,train=0.8")).json.written).toBe(3);
  expect(filesIn("pieces")).toEqual(filesIn("split"));
});

test("a folder takes no scenes that divide the ground otherwise, even of another size", () => {
  const larger = (name, ...more) =>
    cairn("native", [...scenesWords(name, 1).with(1, wide).with(3, "70"), ...more, "--json"]).json;
  splitScenes("native", "divided", 3, ...SPLITS);
  splitScenes("native", "undivided", 1);
  const before = filesIn("divided");
  for (const json of [
    splitScenes("native", "divided", 3, ...SPLITS.with(1, "train=70,test=30")).json,
    splitScenes("native", "divided", 3, ...SPLITS, "--guard-cells", "8").json,
    splitScenes("native", "divided", 3).json,
    larger("divided"),
    larger("undivided", ...SPLITS),
  ]) {
    expect(json.error.message).toMatch(/made with other splits/);
  }
  expect(splitScenes("native", "divided", 3, ...SPLITS.with(3, "0.2")).json.error.message).toMatch(/other settings/);
  expect(filesIn("divided")).toEqual(before);
  expect(larger("divided", ...SPLITS).written).toBe(1);
});

test("the command and the package write the same rows and report, and overwrite no route", async () => {
  splitScenes("native", "scored", 8, ...SPLITS);
  const route = (solver, index) => scratch.file(`scored/64/test/paths/${solver}/free/N000/E000/000000000${index}.csv`);
  const mine = { "astar_energy/free/N000/E000/0000000002.csv": readFileSync(route("astar_elevation", 2)) };
  const [[path, bytes]] = Object.entries(mine);
  mkdirSync(dirname(scratch.file(`mine/${path}`)), { recursive: true });
  const score = (...outputs) =>
    cairn("native", [
      ...["score", scratch.file("scored"), "--routes", scratch.file("mine"), "--split", "test", "--json"],
      ...outputs.flatMap((name) => ["-o", scratch.file(name)]),
    ]).json;
  written(`mine/${path}`, bytes);
  expect(score("rows.csv", "rows.json", "report.html")).toMatchObject({ scenes: 2, missing: 1, valid_rate: 0.5 });
  expect(score(`mine/${path}`).error.message).toMatch(/would overwrite/);
  expect(score("rows.xlsx").error.message).toMatch(/rows go in \.csv or \.json/);

  const obstacles = new Obstacles();
  const files = Object.entries(filesIn("scored")).map(([name, text]) => [name, Buffer.from(text, "latin1")]);
  const { csv, html, ...json } = await obstacles.score(Object.fromEntries(files), mine, { split: "test" });
  obstacles.close();
  const read = (name) => readFileSync(scratch.file(name), "utf8");
  expect([csv, html, json]).toEqual([read("rows.csv"), read("report.html"), JSON.parse(read("rows.json"))]);
  expect(json.rows.map(({ index, status }) => `${index} ${status}`)).toEqual(["2 ok", "7 missing"]);
});

test.skipIf(!HAS_SAMPLES)("the sea of a real coast is warned of, and can be left out", () => {
  const coast = (name, ...more) =>
    cairn("native", [...scenesWords(name, 30).with(1, sample("dem/N43E006.hgt")), ...more, "--json"]).json;
  const { flat, warnings } = coast("sea");
  expect(flat).toBeGreaterThan(1);
  expect(warnings.at(-1)).toMatch(new RegExp(`^${flat} of the 30 scenes written are flat.* --min-relief-m`));
  expect(coast("land", "--min-relief-m", "50")).toMatchObject({ flat: 0, written: 30 });
});

test("a run that was killed resumes, and ends as if it had not been", async () => {
  const child = spawn(PROGRAMS.native[0], scenesWords("killed", 1e6), { stdio: "ignore" });
  const metadata = scratch.file("killed/64/train/metadata/N000/E000");
  try {
    await vi.waitUntil(() => existsSync(join(metadata, "0000000003.yaml")), { timeout: 120_000, interval: 5 });
  } finally {
    child.kill("SIGKILL");
  }
  await once(child, "exit");
  const finished = readdirSync(metadata).filter((name) => name.endsWith(".yaml")).length;
  rmSync(scratch.file("killed/64/train/tensors/N000/E000/0000000001.npy.zst"));
  expect(scenes("native", "killed", finished + 3).json).toMatchObject({ scenes: finished + 3, written: 4 });
  scenes("native", "unbroken", finished + 3);
  expect(filesIn("killed")).toEqual(filesIn("unbroken"));
  expect(scenes("native", "killed", 1, "--corners", "strict").json.error.message).toMatch(/other settings/);
});

describe.skipIf(!PEERS)("with other people's programs", () => {
  const run = (name, words) =>
    execFileSync(join(PEERS, name), words, {
      encoding: "utf8",
      stdio: "pipe",
      env: { ...process.env, PATH: PEERS + delimiter + process.env.PATH, PARALLEL_HOME: scratch.path },
    });

  test("shards under GNU parallel equal one run, byte for byte", () => {
    run("parallel", [
      "--jobs",
      "4",
      "--quote",
      ...PROGRAMS.native,
      ...scenesWords("parallel", 50),
      "--shard",
      "{}/4",
      ":::",
      "1",
      "2",
      "3",
      "4",
    ]);
    scenes("native", "serial", 50);
    expect(Object.keys(filesIn("serial"))).toHaveLength(400);
    expect(filesIn("parallel")).toEqual(filesIn("serial"));
  });

  test.each(["native", "wasm"])("NumPy, zstandard and PyYAML open %s scenes, and SciPy agrees", (program) => {
    const source = HAS_SAMPLES ? sample("dem/exploradores_aster_30m.tif") : terrain;
    const folder = scratch.file(`python-${program}`);
    cairn(program, ["scenes", source, "--size", "96", "--count", "8", "-o", folder]);
    expect(run("python", ["-B", join(ROOT, "native-tests/peers/check_scenes.py"), folder])).toBe("48\n");
  });
});
