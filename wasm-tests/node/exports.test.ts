import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { Planner } from "../../dist/lib/cairn.js";
import { cairn, fixture, PLANE_MISSION, ROOT, scratchFolder } from "../support/files.ts";

const PEERS = process.env.CAIRN_PEERS;
const PLANE = fixture("same-ground/plain.tif");
const KEEP_IN = { center: { lat: 38.4064, lon: -110.7919 }, radius_m: 11, keep_in: true, name: "Range" };

const scratch = scratchFolder();
const planner = new Planner();
afterAll(() => {
  planner.close();
  scratch.remove();
});

test("the package and both programs write the same files, with the same warnings", async () => {
  const site = await planner.load(PLANE);
  expect(site.datum.offset_m).toEqual([-1.43, 0.39]);
  const geojson = await planner.exportZones([KEEP_IN]);
  expect((await planner.readZones(geojson)).zones).toEqual([KEEP_IN]);
  writeFileSync(scratch.file("zones.geojson"), geojson);
  const mission = { waypoints: (await planner.readWaypoints(PLANE_MISSION)).waypoints, zones: [KEEP_IN] };
  const route = await planner.plan(mission);

  for (const [format, warning] of [
    ["plan", /replaces the rover's fence/],
    ["waypoints", /carries no fence/],
    ["param", /upload the .plan/],
    ["params", /upload the .plan/],
    ["yaml", /carries no zones/],
  ]) {
    const [file] = await planner.exportFiles({ name: `route.${format}`, mission, route });
    expect(file.warnings.join()).toMatch(warning);
    expect(await planner.exportRoute(route, format)).toEqual(file.data);
    for (const program of ["native", "wasm"]) {
      const path = scratch.file(`${program}.${format}`);
      const options = ["--waypoints", "-", "--avoid", scratch.file("zones.geojson"), "-o", path, "--json"];
      const { json, stderr } = cairn(program, ["plan", PLANE, ...options], PLANE_MISSION);
      expect(json.warnings).toEqual(expect.arrayContaining(file.warnings));
      expect(stderr).toMatch(warning);
      expect(readFileSync(path, "utf8")).toBe(new TextDecoder().decode(file.data));
    }
  }
  expect((await planner.readZones(readFileSync(scratch.file("wasm.plan")))).zones).toEqual([{ ...KEEP_IN, name: "" }]);
  expect((await planner.exportFiles({ name: "route.csv", mission, route }))[0].warnings).toEqual([]);
});

test.skipIf(!PEERS)("other projects' readers agree with every export", () => {
  const script = join(ROOT, "native-tests/peers/check_exports.py");
  expect(execFileSync(join(PEERS, "python"), [script], { encoding: "utf8" })).toMatch(/every reader agrees/);
});
