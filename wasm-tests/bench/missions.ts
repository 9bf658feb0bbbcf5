// Missions that are hard for their size, each against an easy one on the same made-up site.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Planner } from "../../dist/lib/cairn.js";
import { Planning } from "../../web/route/state/planning.ts";
import { PROGRAMS } from "../support/files.ts";
import { mustAgree, native, quantile, quickest, timed } from "./tools.ts";

const USUAL_SIDE = 1580;
const FRAME_MS = 16;

function must(isSo, complaint) {
  if (!isSo) throw new Error(complaint);
}

/** A site, with a start and 300 targets that can all be reached, and a `pocket` that cannot. */
function siteOf(side, scratch) {
  const [file, notes] = ["cairn", "json"].map((extension) => scratch.file(`badlands-${side}.${extension}`));
  if (!existsSync(notes)) {
    const made = { ...native("missions", "site", side, file), ...native("missions", "places", file, 301) };
    writeFileSync(notes, JSON.stringify(made));
  }
  return { file, ...JSON.parse(readFileSync(notes, "utf8")) };
}

const distance = ([x, y], [otherX, otherY]) => Math.hypot(x - otherX, y - otherY);
const nearest = (places, point) => places.toSorted((a, b) => distance(a, point) - distance(b, point))[0];

/** The best of some runs of the native program. A failure is given as `error`. */
function plan(scratch, file, places, flags = [], runs = 3) {
  const list = scratch.file("places.csv");
  writeFileSync(list, ["x,y", ...places].join("\n"));
  const command = [...PROGRAMS.native, "plan", file, "--waypoints", list, ...flags, "--json"];
  return quickest(Array.from({ length: runs }, () => timed("sh", "-c", '"$@" || true', "sh", ...command)));
}

function order(scratch) {
  const { file, places } = siteOf(USUAL_SIDE, scratch);
  const [few, many] = [30, 300].map((count) => {
    const best = plan(scratch, file, places.slice(0, count + 1), ["--order", "best"], 2);
    must(new Set(best.order).size === count + 1, `The best order of ${count} targets leaves some out.`);
    const listed = best.order.map((index) => places[index]);
    const given = plan(scratch, file, listed, [], 1);
    mustAgree("The best order's cost, against that order given", [best.cost], [given.cost], 1e-9);
    return { best, given };
  });
  return [
    { work: "Best order of 300 targets, native, against 30", ours: many.best, peer: few.best, target: 0.33 },
    { work: "  against the same 300 in that order", ours: many.best, peer: many.given },
  ];
}

function pocket(scratch) {
  const { file, places, pocket: sealed } = siteOf(5000, scratch);
  const start = nearest(places, [1500, 1500]);
  const route = plan(scratch, file, [start, nearest(places, sealed)], [], 1);
  must(route.cost > 0, "There is no route to the place beside the pocket.");
  const missions = {
    "A target sealed in 20 m of 5 km, against a route": [start, sealed],
    "  a sealed start": [sealed, start],
  };
  return Object.entries(missions).map(([work, ends]) => {
    const ours = plan(scratch, file, ends, [], 1);
    must(/every way crosses a slope.*The rover can reach/.test(ours.error?.message), `${work}: it is not explained.`);
    return { work, ours, peer: route, target: 1, most_mb: Math.ceil(route.peak_mb) };
  });
}

