// What becomes of a mission when other terrain is opened.
import type { Mission, Position, Zone } from "../../api/index.ts";
import { boxAround, cornersOf, overlap } from "../positions.ts";
import { isSynthetic, NO_PLAN, type Plan, type RouteDocument, type Terrain } from "./document.ts";
import { withSoftZones, withZones } from "./zones.ts";

/** About 100 km. A nearer zone that misses the site gets a warning, which is safer than dropping it. */
const FAR_DEG = 1;

/** Whether positions given on one terrain mean something on another. */
function liesOn(positions: Position[], from: Terrain, to: Terrain, marginDeg = 0): boolean {
  const site = boxAround(to.outline);
  const onEarth = positions.filter((position) => "lat" in position);
  if (onEarth.length > 0) return to.crs !== null && overlap(boxAround(onEarth), site, marginDeg);
  // A bare x and y are in the coordinates of the terrain that they were given on.
  return from.crs === to.crs && overlap(boxAround(to.crs === null ? positions : from.outline), site);
}

function isOn(to: Terrain, { terrain, mission }: RouteDocument): boolean {
  return mission.waypoints.some((waypoint) => terrain.id === to.id || liesOn([waypoint], terrain, to));
}

/** Whether the old waypoints go on to the new terrain, and so the track that was driven among them. */
export function keepsWaypoints(terrain: Terrain, old: RouteDocument | undefined, brought?: Mission): boolean {
  return old !== undefined && !brought?.waypoints.length && isOn(terrain, old);
}

/**
 * The mission on new terrain. One that the terrain brings replaces the old; if it has no waypoints, it only adds its
 * settings and zones to whatever of the old lies on the same ground.
 */
export function carriedTo(terrain: Terrain, old: RouteDocument | undefined, brought?: Mission): Plan {
  const rover = brought?.rover ?? old?.mission.rover;
  if (!old || brought?.waypoints.length) return { ...NO_PLAN, ...brought, rover };
  const { mission } = old;
  const isKept = isOn(terrain, old);
  const isHere = (position?: Position) => position !== undefined && liesOn([position], old.terrain, terrain);
  const isNear = (zone: Zone) => liesOn(cornersOf(zone), old.terrain, terrain, FAR_DEG);
  const hasOrigin = mission.reach?.from ? isHere(mission.reach.from) : isKept;
  const carried = {
    ...mission,
    rover,
    zones: withZones(mission.zones.filter(isNear), brought?.zones),
    soft_zones: withSoftZones(mission.soft_zones?.filter(isNear), brought?.soft_zones),
    radio: brought?.radio ?? (isKept || isHere(mission.radio?.base) ? mission.radio : undefined),
    reach: brought?.reach ?? (hasOrigin ? mission.reach : undefined),
    time_budget_s: brought?.time_budget_s ?? mission.time_budget_s,
  };
  return isKept ? carried : { ...carried, waypoints: [], from: undefined, model: brought?.model };
}

/** The latest mission that was cleared from this ground, or left behind on it. */
export function leftOn({ terrain, mission }: RouteDocument, earlier: RouteDocument[]): Plan | undefined {
  const found = earlier.find((each) => isSynthetic(each.terrain) === isSynthetic(terrain) && isOn(terrain, each));
  if (!found) return undefined;
  const { waypoints, from, time_used_s, zones, soft_zones } = found.mission;
  if (found.terrain.id === terrain.id) return { ...mission, waypoints, from, time_used_s };
  return {
    ...found.mission,
    zones: withZones(zones, mission.zones),
    soft_zones: withSoftZones(soft_zones, mission.soft_zones),
  };
}
