import { Project } from "./project.ts";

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
  return new Project(EXAMPLES[key] ?? key, files, key);
}

/** Routes and boulders on `site.yaml`, with lengths that suit a site so wide. */
export function outdoorFiles(widthM: number): Map<string, string> {
  const scale = Math.min(widthM / 240, 1);
  const text = (FILES.get(OUTDOORS) ?? "").replace(
    /((?:path_length|tolerance|min_distance): )(\d+)/g,
    (_, key, metres) => key + Number((metres * scale).toPrecision(2)),
  );
  return new Map([
    [OUTDOORS, text],
    ["navigate.osc", FILES.get("navigate.osc") ?? ""],
  ]);
}

/** A .vast file that shows floorplans which came without one. */
export function plansFiles(paths: string[]): Map<string, string> {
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
  return new Map([
    ["plans.vast", text],
    ["navigate.osc", FILES.get("navigate.osc") ?? ""],
  ]);
}
