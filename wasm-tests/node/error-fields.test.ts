// What a program, such as the page, can learn of an error without reading its message.
import { afterAll, expect, test } from "vitest";
import { Maze, Obstacles, Planner, Scenarios } from "../../dist/lib/cairn.js";

const [planner, obstacles, scenarios, maze] = [new Planner(), new Obstacles(), new Scenarios(), new Maze()];
afterAll(() => {
  for (const system of [planner, obstacles, scenarios, maze]) system.close();
});

const vast = (data) => scenarios.expand({ name: "runs/a.vast", data });
const withVariation = (variation) => vast(`configuration:\n- name: a\n  variations:\n  - ${variation}\n`);

test.each([
  [
    "a value out of range",
    () => planner.readRover("max_climb_deg: 120"),
    { settings: ["max_climb_deg"], value: 120, range: { min: 1, max: 89, whole: false } },
  ],
  [
    "a value that is not whole",
    () => obstacles.scene({ seed: 0.5 }),
    { settings: ["seed"], value: 0.5, range: { min: 0, max: Number.MAX_SAFE_INTEGER, whole: true } },
  ],
  ["a value that is no number", () => maze.spheres("soon"), { settings: ["time"], value: undefined }],
  [
    "two settings that clash",
    () => planner.readRover("obstacle_min_height_m: 2\nobstacle_max_height_m: 1"),
    { settings: ["obstacle_min_height_m", "obstacle_max_height_m"], range: undefined },
  ],
  [
    "a setting on a line",
    () => planner.readRover("width_m: 1\nallow_reverse: 7"),
    { settings: ["allow_reverse"], line: 2, summary: 'allow_reverse is "7"; it must be true or false.' },
  ],
  [
    "a sphere that does not fit",
    () => maze.load({ maze: { obstacles: [{ position: [0, 0, 1], radius: 30 }] } }),
    { settings: ["maze.obstacles[0].radius"] },
  ],
  ["broken YAML", () => vast("a: 1\nb: [1,\n}"), { file: "runs/a.vast", line: 3, column: undefined }],
  [
    "a wrong value in a .vast file",
    () => vast("version: 2"),
    { file: "runs/a.vast", line: 1, summary: "version must be 1, not 2." },
  ],
  [
    "a file that was not given",
    () => withVariation("FloorplanGeneration: {name: [map_file, mesh_file], floorplans: [../shop.fpm]}"),
    { missing_file: "shop.fpm", file: "runs/a.vast", line: 4 },
  ],
])("%s", (_, call, fields) => expect(call()).rejects.toMatchObject(fields));

test("a campaign's warnings have their places", async () => {
  const { warnings, remarks } = await withVariation("ParameterVariationList: {name: x, values: [1], colour: red}");
  expect(remarks.map(({ message }) => message)).toEqual(warnings);
  expect(remarks).toMatchObject([
    { file: "runs/a.vast", line: 1, summary: expect.stringMatching(/^There is no scenario_file.*under the name/) },
    { file: "runs/a.vast", line: 4, summary: expect.stringMatching(/^ParameterVariationList has no setting "colour"/) },
  ]);
});
