import type { Hazard, Narrow, Reach, Route, SiteInfo, Spot, Violation } from "../api/index.ts";
import { formatAngle, formatDuration } from "../ui/format.ts";
import type { ZoneKind } from "./state/draft.ts";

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
  turn_tilt: { name: "Too much tilt in a turn", colour: "#a16207" },
  turn_radius: { name: "Too tight a turn", colour: "#4f46e5" },
  margin: { name: "Too little margin", colour: "#0f766e" },
};

const SPOTS: Record<Spot["kind"], string> = {
  side_tilt: "Worst side tilt",
  climb: "Steepest climb",
  descent: "Steepest descent",
  turn_tilt: "Worst tilt in a turn",
};

/** Each once, however many files it is for. */
export function creditsOf({ sources }: SiteInfo): string {
  return [...new Set(sources.map(({ credit }) => credit).filter(Boolean))].join("; ");
}

export function describeSpot({ kind, value_deg, limit_deg }: Spot): string {
  return `${SPOTS[kind]}: ${formatAngle(value_deg)} of ${limit_deg}°`;
}

export function describeViolation({ kind, value, setting, zone }: Violation, { zones }: Route): string {
  const measure = value !== null && (setting?.endsWith("_m") ? `${value.toFixed(2)} m` : formatAngle(value));
  const detail = zone !== null ? zones[zone]?.name : measure;
  return detail ? `${HAZARDS[kind].name}: ${detail}` : HAZARDS[kind].name;
}

/** Rounded down, so that it never shows room that is not there. */
export const formatMargin = (metres: number) => `${(Math.floor(10 * metres + 1e-9) / 10).toFixed(1)} m`;

/** Rounded down, so that 100% leaves nothing out. */
export const formatCover = (share: number) => `${Math.floor(100 * share + 1e-9)}%`;

/** Of a reach map. */
export function formatLevel(level: number, by: Reach["by"]): string {
  if (by === "cost") return level.toLocaleString("en", { maximumFractionDigits: level < 10 ? 1 : 0 });
  return level % 60 === 0 ? `${level / 60} min` : formatDuration(level);
}

export const zoneName = (kind: ZoneKind, index: number) => `${kind === "zones" ? "Zone" : "Soft zone"} ${index + 1}`;

/** The first station is the base. */
export const stationName = (index: number) => (index === 0 ? "Base" : `Relay ${index}`);
export const stationMark = (index: number) => (index === 0 ? "B" : `R${index}`);

/** The indices of the targets that a time budget has no room for. */
export const droppedFrom = (route?: Route) => route?.budget?.dropped.map(({ waypoint }) => waypoint) ?? [];

export function describeNarrow({ kind, margin_m }: Narrow): string {
  return `${HAZARDS[kind].name}, ${formatMargin(margin_m)} away`;
}
