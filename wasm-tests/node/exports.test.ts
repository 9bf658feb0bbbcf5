import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { Planner } from "../../dist/lib/cairn.js";
import { cairn, fixture, PLANE_MISSION, ROOT, scratchFolder } from "../support/files.ts";

const PEERS = process.env.CAIRN_PEERS;
const PLANE = fixture("same-ground/plain.tif");
const PIT = { center: { lat: 38.40647, lon: -110.79199 }, radius_m: 1.5, name: "Pit" };

const scratch = scratchFolder();
const planner = new Planner();
afterAll(() => {
  planner.close();
  scratch.remove();
});

test("the package and both programs write the same files, with the same warnings", async () => {
  const site = await planner.load(PLANE);
  expect(site.datum.offset_m).toEqual([-1.43, 0.39]);
  writeFileSync(scratch.file("zones.geojson"), await planner.exportZones([PIT]));
  const mission = { waypoints: (await planner.readWaypoints(PLANE_MISSION)).waypoints, zones: [PIT] };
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
  expect((await planner.readZones(readFileSync(scratch.file("wasm.plan")))).zones).toEqual([{ ...PIT, name: "" }]);
  expect((await planner.exportFiles({ name: "route.csv", mission, route }))[0].warnings).toEqual([]);
});

test("a zone to keep in survives GeoJSON", async () => {
  const zones = [{ ...PIT, keep_in: true }];
  expect((await planner.readZones(await planner.exportZones(zones))).zones).toEqual(zones);
});

test.skipIf(!PEERS)("other projects' readers agree with every export", () => {
  const script = join(ROOT, "native-tests/peers/check_exports.py");
  expect(execFileSync(join(PEERS, "python"), [script], { encoding: "utf8" })).toMatch(/every reader agrees/);
});
