// What margins and turns cost, beside the release that had neither.
import { join } from "node:path";
import { run } from "../../scripts/shell.ts";
import { cached } from "../../scripts/toolchain/cache.ts";
import { PROGRAMS, ROOT, USER_ENV } from "../support/files.ts";
import { inChromium } from "./chromium.ts";
import { surveyOf, USUAL_SIDE_M } from "./surveys.ts";
import { quantile, quickest, timed } from "./tools.ts";

const RELEASE = "81abbc0";
const FRAME_MS = 1000 / 60;
const ROUNDS = 3;

/** A checkout of the release, built. */
function builtRelease() {
  return cached({ name: "release", title: `Build release ${RELEASE}`, pins: RELEASE }, async (folder) => {
    await run("git", ["archive", "--output", join(folder, "source.tar"), RELEASE], { cwd: ROOT });
    await run("tar", ["-xf", "source.tar"], { cwd: folder });
    await run("npm", ["run", "build"], { cwd: folder, env: USER_ENV });
  });
}

export async function release(scratch) {
  const released = await builtRelease();
  const { file, waypoints, list } = await surveyOf(USUAL_SIDE_M, scratch);
  const programs = { ours: PROGRAMS.native[0], theirs: join(released, "build/native/cairn") };
  const site = scratch.file("released.cairn");
  timed(programs.theirs, "build", file, "-o", site, "--json");

  const runs = { ours: [], theirs: [] };
  const steered = [];
  for (let round = 0; round < ROUNDS; round++) {
    const request = { waypoints, radiusM: 100, stepM: 2 };
    runs.ours.push(await inChromium("legAndDrag", site, request));
    runs.theirs.push(await inChromium("legAndDrag", site, request, released));
    steered.push(...(await inChromium("coldLegs", site, { waypoints, rover: { min_turn_radius_m: 2 } })).colds);
  }
  const bothSides = (measure) => ({ ours: measure("ours"), peer: measure("theirs") });
  const cold = bothSides((side) => quickest(runs[side].flatMap(({ colds }) => colds)));
  const drag = bothSides((side) =>
    quickest(runs[side].map(({ updatesMs, peak_mb }) => ({ ms: quantile(updatesMs, 0.95), peak_mb }))),
  );
  const command = (terrain) =>
    bothSides((side) =>
      quickest(
        Array.from({ length: ROUNDS }, () => timed(programs[side], "plan", terrain, "--waypoints", list, "--json")),
      ),
    );
  const withinMemory = (row) => ({ ...row, most_mb: Math.round(1.25 * row.peer.peak_mb), target: 0.5 });
  return [
    { work: "A cold 1.1 km leg, Chromium, against the release", ...cold, target: 0.67 },
    { work: "  with a turning radius, against the plain leg", ours: quickest(steered), peer: cold.ours, target: 0.2 },
    { work: "Dragging, 95th percentile, against the release", ...drag },
    { work: "  against a frame", ours: { ms: drag.ours.ms }, peer: { ms: FRAME_MS }, target: 1 },
    withinMemory({ work: "A site file to two legs, native, against the release", ...command(site) }),
    withinMemory({ work: "The survey to two legs, native, against the release", ...command(file) }),
  ];
}
