import type { Hazard, Spot } from "../api/index.ts";
import { formatAngle } from "../ui/format.ts";

export const HAZARDS: Record<Hazard, { name: string; colour: string }> = {
  climb: { name: "Too steep to climb", colour: "#c5221f" },
  descent: { name: "Too steep to descend", colour: "#e8590c" },
  side_tilt: { name: "Too much side tilt", colour: "#d99100" },
  slope: { name: "Edges too steep", colour: "#c5221f" },
  step: { name: "Ledge or rock", colour: "#7328a0" },
  vegetation: { name: "Brush", colour: "#107a5c" },
  water: { name: "Water", colour: "#0b7fab" },
  structure: { name: "Building, wall or boulder", colour: "#6b4a2b" },
  unknown_ground: { name: "No data", colour: "#5c6068" },
  zone: { name: "No-go zone", colour: "#c2185b" },
};

const SPOTS: Record<Spot["kind"], string> = {
  side_tilt: "Worst side tilt",
  climb: "Steepest climb",
  descent: "Steepest descent",
  turn_tilt: "Worst tilt in a turn",
};

export function describeSpot({ kind, value_deg, limit_deg }: Spot): string {
  return `${SPOTS[kind]}: ${formatAngle(value_deg)} of ${limit_deg}°`;
}
