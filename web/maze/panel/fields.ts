// Inputs for the settings of a scene, each named by its key.
import { html, type TemplateResult } from "lit";
import type { MazeScene } from "../../api/index.ts";
import { inputValue } from "../../ui/parts.ts";
import type { Workspace } from "../workspace.ts";

interface Field {
  label: string;
  step: number;
  /** What each number of a list is called. */
  parts?: string[];
}

const XYZ = ["x", "y", "z"];

const FIELDS = {
  "maze.num_obstacles": { label: "Spheres", step: 10 },
  "maze.obstacles_radius_bounds": { label: "Radius (m)", step: 0.01, parts: ["min", "max"] },
  "maze.obstacles_velocity_bounds": { label: "Top speed (m/s)", step: 0.1, parts: XYZ },
  "maze.lower_bounds": { label: "Lower corner (m)", step: 0.5, parts: XYZ },
  "maze.upper_bounds": { label: "Upper corner (m)", step: 0.5, parts: XYZ },
  "simulation.simulation_frequency": { label: "Steps a second", step: 100 },
  "vehicle.start": { label: "Start (m)", step: 0.1, parts: XYZ },
  "vehicle.goal": { label: "Goal (m)", step: 0.1, parts: XYZ },
  "vehicle.radius_m": { label: "Body radius (m)", step: 0.01 },
  "vehicle.speed_m_s": { label: "Speed (m/s)", step: 0.1 },
  "vehicle.margin_m": { label: "Margin (m)", step: 0.01 },
  "camera.resolution": { label: "Pixels", step: 16, parts: ["w", "h"] },
  "camera.fov_vertical": { label: "Vertical view (°)", step: 5 },
  "camera.near": { label: "Near (m)", step: 0.1 },
  "camera.far": { label: "Far (m)", step: 0.5 },
  "field.k_att": { label: "Attraction", step: 0.01 },
  "field.k_rep": { label: "Repulsion", step: 0.005 },
  "field.k_vortex": { label: "Vortex", step: 0.001 },
  "field.d0": { label: "Sphere reach (m)", step: 0.1 },
  "field.d_target": { label: "Goal reach (m)", step: 0.1 },
  "field.max_speed": { label: "Pull limit (m/s)", step: 0.05 },
  "field.duration": { label: "Look-ahead (s)", step: 1 },
} satisfies Record<string, Field>;

const SPHERE_FIELDS = {
  position: { label: "Position (m)", step: 0.1, parts: XYZ },
  velocity: { label: "Velocity (m/s)", step: 0.1, parts: XYZ },
  radius: { label: "Radius (m)", step: 0.05 },
} satisfies Record<string, Field>;

/** The core's messages name settings by their keys. */
export function withLabels(message: string): string {
  const fields: Record<string, Field | undefined> = FIELDS;
  return message
    .replace(/^(Out of memory\.).*/, "$1 Use fewer spheres.")
    .replace(/maze\.obstacles\[(\d+)\]\.?/, (_, index) => `Added sphere ${Number(index) + 1}: its `)
    .replace(/\b[a-z]+\.\w+/g, (key) => fields[key]?.label.replace(/^(.*?)( \(.*)?$/, "“$1”") ?? key);
}

type Tree = Record<string, unknown>;

function find(scene: MazeScene | undefined, path: string[]): unknown {
  return path.reduce<unknown>((node, key) => (node as Tree | undefined)?.[key], scene);
}

/** An input's handler, which sets the value at a dotted path to what was typed. The core reads numbers from text. */
export function setter(workspace: Workspace, key: string): (event: Event) => void {
  const path = key.split(".");
  return (event) =>
    workspace.edit((draft) => {
      (find(draft, path.slice(0, -1)) as Tree)[path.at(-1) as string] = inputValue(event);
    });
}

/** Not Lit's `live`: a redraw must leave half-typed text alone. */
function numberInput(workspace: Workspace, key: string, step: number, name: string): TemplateResult {
  const text = String(find(workspace.draft, key.split(".")) ?? "");
  // Steps count from the value attribute, so that any value is a valid one.
  return html`<input type="number" name=${key} aria-label=${name} step=${step} value=${text} .value=${text} @change=${setter(workspace, key)} />`;
}

function labelled(workspace: Workspace, key: string, { label, step, parts }: Field): TemplateResult {
  if (!parts)
    return html`<label class="field" title=${key}>${label} ${numberInput(workspace, key, step, label)}</label>`;
  const input = (part: string, index: number) =>
    html`<label class="part" data-part=${part}>${numberInput(workspace, `${key}.${index}`, step, `${label} ${part}`)}</label>`;
  return html`
    <div class="field span-${parts.length}" title=${key}>${label}
      <div class="parts">${parts.map(input)}</div>
    </div>`;
}

export function fields(workspace: Workspace, ...keys: (keyof typeof FIELDS)[]): TemplateResult[] {
  return keys.map((key) => labelled(workspace, key, FIELDS[key]));
}

export function sphereFields(workspace: Workspace, index: number): TemplateResult[] {
  return Object.entries(SPHERE_FIELDS).map(([name, field]) =>
    labelled(workspace, `maze.obstacles.${index}.${name}`, field),
  );
}
