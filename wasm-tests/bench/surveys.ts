// The comparisons for Route, on surveys that are made once and kept in the cache.
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { cached } from "../../scripts/toolchain/cache.ts";
import { PROGRAMS, ROOT, sample } from "../support/files.ts";
import { inChromium } from "./chromium.ts";
import { mustAgree, native, nativeAtOnce, python, quantile, quickest, timed } from "./tools.ts";

const SURVEY_RUNS = 2;
export const USUAL_SIDE_M = 1500;
const USUAL_POINTS = 18e6;
/** They know nothing of margins, or of tilt in turns. */
const AS_THE_PEERS_PLAN = { position_error_m: 0, max_turn_tilt_deg: 89 };
const NORTH_WEST = { lat: 38.42704, lon: -110.78705 };
const WAYPOINTS = [
  { lat: 38.4234403, lon: -110.7859094 },
  { lat: 38.4223461, lon: -110.7790391 },
  { lat: 38.4148506, lon: -110.7710437 },
];

/** A survey, and a mission of two legs that grows with it. */
export async function surveyOf(sideM, scratch) {
  const pins = [sideM, readFileSync(join(ROOT, "wasm-tests/bench/peers/make_survey.py"), "utf8")];
  const kept = await cached({ name: "survey", title: `Make a survey ${sideM} m square`, pins }, async (folder) =>
    python("make_survey", sample("dem/mdrs_urc2024_site_1m_cog.tif"), join(folder, "survey.laz"), sideM),
  );
  const scaled = (point, axis) => NORTH_WEST[axis] + (point[axis] - NORTH_WEST[axis]) * (sideM / USUAL_SIDE_M);
  const waypoints = WAYPOINTS.map((point) => ({ lat: scaled(point, "lat"), lon: scaled(point, "lon") }));
  const list = scratch.file(`waypoints-${sideM}.csv`);
  writeFileSync(list, waypoints.map(({ lat, lon }) => `${lat},${lon}\n`).join(""));
  const roverFile = scratch.file("rover.json");
  writeFileSync(roverFile, JSON.stringify(AS_THE_PEERS_PLAN));
  return { file: join(kept, "survey.laz"), waypoints, list, roverFile };
}

/** The best of some runs each, of the native program, of Node's and of the API in Chromium. */
async function planEverywhere({ file, waypoints, list, roverFile }, model, runs) {
  const command = (program) =>
    timed(...PROGRAMS[program], "plan", file, "--waypoints", list, "--rover", roverFile, "--model", model, "--json");
  const sides = {
    native: () => command("native"),
    Node: () => command("wasm"),
    Chromium: () => inChromium("surveyToRoute", file, { waypoints, model, rover: AS_THE_PEERS_PLAN }),
  };
  const results = { native: [], Node: [], Chromium: [] };
  for (let run = 0; run < runs; run++) {
    for (const [name, side] of Object.entries(sides)) results[name].push(await side());
  }
  return Object.entries(results).map(([name, all]) => {
    const { ms, cost, length_m, stagesMs } = quickest(all);
    mustAgree(`${name} against native`, [cost, length_m], [results.native[0].cost, results.native[0].length_m], 1e-9);
    return [name, { ms, peak_mb: Math.max(...all.map((run) => run.peak_mb)), cost, length_m, stagesMs }];
  });
}

/** Decoding and nothing else, on every core at once. Reading the file and starting the program are left out. */
async function decodeFloors(file) {
  const shares = Array.from({ length: availableParallelism() }, (_, share) => [share, availableParallelism()]);
  const sides = {
    native: () => Promise.all(shares.map((share) => nativeAtOnce("decode", file, ...share))),
    Chromium: async () => (await inChromium("decodeAlone", file, { shares })).results,
  };
  const floors = {};
  for (const [name, side] of Object.entries(sides)) {
    const runs = [];
    for (let run = 0; run < SURVEY_RUNS; run++) {
      const results = await side();
      const total = (key) => results.reduce((sum, result) => sum + result[key], 0);
      mustAgree("Points decoded", [total("points")], [USUAL_POINTS], 0);
      // As if the shares had been perfectly even.
      runs.push({ ms: total("ms") / results.length });
    }
    floors[name] = quickest(runs);
  }
  return floors;
}