function zones(scratch) {
  const { file, places } = siteOf(USUAL_SIDE, scratch);
  const ends = [300, 1280].map((along) => nearest(places, [along, along]));
  const plain = plan(scratch, file, ends);
  const { x, y } = plain.points[plain.points.length >> 1];
  const around = (count, radiusOf) =>
    Array.from({ length: count }, (_, corner) => {
      const angle = (2 * Math.PI * corner) / count;
      return [x + radiusOf(corner) * Math.cos(angle), y + radiusOf(corner) * Math.sin(angle)];
    });
  const avoiding = (rings) => {
    const polygons = rings.map((ring) => [[...ring, ring[0]]]);
    const features = polygons.map((coordinates) => ({ type: "Feature", geometry: { type: "Polygon", coordinates } }));
    writeFileSync(scratch.file("zones.geojson"), JSON.stringify({ type: "FeatureCollection", features }));
    return plan(scratch, file, ends, ["--avoid", scratch.file("zones.geojson")]);
  };
  const round = avoiding([around(10_000, () => 100)]);
  mustAgree(
    "The cost round 10,000 corners, against 100",
    [round.cost],
    [avoiding([around(100, () => 100)]).cost],
    0.01,
  );
  const posts = Array.from({ length: 2500 }, (_, index) => [15 + 31 * (index % 50), 15 + 31 * Math.floor(index / 50)])
    .filter((post) => ends.every((end) => distance(post, end) > 8))
    .map(([east, north]) => [0, 1, 3, 2].map((corner) => [east + (corner & 1), north + (corner >> 1)]));
  const routes = {
    "A zone of 10,000 corners, native, against none": round,
    "  with a ragged edge": avoiding([around(10_000, (corner) => 90 + ((corner * 7919) % 20))]),
    "  2,500 zones of 4 corners": avoiding(posts),
  };
  return Object.entries(routes).map(([work, ours]) => {
    must(ours.cost > plain.cost && ours.violations.length === 0, `${work}: the route does not go round.`);
    return { work, ours, peer: plain, target: 0.67 };
  });
}

/** Moves the second waypoint once a frame, as the page would. Gives the waits between new routes, and the last route. */
async function dragOn(planner, mission) {
  const shownMs = [];
  let shown;
  const inputs = {
    planner,
    site: planner.site,
    plan: mission,
    acceptedMission: async () => inputs.plan,
    onChange: () =>
      queueMicrotask(() => {
        if (planning.route !== shown) shownMs.push(performance.now());
        shown = planning.route;
      }),
  };
  const planning = new Planning(inputs);
  await planning.plan();
  shownMs.length = 0;
  const { x, y } = mission.waypoints[1];
  for (let frame = 1; frame <= 300; frame++) {
    const place = { x: x + 3 * Math.sin(frame / 5), y: y + 3 * Math.cos(frame / 7) };
    inputs.plan = { ...mission, waypoints: mission.waypoints.with(1, place) };
    void planning.plan(true);
    await sleep(FRAME_MS);
  }
  const waitsMs = shownMs.slice(1).map((ms, index) => ms - shownMs[index]);
  planning.drop();
  return { ms: quantile(waitsMs, 0.95), route: await planning.settled(), mission: inputs.plan };
}

async function drag(scratch) {
  const { file, places } = siteOf(USUAL_SIDE, scratch);
  const waypoints = places.slice(0, 7).map(([x, y]) => ({ x, y }));
  const withPlanner = async (work) => {
    const planner = new Planner();
    await planner.load({ name: "site.cairn", data: readFileSync(file) });
    return work(planner).finally(() => planner.close());
  };
  // Listed in their best order, so that both drags move the same two legs.
  const { order: best } = await withPlanner((planner) => planner.plan({ waypoints, order: "best" }));
  const mission = { waypoints: best.map((index) => waypoints[index]) };
  const peer = await withPlanner((planner) => dragOn(planner, mission));
  const ours = await withPlanner((planner) => dragOn(planner, { ...mission, order: "best" }));
  const afresh = await withPlanner((planner) => planner.plan(ours.mission));
  const outline = ({ cost, points }) => [cost, ...points.flatMap(({ x, y }) => [x, y])];
  mustAgree("The route after a drag, against a fresh one", outline(ours.route), outline(afresh), 0);
  const work = "Wait in a drag, 95th percentile, best against given";
  return [{ work, ours: { ms: ours.ms }, peer: { ms: peer.ms }, target: 0.9 }];
}

export const MISSIONS = { order, pocket, zones, drag };
