// `npm run bench -- [PART...]`. A missed target is reported; only answers that disagree make it fail.
import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { HAS_SAMPLES, ROOT, scratchFolder } from "../support/files.ts";
import { clouds } from "./clouds.ts";
import { depth, masks, rasterized, routes } from "./grids.ts";
import { MISSIONS } from "./missions.ts";
import { release } from "./release.ts";
import { sight } from "./sight.ts";
import { legs, scale, survey } from "./surveys.ts";

const PARTS = { survey, legs, release, routes, masks, rasterized, depth, clouds, scale, sight, ...MISSIONS };
const NEED_NO_SAMPLES = ["masks", "depth", "clouds", ...Object.keys(MISSIONS)];

const duration = (ms) => (ms >= 1000 ? `${(ms / 1000).toPrecision(3)} s` : `${ms.toPrecision(3)} ms`);

function cellsOf({ work, ours, peer, target, most_mb }) {
  const ratio = peer && peer.ms / ours.ms;
  const isMet = ratio >= target && !(ours.peak_mb > most_mb);
  const memory = [ours, peer].flatMap((side) => (side?.peak_mb ? Math.round(side.peak_mb) : [])).join(" : ");
  return [
    work,
    duration(ours.ms),
    peer ? duration(peer.ms) : "",
    peer ? `${ratio.toFixed(ratio < 2 ? 2 : 1)}×` : "",
    memory,
    target ? `${target}×${most_mb ? `, ${most_mb} MB` : ""}: ${isMet ? "met" : "MISSED"}` : "",
  ];
}

function print([work, ...figures]) {
  const widths = [10, 10, 8, 14, 0];
  console.log(
    work.padEnd(54) +
      figures
        .map((text, index) => ` ${text.padStart(widths[index])} `)
        .join("")
        .trimEnd(),
  );
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!names.every((name) => Object.hasOwn(PARTS, name))) {
  console.error(`The parts are: ${Object.keys(PARTS).join(", ")}.`);
  process.exit(2);
}
const scratch = scratchFolder();
const rows = [];
try {
  console.log(`\n${cpus().length} cores of ${cpus()[0].model}; Node ${process.versions.node}\n`);
  print(["Work", "Cairn", "Peer", "Ratio", "Peak MB", "Target"]);
  for (const name of names) {
    if (!HAS_SAMPLES && !NEED_NO_SAMPLES.includes(name)) {
      console.log(`Skipped ${name}: it needs the samples (CAIRN_SAMPLES).`);
      continue;
    }
    for (const row of await PARTS[name](scratch)) {
      print(cellsOf(row));
      rows.push(row);
    }
  }
} finally {
  scratch.remove();
}
const isBulk = (value) => Array.isArray(value) && value !== rows;
writeFileSync(
  join(ROOT, "build/bench.json"),
  JSON.stringify(rows, (_, value) => (isBulk(value) ? undefined : value), 1),
);
