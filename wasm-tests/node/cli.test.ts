import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import {
  cairn,
  fixture,
  HAS_SAMPLES,
  KNOWN_MISSIONS,
  PLANE_MISSION,
  PROGRAMS,
  sample,
  scratchFolder,
} from "../support/files.ts";
import { assertSameRoute } from "../support/same-route.ts";
import { levelLas } from "../support/terrain.ts";

const PLANE = fixture("same-ground/format-6.laz");

let scratch;
beforeEach(() => {
  scratch = scratchFolder();
});
afterEach(() => scratch.remove());

describe.each(["native", "wasm"])("the %s program", (program) => {
  const plan = (waypoints, ...more) => cairn(program, ["plan", PLANE, "--waypoints", "-", ...more], waypoints);

  test("describes terrain, for programs and for people", () => {
    const { status, json, stderr } = cairn(program, ["info", PLANE, "--json"]);
    expect([status, stderr]).toEqual([0, expect.stringMatching(/^Warning: .*NAD83.*--offset-m -1.43,0.39.*\n$/)]);
    expect(json).toMatchObject({ crs: "EPSG:26912", datum: { accuracy_m: 4, offset_m: [-1.43, 0.39] } });
    expect(cairn(program, ["info", PLANE, "--offset-m", json.datum.offset_m.join(), "--json"])).toMatchObject({
      stderr: "",
      json: { warnings: [], datum: { offset_m: null } },
    });
    expect(json.center.lat).toBeCloseTo(38.4064, 4);
    expect(cairn(program, ["info", PLANE]).stdout).toMatch(/NAD83 to WGS 84 \(1\), good to 4 m/);
  });

  test("plans, and writes each format by its extension", () => {
    const { status, json } = plan(
      PLANE_MISSION,
      "--json",
      "-o",
      scratch.file("new/route.CSV"),
      "-o",
      scratch.file("route.geojson"),
    );
    expect(status).toBe(0);
    expect(json).toMatchObject({ order: [0, 1], legs: [{ from: 0, to: 1, length_m: json.length_m, cost: json.cost }] });
    expect(readFileSync(scratch.file("new/route.CSV"), "utf8")).toMatch(/^lat,lon,label\n38\.40635.*,Post\n$/s);
    expect(JSON.parse(readFileSync(scratch.file("route.geojson"), "utf8")).features).toHaveLength(3);
    expect(plan(PLANE_MISSION).stdout).toMatch(new RegExp(`1 to 2 +${Math.round(json.length_m)} m`));
  });

  test("answers no with status 1, and leaves an earlier route file as it was", () => {
    writeFileSync(scratch.file("rover.yaml"), "max_climb_deg: 5\nmax_side_tilt_deg: 10");
    writeFileSync(scratch.file("route.csv"), "earlier");
    const { status, json } = plan(
      PLANE_MISSION,
      "--json",
      "--rover",
      scratch.file("rover.yaml"),
      "-o",
      scratch.file("route.csv"),
    );
    expect([status, json.error.code, json.error.leg]).toEqual([1, "no_route", 0]);
    expect(readFileSync(scratch.file("route.csv"), "utf8")).toBe("earlier");
    expect(readdirSync(scratch.path).sort()).toEqual(["route.csv", "rover.yaml"]);
  });

  test.each([
    ["off_terrain", /minus sign missing/, () => plan(PLANE_MISSION.replace("-110", "110"), "--json")],
    ["bad_waypoints", /Line 2/, () => plan("38.4064, -110.7919\n38.4064", "--json")],
    ["bad_usage", /\.csv, \.geojson/, () => plan(PLANE_MISSION, "--json", "-o", "route.docx")],
    ["bad_usage", /--waypoints is required/, () => cairn(program, ["plan", PLANE, "--json"])],
    ["file_access", /no file absent\.laz/, () => cairn(program, ["--json", "info", "absent.laz"])],
    ["unsupported_file", /LZMA/, () => cairn(program, ["info", fixture("lzma.tif"), "--json"])],
    [
      "bad_setting",
      /terrain-rgb/,
      () => cairn(program, ["info", fixture("tiles/terrain-rgb"), "--encoding", "terrarium", "--json"]),
    ],
  ])("refuses bad input with status 2: %s, %s", (code, message, run) => {
    const { status, json, stderr } = run();
    expect([status, json.error.code]).toEqual([2, code]);
    expect(json.error.message).toMatch(message);
    expect(stderr).toMatch(message);
  });

  test("prints the help when it is given nothing", () => {
    const { status, stdout, stderr } = cairn(program, []);
    expect([status, stdout, stderr]).toEqual([0, cairn(program, ["--help"]).stdout, ""]);
    expect(stdout).toMatch(/plan +Plans a route/);
  });

  test.each([
    ["plna", "Did you mean plan?"],
    ["Check", "Did you mean check?"],
    ["simulation", "Did you mean simulate?"],
    ["survey.laz", "The commands are info, build, plan,"],
  ])("names %s as no command", (word, advice) => {
    const { status, json } = cairn(program, ["--json", word, PLANE]);
    expect([status, json.error.code]).toEqual([2, "bad_usage"]);
    expect(json.error.message).toContain(`"${word}" is not a command. ${advice}`);
  });

  test("does not overwrite its own waypoints", () => {
    const path = scratch.file("mission.csv");
    writeFileSync(path, PLANE_MISSION);
    expect(cairn(program, ["plan", PLANE, "--waypoints", path, "-o", path]).status).toBe(2);
    expect(readFileSync(path, "utf8")).toBe(PLANE_MISSION);
  });

  test("finds a grid's .prj, and without one offers a local frame or --crs", () => {
    const bare = scratch.file("grid of Süd.asc");
    copyFileSync(fixture("same-ground/esri.asc"), bare);
    const { center } = cairn(program, ["info", fixture("same-ground/esri.asc"), "--json"]).json;
    expect(cairn(program, ["info", bare, "--json"]).json).toMatchObject({ center: null, crs: null });
    const [{ code }] = cairn(program, ["crs", "nad83", "/", "utm", "zone", "12n", "26912", "--json"]).json.systems;
    expect(cairn(program, ["info", bare, "--crs", code, "--json"]).json.center.lon).toBeCloseTo(center.lon, 8);
  });

  test("takes lists of numbers that are negative", () => {
    const options = [
      "--bounds",
      "38.40635,-110.79195,38.40645,-110.79185",
      "--offset-m",
      "-2,-1",
      "--ignore-classes",
      "12,49",
    ];
    expect(cairn(program, ["info", ...options, PLANE, "--json"]).json.size_m[0]).toBeLessThan(9);
  });
});

