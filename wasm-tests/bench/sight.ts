// Radio sight against gdal_viewshed: in memory, and as whole commands from one GeoTIFF to another.
import { PROGRAMS, sample } from "../support/files.ts";
import { native, peerProgram, python, quickest, timed } from "./tools.ts";

const LEAST_AGREEMENT = 0.96;

export function sight(scratch) {
  const [terrain, ourMap, theirMap] = ["terrain", "ours", "theirs"].map((name) => scratch.file(`sight-${name}.tif`));
  return [400, 1500, 5000].flatMap((side) => {
    const { x, y } = python("viewshed", "terrain", sample("dem/mdrs_urc2024_site_1m_cog.tif"), terrain, side);
    const ourFlags = `--from ${x},${y} --mast-m 3 --antenna-m 1 --json`.split(" ");
    // A radio wave bends as if the Earth were a third larger.
    const theirFlags = `-q -ox ${x} -oy ${y} -oz 3 -tz 1 -cc 0.75`.split(" ");
    const rounds = [1, 2, 3].map(() => [
      native("sight", terrain),
      python("viewshed", "time", terrain, x, y),
      timed(...PROGRAMS.native, "sight", terrain, ...ourFlags, "-o", ourMap),
      timed(...peerProgram("gdal_viewshed"), ...theirFlags, terrain, theirMap),
    ]);
    const { share } = python("viewshed", "agreement", ourMap, theirMap);
    const work = `Sight on ${side}² cells, agreeing on ${(100 * share).toFixed(2)}%`;
    if (!(share >= LEAST_AGREEMENT)) throw new Error(`${work}, which is too few.`);
    const best = (which) => quickest(rounds.map((round) => round[which]));
    return [
      { work, ours: best(0), peer: best(1), target: 1 },
      { work: "  from file to file", ours: best(2), peer: best(3), target: 1 },
    ];
  });
}
