import { copyFileSync, writeFileSync } from "node:fs";
import { afterAll, afterEach, describe, expect, test } from "vitest";
import { Planner } from "../../dist/lib/cairn.js";
import { cairnAsync, fixture, scratchFolder } from "../support/files.ts";
import { serve, terrariumTile } from "../support/server.ts";
import { boxOf, featureOver, placeAt, serveUsgs } from "../support/usgs.ts";

const CLOUD = "USGS_LPC_UT_Southern_QL1_2018_LAS_2019";
const MODELS = ["UT_Southern_QL1_2018", "UT_StatewideSouth_2020_A20"];
const BOX = boxOf(0.1, 0.1, 0.9, 0.9);
const USGS = "U.S. Geological Survey, 3D Elevation Program";

const planner = new Planner({ workers: 1 });
const scratch = scratchFolder();
let usgs;
afterEach(() => usgs?.close());
afterAll(() => {
  planner.close();
  scratch.remove();
});

function command(program, bounds, catalogue, ...more) {
  const catalogues = catalogue.flatMap((place) => ["--catalogue", place]);
  return cairnAsync(program, ["surveys", "--bounds", bounds.join(), ...catalogues, ...more]);
}

test("the call and both programs find the same surveys, and fetch nothing but the catalogues", async () => {
  usgs = await serveUsgs([{ name: CLOUD }, { name: "Elsewhere_2022", shift: [9000, 0, 0] }], MODELS);
  const found = await planner.findSurveys(BOX, { catalogue: usgs.catalogue });
  expect(found.surveys).toMatchObject([
    {
      name: CLOUD,
      kind: "point_cloud",
      year: 2018,
      points_per_m2: expect.closeTo(2, 1),
      covered_share: 1,
      credit: USGS,
    },
    { name: MODELS[1], kind: "terrain_model", year: 2020, cell_m: 1 },
    { name: MODELS[0], year: 2018 },
  ]);
  expect(found.choices.map(({ surveys }) => surveys)).toEqual([[0], [1, 2], [1], [2]]);
  expect(usgs.requests).toHaveLength(3);
  for (const program of ["native", "wasm"])
    expect((await command(program, BOX, usgs.catalogue, "--json")).json).toEqual(found);
  expect((await command("native", BOX, usgs.catalogue)).stdout).toContain("A point cloud of 2018, about 2.0 points/m²");
  expect(await command("native", [10, 10, 10.1, 10.1], usgs.catalogue)).toMatchObject({
    status: 1,
    stdout: /No survey/,
  });
});

test("one service that fails is a warning, and both are an error", async () => {
  usgs = await serveUsgs([{ name: CLOUD }], MODELS);
  const { catalogue, answer } = usgs;
  usgs.faultFor = (request) => (request.path.includes("products") ? { file: '{"total": 2, "ite' } : answer(request));
  expect(await planner.findSurveys(BOX, { catalogue })).toMatchObject({
    surveys: [{ name: CLOUD }],
    warnings: [expect.stringMatching(/products could not be read.*not JSON/)],
  });
  usgs.faultFor = () => ({ status: 404 });
  const failure = { code: "download_failed", message: expect.stringMatching(/geojson.*404.*products.*404/) };
  await expect(planner.findSurveys(BOX, { catalogue })).rejects.toMatchObject(failure);
  expect(await command("native", BOX, catalogue, "--json")).toMatchObject({ status: 2, json: { error: failure } });
});