/** Gridding and nothing else. The two grounds are compared at the corners of a route. */
function againstPdal({ file, list }, scratch) {
  const { points } = timed(...PROGRAMS.native, "plan", file, "--waypoints", list, "--json");
  const places = points.flatMap(({ lat, lon }) => [lat, lon]);
  const best = (run) => quickest(Array.from({ length: SURVEY_RUNS }, run));
  const peer = best(() => python("pdal_grid", file, scratch.file("pdal.tif"), ...places));
  const heights = points.map(({ height_m }) => height_m);
  // Some 0.4 m, since PDAL's is the mean of a cell, and the corner may be at its edge.
  mustAgree("Heights against PDAL's", heights, peer.heights_m, 3e-4);
  const ours = best(() => timed(...PROGRAMS.native, "info", file, "--json"));
  return {
    work: "18 million points to a grid, native, against PDAL",
    ours: { ms: ours.ms, peak_mb: ours.peak_mb },
    peer,
  };
}

export async function survey(scratch) {
  const usual = await surveyOf(USUAL_SIDE_M, scratch);
  const peer = quickest(Array.from({ length: SURVEY_RUNS }, () => python("point_graph", usual.file, usual.list)));
  const floors = await decodeFloors(usual.file);
  const targets = {
    surface: { native: { target: 15 }, Chromium: { target: 12, most_mb: 600 } },
    points: { Chromium: { target: 5, most_mb: 1200 } },
  };
  const rows = [];
  for (const model of ["surface", "points"]) {
    for (const [name, ours] of await planEverywhere(usual, model, SURVEY_RUNS)) {
      // The peer thins to other points, and `surface` is another model, so the routes can only be alike.
      mustAgree(
        "Cost and length",
        [ours.cost, ours.length_m],
        [peer.cost, peer.length_m],
        model === "points" ? 0.02 : 0.06,
      );
      rows.push({ work: `18 million points to two legs, ${model}, ${name}`, ours, peer, ...targets[model][name] });
      if (model === "surface" && floors[name])
        rows.push({ work: "  against decoding alone, on all cores", ours, peer: floors[name], target: 1 / 1.25 });
    }
  }
  return [...rows, againstPdal(usual, scratch)];
}

export async function legs(scratch) {
  const { file, waypoints } = await surveyOf(USUAL_SIDE_M, scratch);
  const site = scratch.file("site.cairn");
  timed(...PROGRAMS.native, "build", file, "-o", site, "--json");
  const ends = waypoints.slice(1).flatMap(({ lat, lon }) => [lat, lon]);
  writeFileSync(scratch.file("leg.json"), JSON.stringify(native("survey", site, ...ends, scratch.path)));
  const peers = python("leg", scratch.path);
  const { updatesMs, dragged, afresh } = await inChromium("legAndDrag", site, { waypoints, radiusM: 100, stepM: 2 });
  const { colds } = await inChromium("coldLegs", site, { waypoints, rover: AS_THE_PEERS_PLAN });
  const cold = quickest(colds);
  mustAgree("The leg's cost", [cold.cost], [peers.cost], 1e-9);
  mustAgree("Dragged routes against cold ones", dragged, afresh, 0);
  const [faster, slower] = [
    { name: "SciPy", ms: peers.scipy_ms },
    { name: "scikit-image", ms: peers.skimage_ms },
  ].toSorted((a, b) => a.ms - b.ms);
  return [
    { work: `A cold 1.1 km leg, Chromium, against ${faster.name}`, ours: cold, peer: faster, target: 5 },
    { work: `  against ${slower.name}`, ours: cold, peer: slower },
    { work: "  the page's very first", ours: colds[0], peer: faster },
    {
      work: "Dragging, 95th percentile, against the cold leg",
      ours: { ms: quantile(updatesMs, 0.95) },
      peer: cold,
      target: 20,
    },
    { work: "  the median", ours: { ms: quantile(updatesMs, 0.5) }, peer: cold },
  ];
}

export async function scale(scratch) {
  const rows = [];
  for (const [sideM, points] of [
    [474, "1.8"],
    [4743, "180"],
  ]) {
    const results = await planEverywhere(await surveyOf(sideM, scratch), "surface", 1);
    rows.push(
      ...results.map(([name, ours]) => ({ work: `${points} million points to two legs, surface, ${name}`, ours })),
    );
  }
  return rows;
}
