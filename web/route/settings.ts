// The rover's settings as the page offers them, by section, and the labels of all that Route can set.
import type { Rover } from "../api/index.ts";
import { withLabels } from "../ui/labels.ts";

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

export const TIMING: Labels = {
  climb_speed_factor: "Uphill speed (×)",
  descent_speed_factor: "Downhill speed (×)",
  friction_slowdown: "Friction slowdown (0–1)",
  turn_rate_deg_s: "Turn rate (°/s)",
  stop_s: "Lost at a stop (s)",
  wait_s: "Wait at a target (s)",
  sensor_range_m: "Sensor range (m)",
};

export const POINTS_MODEL: Labels = {
  cell_m: "Node cell (m)",
  points_per_cell: "Nodes a cell",
  k_neighbors: "Neighbours",
  max_slope_deg: "Edge slope (°)",
  z_scale: "Z scale",
};

const MISSION_LABELS: Record<string, string | undefined> = {
  ...LIMITS,
  ...ADVANCED,
  ...TIMING,
  ...POINTS_MODEL,
  allow_reverse: "May reverse",
  heading_deg: "Start heading",
  min_size_m: "Rocks from",
  max_size_m: "Rocks up to",
};

export const LABELS = {
  ...MISSION_LABELS,
  search_radius_m: "Search radius",
  time_budget_s: "Time budget",
  time_used_s: "Time used",
  mast_m: "Mast",
  antenna_m: "Rover antenna",
  frequency_mhz: "Frequency",
  max_loss_db: "Loss allowed",
  "--bounds": "Crop to two corners",
  "--cell-m": "Cell size",
  "--crs": "Coordinate system",
  "--ignore-classes": "Ignore LAS classes",
  "--model": "Model",
  "--offset-m": "Move east, north",
  "--z-unit": "Height unit",
};

export const isSetting = (key: string) => Object.hasOwn(MISSION_LABELS, key);

export const withSettingLabels = (text: string) => withLabels(text, LABELS);
