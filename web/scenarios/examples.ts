import type { Ground } from "../api/index.ts";
import { newProject, type Project } from "./project.ts";

const texts = import.meta.glob<string>("./examples/*", { query: "?raw", import: "default", eager: true });
const FILES = new Map(Object.entries(texts).map(([path, text]) => [path.replace("./examples/", ""), text]));
const OUTDOORS = "outdoors.vast";

/** The key of each names its .vast file, and stands in links. */
export const EXAMPLES: Record<string, string> = {
  routes: "Routes through varied clinics",
  coverage: "Covering a depot",
  surprises: "Obstacles that appear",
  sweep: "A sweep of 2,400 runs",
};

/** With the files that its .vast file names, and those that they name. */
export function exampleProject(key: string): Project {
  const files = new Map([[`${key}.vast`, FILES.get(`${key}.vast`) ?? ""]]);
  for (const text of files.values()) {
    for (const [name, other] of FILES) if (text.includes(name)) files.set(name, other);
  }
  return { ...newProject(EXAMPLES[key] ?? key, Object.fromEntries(files)), example: key };
}

export const FIRST_EXAMPLE = exampleProject("routes");

/** Routes and boulders on `site.yaml`. The file is written for 1 m cells and at least 240 of them. */
export function outdoorFiles({ cells, cell_m }: Ground): Project["texts"] {
  const cellScale = Math.max(...cell_m, 1);
  const pathScale = Math.min(Math.min(cells[0] * cell_m[0], cells[1] * cell_m[1]) / 240, cellScale);
  const scaled = (scale: number) => (_: string, key: string, value: string) =>
    key + Number((Number(value) * scale).toPrecision(2));
  const text = (FILES.get(OUTDOORS) ?? "")
    .replace(/((?:path_length|tolerance|min_distance): )([\d.]+)/g, scaled(pathScale))
    .replace(/(max_distance: |radius:=)([\d.]+)/g, scaled(cellScale))
    .replace(/(amount_per_m: )([\d.]+)/, scaled(1 / cellScale));
  return { [OUTDOORS]: text, "navigate.osc": FILES.get("navigate.osc") ?? "" };
}

/** A .vast file that shows floorplans which came without one. */
export function plansFiles(paths: string[]): Project["texts"] {
  const branch = (type: string, key: string, pattern: RegExp, more = "") => {
    const files = paths.filter((path) => pattern.test(path)).map((path) => `\n          - ${JSON.stringify(path)}`);
    const settings = `\n          name: [map_file, mesh_file]\n          ${key}:${files.join("")}${more}`;
    return files.length > 0 ? `\n      - ${type}:${settings}` : "";
  };
  const branches =
    branch("FloorplanGeneration", "floorplans", /\.(fpm|floorplan)$/i) +
    branch(
      "FloorplanVariation",
      "variation_files",
      /\.variation$/i,
      "\n          num_variations: 6\n          seed: 1",
    );
  const text = `version: 1
configuration:
- name: plan
  variations:
  - OneOfVariation:
      variations:${branches}
execution:
  scenario_file: navigate.osc
`;
  return { "plans.vast": text, "navigate.osc": FILES.get("navigate.osc") ?? "" };
}
