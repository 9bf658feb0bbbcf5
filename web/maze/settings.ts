// The settings of a scene that have fields, by key.

import type { Labels } from "../ui/labels.ts";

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

/** Each setting that has a field: its key in the core, and the field's name and label. */
const FIELDS = [
  { key: "maze.seed", name: "maze.seed", label: "Seed" },
  ...Object.entries(SETTINGS).map(([key, { label }]) => ({ key, name: key, label })),
  ...Array.from({ length: MOST_LISTED_SPHERES }, (_, index) =>
    Object.entries(SPHERE_SETTINGS).map(([part, { label }]) => ({
      key: `maze.obstacles[${index}].${part}`,
      name: `maze.obstacles.${index}.${part}`,
      label: `${label} of added sphere ${index + 1}`,
    })),
  ).flat(),
];

export const LABELS: Labels = Object.fromEntries(FIELDS.map(({ key, label }) => [key, label]));

/** The name of the first of these settings that has a field. */
export function fieldFor(keys: string[]): string | undefined {
  return keys.map((key) => FIELDS.find((field) => field.key === key)?.name).find(Boolean);
}
