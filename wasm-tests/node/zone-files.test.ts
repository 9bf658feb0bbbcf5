import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { Planner } from "../../dist/lib/cairn.js";
import { sortFiles } from "../../web/route/state/file-kinds.ts";
import { cairn, fixture, PLANE_MISSION } from "../support/files.ts";

const PLANE = fixture("same-ground/format-6.laz");
const bytes = (name) => readFileSync(fixture(`zones/${name}`));

const planner = new Planner({ workers: 1 });
afterAll(() => planner.close());

test("the package reads shapefiles, GeoPackages and MGRS", async () => {
  const sidecars = { dbf: bytes("pit.dbf"), prj: bytes("pit.prj") };
  const { zones, warnings } = await planner.readZones(bytes("pit.shp"), { sidecars });
  expect([zones.map(({ name }) => name), warnings]).toEqual([["Cañon"], []]);
  expect(Math.abs(zones[0].polygon[0].lat - 38.4064)).toBeCloseTo(1e-5, 8);
  expect((await planner.readZones(bytes("site.gpkg"))).zones).toHaveLength(5);
  expect((await planner.readWaypoints("12S WH 18549 52993 Post")).waypoints).toMatchObject([
    { lat: expect.closeTo(38.425, 4), lon: expect.closeTo(-110.7875, 4), label: "Post" },
  ]);
  await expect(planner.readWaypoints("12S AH 18549 52993")).rejects.toThrow(/not an MGRS reference/);
});

test("the open terrain settles the order of a surveyor's columns", async () => {
  const [x, y] = (await planner.load(PLANE)).bounds.map((edge) => Math.round(edge) + 2.5);
  const { waypoints } = await planner.readWaypoints(`1,${y},${x},1300.5,Start`);
  expect(waypoints).toMatchObject([{ x, y, label: "Start" }]);
});

test.each(["native", "wasm"])("the %s program finds a shapefile's sidecars", (program) => {
  const args = ["check", PLANE, "--route", "-", "--avoid", fixture("zones/pit.shp")];
  const { status, stdout } = cairn(program, args, PLANE_MISSION);
  expect([status, stdout]).toEqual([1, expect.stringContaining('no-go zone 1 ("Cañon")')]);
});

test("the page tells what each dropped file is for", async () => {
  const named = (name, content = bytes(name)) => ({ name, data: new File([content], name) });
  const sorted = await sortFiles(
    [
      ...["pit.cpg", "pit.dbf", "pit.prj", "pit.shp", "pit.shx", "latin1.shp.zip", "posts.shp"].map((name) =>
        named(name),
      ),
      named("a.waypoints", "QGC WPL 110\r\n1\t0\t3\t5004\t5\t0\t0\t0\t38.4\t-110.7\t0\t1\r\n"),
      named("area.poly", ""),
      named("zone_walked.gpx", "<gpx><trk><trkseg><trkpt"),
      named("drive.gpx", "<gpx><trk><trkseg><trkpt"),
      named("download.zip", "PK\x01\x02outline.shpPK\x01\x02dem.tif"),
    ],
    planner,
  );
  expect(
    Object.fromEntries(Object.entries(sorted).map(([kind, files]) => [kind, files.map(({ name }) => name)])),
  ).toEqual({
    zones: ["pit.shp", "latin1.shp.zip", "a.waypoints", "area.poly", "zone_walked.gpx"],
    waypoints: ["posts.shp"],
    route: ["drive.gpx"],
    terrain: ["download.zip"],
  });
});