describe.each(["call", "command"])("Loading the best, by the %s", (way) => {
  async function loadBest(bounds, catalogue = usgs.catalogue) {
    if (way === "call") return planner.loadSurveys(bounds, { catalogue });
    const { json } = await command("native", bounds, catalogue, "-o", scratch.file("site.cairn"), "--json");
    if (json.error) throw json.error;
    return planner.load(scratch.file("site.cairn"));
  }

  test("takes the point cloud, and keeps its source and credit", async () => {
    usgs = await serveUsgs([{ name: CLOUD }], MODELS);
    const site = await loadBest(BOX);
    expect(site).toMatchObject({ name: CLOUD, sources: [{ name: CLOUD, credit: USGS }] });
    expect(site.points.total).toBeGreaterThan(4000);
    expect(usgs.requests.filter(({ path }) => path.endsWith(".tif"))).toEqual([]);
  });

  test("falls through a survey that is missing and one that is not where it is listed, and says so", async () => {
    const misplaced = { name: "Misplaced_2021", shift: [9000, 0, 0], listedOver: boxOf(0, 0, 1, 1) };
    const sliver = { name: "Sliver_2020", shift: [67, 0, 0], listedOver: boxOf(0, 0, 1, 1) };
    usgs = await serveUsgs([{ name: "Gone_2022", isMissing: true }, misplaced, sliver], MODELS);
    const site = await loadBest(BOX);
    expect(site).toMatchObject({ name: `${MODELS[1]} with ${MODELS[0]}`, points: null });
    expect(site.warnings.slice(0, 3)).toEqual([
      expect.stringMatching(/^Gone_2022 could not be used.*404/),
      expect.stringMatching(/^Misplaced_2021 could not be used/),
      expect.stringMatching(/^Sliver_2020 could not be used. It has ground in only \d% of the box/),
    ]);
  });

  test("joins two surveys, and takes out the offset between them", async () => {
    // The ground slopes, so a copy that lay beside it would differ by more than an offset.
    const west = { name: "West_2021", listedOver: boxOf(0, 0, 0.6, 1) };
    usgs = await serveUsgs([west, { name: "East_2019", shift: [0, 0, 0.5], listedOver: boxOf(0.5, 0, 1, 1) }]);
    const { answer } = usgs;
    usgs.faultFor = (request) => (/West.*ept-data\/1-1-1-/.test(request.path) ? { status: 404 } : answer(request));
    const site = await loadBest(BOX);
    expect(site.name).toBe("West_2021 with East_2019");
    expect(site.warnings.join()).toMatch(
      /East_2019 fills in beside West_2021. Where they overlap it lay 0.50 m above it/,
    );
    expect(site.known_share).toBeGreaterThan(0.95);
  });

  test("reads a host's catalogue from a file, with paths relative to it", async () => {
    copyFileSync(fixture("indexed/survey.copc.laz"), scratch.file("yard.copc.laz"));
    const properties = { name: "<b>Yard</b>", url: "yard.copc.laz", year: 2024, credit: "Our drone" };
    writeFileSync(
      scratch.file("own.geojson"),
      JSON.stringify({ features: [featureOver(boxOf(0, 0, 1, 1), properties)] }),
    );
    const site = await loadBest(BOX, [scratch.file("own.geojson")]);
    expect(site.sources).toEqual([
      { name: "<b>Yard</b>", address: scratch.file("yard.copc.laz"), credit: "Our drone" },
    ]);
  });
});

test("tiles come last, a failure keeps the open site, and the report gives the credit as text", async () => {
  usgs = await serveUsgs([{ name: "Gone_2022", isMissing: true }]);
  const { catalogue } = usgs;
  const before = await planner.load(fixture("indexed/survey.laz"));
  await expect(planner.loadSurveys(BOX, { catalogue })).rejects.toMatchObject({
    code: "no_ground",
    message: expect.stringMatching(/Gone_2022/),
  });
  expect(planner.site).toBe(before);

  const server = await serve(terrariumTile);
  const tiles = { url: `${server.origin}/{z}/{x}/{y}.png`, credit: { text: "<i>Hills</i>" } };
  const site = await planner.loadSurveys(BOX, { catalogue, tiles });
  server.close();
  expect(site.warnings.join()).toMatch(/Gone_2022 could not be used.*terrain tiles were used/);
  const waypoints = [placeAt(0.4, 0.5), placeAt(0.6, 0.5)].map(([lat, lon]) => ({ lat, lon }));
  const [report] = await planner.exportFiles({
    name: "a.html",
    route: await planner.plan({ waypoints }),
    mission: { waypoints },
  });
  expect(Buffer.from(report.data).toString()).toMatch(/Sources.*&lt;i&gt;Hills/s);
});
