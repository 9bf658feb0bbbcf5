// What the benchmark runs in Chromium, through the public API.
import { Planner } from "/lib/cairn.js";

const planner = new Planner();
const chosenFile = () => document.querySelector("input").files[0];

async function time(work) {
  const beganMs = performance.now();
  const result = await work();
  return { ms: performance.now() - beganMs, result };
}

/** From a page with nothing running, to the route. */
export async function surveyToRoute({ waypoints, model, rover }) {
  const stagesMs = {};
  let latest = { stage: "Starting", ms: performance.now() };
  const onProgress = ({ stage }) => {
    stagesMs[latest.stage] = (stagesMs[latest.stage] ?? 0) + performance.now() - latest.ms;
    latest = { stage, ms: performance.now() };
  };
  const { ms, result } = await time(async () => {
    const nodes = model === "points" ? { cell_m: 1, points_per_cell: 5 } : undefined;
    await planner.load(chosenFile(), { nodes, onProgress, onPreview: () => {} });
    return planner.plan({ waypoints, model, rover }, { onProgress });
  });
  return { ms, cost: result.cost, length_m: result.length_m, stagesMs };
}

/** One worker for each share, all started together. */
export async function decodeAlone({ shares }) {
  const workers = shares.map(() => new Worker("/bench/decoder.js", { type: "module" }));
  const ask = (worker, message) =>
    new Promise((resolve, reject) => {
      Object.assign(worker, { onmessage: ({ data }) => resolve(data), onerror: reject });
      worker.postMessage(message);
    });
  await Promise.all(workers.map((worker) => ask(worker, chosenFile())));
  return { results: await Promise.all(workers.map((worker, index) => ask(worker, shares[index]))) };
}

/** Any change of rover makes the planner forget its trees and legs. Drawing first has it assess the ground. */
async function planAfresh(waypoints, rover) {
  const view = { south_west: waypoints[0], north_east: waypoints[1], width_px: 1, height_px: 1 };
  await planner.draw(view, rover);
  return time(() => planner.plan({ waypoints, rover }));
}

/** The second leg, three times from cold. */
export async function coldLegs({ waypoints, rover }) {
  await planner.load(chosenFile());
  const colds = [];
  for (const speed_m_s of [2, 3, 4]) {
    const { ms, result } = await planAfresh(waypoints.slice(1), { ...rover, speed_m_s });
    colds.push({ ms, cost: result.cost });
  }
  return { colds };
}

/** Those, and then the middle waypoint dragged round a circle. */
export async function legAndDrag({ waypoints: [start, middle, goal], radiusM, stepM }) {
  const { colds } = await coldLegs({ waypoints: [start, middle, goal] });

  const draggedTo = (alongM) => {
    const [northM, eastM] = [Math.sin(alongM / radiusM), Math.cos(alongM / radiusM) - 1].map((each) => radiusM * each);
    const metresPerDegree = 111_000;
    const lon = middle.lon + eastM / metresPerDegree / Math.cos((middle.lat * Math.PI) / 180);
    return [start, { lat: middle.lat + northM / metresPerDegree, lon }, goal];
  };
  await planner.plan({ waypoints: [start, middle, goal] });
  const updates = [];
  for (let alongM = stepM; alongM < 2 * Math.PI * radiusM; alongM += stepM) {
    const waypoints = draggedTo(alongM);
    updates.push({ waypoints, ...(await time(() => planner.plan({ waypoints }))) });
  }

  const checked = updates.filter((_, index) => index % 25 === 0);
  const outline = ({ cost, points }) => [cost, ...points.flatMap(({ lat, lon }) => [lat, lon])];
  const afresh = [];
  for (const [index, { waypoints }] of checked.entries())
    afresh.push((await planAfresh(waypoints, { speed_m_s: 5 + index })).result);
  return {
    colds,
    updatesMs: updates.map(({ ms }) => ms),

    dragged: checked.flatMap(({ result }) => outline(result)),
    afresh: afresh.flatMap(outline),
  };
}