describe("both programs", () => {
  test("read every fixture alike", () => {
    const names = [
      "zstd-tiles-predictor.tif",
      "nodata-mask.tif",
      "uint16-scaled.tif",
      "user-defined-stereographic.tif",
      "user-defined-datum-shift.tif",
      "format-5.laz",
      "format-10.laz",
      "us-feet.laz",
    ];
    for (const path of [...names.map((name) => `same-ground/${name}`), "tiles/terrarium", "tiles/terrarium-webp"]) {
      const [native, wasm] = ["native", "wasm"].map(
        (program) => cairn(program, ["plan", fixture(path), "--waypoints", "-", "--json"], PLANE_MISSION).json,
      );
      assertSameRoute(wasm, native);
      expect(wasm.warnings, path).toEqual(native.warnings);
    }
  });

  test("decode a survey alike on any number of threads, and report the same damage", () => {
    const survey = levelLas(300);
    const answers = () =>
      [
        ["native", "2"],
        ["wasm", "1"],
        ["wasm", "3"],
      ].map(([program, threads]) => cairn(program, ["info", scratch.file("a.las"), "--threads", threads, "--json"]));
    writeFileSync(scratch.file("a.las"), survey);
    const whole = answers();
    expect(whole[0].json.points.total).toBe(1200 ** 2);
    for (const point of [1_200_000, 1_400_000]) survey.writeInt32LE(2e9, 227 + 20 * point);
    writeFileSync(scratch.file("a.las"), survey);
    const damaged = answers();
    expect(damaged[0].json.error.message).toMatch(/after about 1,[12]/);
    for (const [first, ...others] of [whole, damaged]) expect(others).toEqual([first, first]);
  });

  test("wait for a slow reader of long output, also after decoding in workers", () => {
    writeFileSync(scratch.file("a.las"), levelLas(300));
    writeFileSync(scratch.file("far.csv"), `x,y\n${"5,5\n15,12\n".repeat(150)}`);
    const plan = ["plan", scratch.file("a.las"), "--waypoints", scratch.file("far.csv"), "--threads", "2", "--json"];
    // The reader takes one byte, and then lets the pipe fill.
    const pipeline = '"$@" 2>&1 | { dd bs=1 count=1 2>/dev/null; sleep 0.5; cat; }';
    for (const program of Object.values(PROGRAMS)) {
      const output = execFileSync("sh", ["-c", pipeline, "sh", ...program, ...plan], { encoding: "utf8" });
      expect(output.length).toBeGreaterThan(80_000);
      expect(JSON.parse(output.trim().split("\n").at(-1)).legs).toHaveLength(299);
    }
  });

  test("make the same example, and the same route on it", () => {
    const [native, wasm] = ["native", "wasm"].map((program) => {
      const [survey, waypoints] = cairn(program, ["example", "-o", scratch.file(program), "--json"]).json.files;
      return cairn(program, ["plan", survey, "--waypoints", waypoints, "--json"]).json;
    });
    assertSameRoute(wasm, native);
  });

  test.skipIf(!HAS_SAMPLES).each(Object.entries(KNOWN_MISSIONS))("give the same route on %s", (path, mission) => {
    const [native, wasm] = ["native", "wasm"].map(
      (program) => cairn(program, ["plan", sample(path), "--waypoints", "-", "--json"], mission).json,
    );
    assertSameRoute(wasm, native);
  });
});
