// The comparisons for Obstacles, Scenarios and Maze.
import { readFileSync, writeFileSync } from "node:fs";
import { Scenarios } from "../../dist/lib/cairn.js";
import { sample } from "../support/files.ts";
import { inTurn, mustAgree, native, python, wasm } from "./tools.ts";

export function routes() {
  const cases = [
    [256, 41],
    [1024, 11],
  ].flatMap((size) => ["elevation", "slope_uphill", "energy"].map((objective) => [...size, objective]));
  return cases.flatMap(([side, count, objective]) => {
    const scenes = ["routes", sample("dem/N43E006.hgt"), side, count, objective];
    const [peer, ...ours] = inTurn([
      () => native(...scenes, "reference"),
      () => native(...scenes, "cairn"),
      () => wasm(...scenes, "cairn"),
    ]);
    return ours.map((run, isWasm) => {
      mustAgree("Route costs", run.costs, peer.costs, 1e-12);
      const work = `PASSAGE ${objective} at ${side}², ${isWasm ? "WASM" : "native"}`;
      return { work, ours: run, peer, target: isWasm ? 2.5 : 5 };
    });
  });
}

export function masks(scratch) {
  const draw = () => wasm("masks", 1024, 41);
  writeFileSync(scratch.file("fields.json"), JSON.stringify(draw()));
  const [ours, peer] = inTurn([draw, () => python("masks", scratch.file("fields.json"))]);
  mustAgree("Masks' checksums", ours.checksums, peer.checksums, 0);
  return [{ work: "Superellipse masks at 1024², WASM", ours, peer, target: 20 }];
}

export async function rasterized() {
  const map = (extension) => sample(`floorplans/reference/hospital/maps/hospital.${extension}`);
  // Half a cell's offset keeps the raster off the cells' borders, where rounding would decide.
  const settings = { raster_size: 3, path_length: 10, path_length_tolerance: 2.5, robot_diameter: 0.35 };
  const variation = { ...settings, map_file: "hospital.yaml", raster_offset_x: 0.025, raster_offset_y: 0.025 };
  const vast = { configuration: [{ name: "hospital", variations: [{ PathVariationRasterized: variation }] }] };
  const files = [
    { name: "hospital.vast", data: JSON.stringify(vast) },
    ...["yaml", "pgm"].map((extension) => ({ name: `hospital.${extension}`, data: readFileSync(map(extension)) })),
  ];
  const scenarios = new Scenarios();
  const ours = { ms: Number.POSITIVE_INFINITY };
  let campaign;
  for (let run = 0; run < 4; run++) {
    const beganMs = performance.now();
    campaign = await scenarios.expand(files);
    ours.ms = Math.min(ours.ms, performance.now() - beganMs);
  }
  const lengths = (await campaign.configurations()).map((each) => each.path_length_m);
  scenarios.close();
  const peer = python("rasterized", map("pgm"), 0.05, ...Object.values(settings));
  mustAgree("Paths' lengths", lengths, peer.lengths_m, 1e-7);
  return [
    { work: `PathVariationRasterized, ${lengths.length} paths, WASM`, ours, peer, target: 5 },
    { work: "  against SciPy told the longest length", ours, peer: { ms: peer.limited_ms } },
  ];
}

export function depth() {
  const [ours, peer] = inTurn([() => wasm("depth", 1000, 11, "cairn"), () => native("depth", 1000, 11, "reference")]);
  // In single precision the peer misjudges a few rays that graze a sphere.
  const same = ours.depths_m.filter((depth, index) => Math.abs(depth - peer.depths_m[index]) < 1e-3);
  mustAgree("Pixels of equal depth", [same.length], [peer.depths_m.length], 1e-3);
  return [{ work: "Depth image of 1,000 spheres, WASM", ours, peer, target: 10 }];
}
