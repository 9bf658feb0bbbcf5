// What becomes of a mission when other terrain is opened.
import type { Mission, Position, Zone } from "../../api/index.ts";
import { boxAround, cornersOf, overlap } from "../positions.ts";
import { isSynthetic, NO_PLAN, type Plan, type RouteDocument, type Terrain } from "./document.ts";

/** About 100 km. A nearer zone that misses the site gets a warning, which is safer than dropping it. */
const FAR_DEG = 1;

/** Whether positions given on one terrain mean something on another. */
function reach(positions: Position[], from: Terrain, to: Terrain, marginDeg = 0): boolean {
  const site = boxAround(to.outline);
  const onEarth = positions.filter((position) => "lat" in position);
  if (onEarth.length > 0) return to.crs !== null && overlap(boxAround(onEarth), site, marginDeg);
  // A bare x and y are in the coordinates of the terrain that they were given on.
  return from.crs === to.crs && overlap(boxAround(to.crs === null ? positions : from.outline), site);
}

function isOn(to: Terrain, { terrain, mission }: RouteDocument): boolean {
  return mission.waypoints.some((waypoint) => terrain.id === to.id || reach([waypoint], terrain, to));
}

/** A zone that has been through a file has an empty name, and its keys in another order. */
function signatureOf(zone: Zone): string {
  const entries = Object.entries(zone).filter(([, value]) => value !== "");
  return JSON.stringify(entries.sort(([one], [other]) => one.localeCompare(other)));
}

/** Leaves out those that are there already. */
export function withZones(zones: Zone[], more: Zone[] = []): Zone[] {
  const known = new Set(zones.map(signatureOf));
  return [...zones, ...more.filter((zone) => !known.has(signatureOf(zone)))];
}

/**
 * The mission on new terrain. One that the terrain brings replaces the old; if it has no waypoints, it only adds its
 * rover and zones to whatever of the old lies on the same ground.
 */
export function carriedTo(terrain: Terrain, old: RouteDocument | undefined, brought?: Mission): Plan {
  const rover = brought?.rover ?? old?.mission.rover;
  if (!old || brought?.waypoints.length) return { ...NO_PLAN, ...brought, rover };
  const near = old.mission.zones.filter((zone) => reach(cornersOf(zone), old.terrain, terrain, FAR_DEG));
  const zones = withZones(near, brought?.zones);
  if (isOn(terrain, old)) return { ...old.mission, rover, zones };
  return { ...old.mission, waypoints: [], from: undefined, model: brought?.model, rover, zones };
}

/** The latest mission that was cleared from this ground, or left behind on it. */
export function leftOn({ terrain, mission }: RouteDocument, earlier: RouteDocument[]): Plan | undefined {
  const found = earlier.find((each) => isSynthetic(each.terrain) === isSynthetic(terrain) && isOn(terrain, each));
  if (!found) return undefined;
  const { waypoints, from, zones } = found.mission;
  if (found.terrain.id === terrain.id) return { ...mission, waypoints, from };
  return { ...found.mission, zones: withZones(zones, mission.zones) };
}
