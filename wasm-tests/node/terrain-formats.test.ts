import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { Planner } from "../../dist/lib/cairn.js";
import { sortFiles } from "../../web/route/state/file-kinds.ts";
import { cairn, fixture } from "../support/files.ts";

const planner = new Planner();
afterAll(() => planner.close());

test.each([
  "same-ground/lerc.tif",
  "same-ground/lerc-deflate-lossy.tif",
  "same-ground/lerc-zstd-tiles.tif",
  "same-ground/grid.xyz",
  "same-ground/download.zip",
  "other-worlds/moon-radii.tif",
  "point-files/binary_compressed.pcd",
  "point-files/big-endian.ply",
])("the package reads %s as the native program does", async (name) => {
  const native = cairn("native", ["info", fixture(name), "--json"]).json;
  const site = await planner.load(fixture(name));
  for (const key of ["cells", "cell_m", "height_m", "warnings"]) {
    expect(native).toHaveProperty(key);
    expect(site[key], key).toEqual(native[key]);
  }
});

test("a deflate block that fails its checksum is damage", async () => {
  const data = new Uint8Array(readFileSync(fixture("same-ground/nodata-nan.tif")));
  data[data.length - 1] ^= 1;
  await expect(planner.load({ name: "a.tif", data })).rejects.toMatchObject({ code: "corrupt_file" });
});

test("the command line refuses a file that is named beside the terrain and is none", () => {
  const { json } = cairn("wasm", ["info", fixture("same-ground/plain.tif"), fixture("version-1.json"), "--json"]);
  expect(json.error.message).toMatch(/version-1\.json is not a terrain file/);
});

test("the page tells XYZ terrain from a long route", async () => {
  const rows = (row) => Array.from({ length: 900 }, (_, index) => `${row(index)}\n`).join("");
  const texts = {
    "grid.csv": `x,y,z\n${rows((index) => `${(index % 30) + 0.5},${Math.floor(index / 30) + 0.5},1.5`)}`,
    "scatter.txt": rows((index) => `${(index * 37) % 101},5 ${(index * 53) % 89},5 1,5`),
    "LICENSE.txt": "Free to use.",
    "drive.csv": `x,y,z\n${rows((index) => `${index + 0.5},${Math.sin(index / 50).toFixed(3)},1.5`)}`,
  };
  const files = Object.entries(texts).map(([name, text]) => ({ name, data: new File([text], name) }));
  const { terrain, route } = await sortFiles(files, planner);
  expect(terrain.map(({ name }) => name)).toEqual(["grid.csv", "scatter.txt", "LICENSE.txt"]);
  expect(route.map(({ name }) => name)).toEqual(["drive.csv"]);
});
