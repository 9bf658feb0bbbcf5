// The rover's settings as the page offers them, by section, and the core's messages in the same terms.
import type { Rover } from "../api/index.ts";
import { quoted } from "../ui/documents/fields.ts";
import { plainWords } from "../ui/format.ts";

export type Labels = Partial<Record<keyof Rover, string>>;

export const LIMITS: Labels = {
  max_climb_deg: "Climb (°)",
  max_descent_deg: "Descent (°)",
  max_side_tilt_deg: "Side tilt (°)",
  max_step_m: "Step (m)",
  width_m: "Width (m)",
  speed_m_s: "Speed (m/s)",
  position_error_m: "GNSS error (m)",
  min_turn_radius_m: "Turn radius (m)",
};

export const ADVANCED: Labels = {
  length_m: "Length (m)",
  min_margin_m: "Least margin (m)",
  max_turn_tilt_deg: "Tilt in turns (°)",
  slope_multiplier: "Uphill cost",
  downhill_multiplier: "Downhill cost",
  obstacle_min_height_m: "Brush from (m)",
  obstacle_max_height_m: "Brush up to (m)",
  obstacle_min_points: "Brush points",
  max_snap_m: "Snap within (m)",
};

export const POINTS_MODEL: Labels = {
  cell_m: "Node cell (m)",
  points_per_cell: "Nodes a cell",
  k_neighbors: "Neighbours",
  max_slope_deg: "Edge slope (°)",
  z_scale: "Z scale",
};

const LABELS: Record<string, string | undefined> = {
  ...LIMITS,
  ...ADVANCED,
  ...POINTS_MODEL,
  allow_reverse: "May reverse",
  heading_deg: "Start heading",
  min_size_m: "Rocks from",
  max_size_m: "Rocks up to",
};

export const isSetting = (key: string) => Object.hasOwn(LABELS, key);

/** The core's messages name settings by their keys. */
export function withSettingLabels(message: string): string {
  return plainWords(message)
    .replace(/\b[a-z]+(?:_[a-z]+)+\b(?!\.\w)/g, (key) => (LABELS[key] ? quoted(LABELS[key]) : key))
    .replace(/meets (waypoint \d+(?: \(.*\))?) ([\d.]+ m) away/, "passes $2 from $1")
    .replace(/([\d.]+)((?:°| m)(?: sideways)?, )past (.*? \(([\d.]+))/, (whole, value, unit, limit, limitValue) =>
      Number(value) === Number(limitValue) ? `a little over ${limitValue}${unit}past ${limit}` : whole,
    );
}
