// The settings of a scene that have fields, by key, and the core's messages in the same terms.

import { quoted } from "../ui/documents/fields.ts";
import { plainWords } from "../ui/format.ts";

export interface Setting {
  label: string;
  step: number;
  /** What each number of a list is called. */
  parts?: string[];
}

/** Of those added by hand. A file can hold thousands. */
export const MOST_LISTED_SPHERES = 20;

const XYZ = ["x", "y", "z"];

export const SETTINGS = {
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
} satisfies Record<string, Setting>;

export const SPHERE_SETTINGS = {
  position: { label: "Position (m)", step: 0.1, parts: XYZ },
  velocity: { label: "Velocity (m/s)", step: 0.1, parts: XYZ },
  radius: { label: "Radius (m)", step: 0.05 },
} satisfies Record<string, Setting>;

const LABELLED: Record<string, { label: string } | undefined> = { ...SETTINGS, "maze.seed": { label: "Seed" } };

/** The field that a message is about: the first that it names. */
export function keyOf(message: string): string | undefined {
  const [, index, name] = /^maze\.obstacles\[(\d+)\]\.(\w+)/.exec(message) ?? [];
  if (name) return Number(index) < MOST_LISTED_SPHERES ? `maze.obstacles.${index}.${name}` : undefined;
  return message.match(/\b[a-z]+\.\w+/g)?.find((key) => LABELLED[key]);
}

/** The core's messages name settings by their keys. */
export function withLabels(message: string): string {
  return plainWords(message)
    .replace(/^(Out of memory\.).*/, "$1 Use fewer spheres.")
    .replace(/maze\.obstacles\[(\d+)\]\.?/, (_, index) => `Added sphere ${Number(index) + 1}: its `)
    .replace(/\b[a-z]+\.\w+/g, (key) => (LABELLED[key] ? quoted(LABELLED[key].label) : key));
}
