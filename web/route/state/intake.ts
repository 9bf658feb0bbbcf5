// The files of a mission, read whole before any of them is used.
import {
  CairnError,
  type DriveLog,
  type Planner,
  type ReadOptions,
  type Rover,
  type SoftZone,
  type WaypointList,
  type ZoneList,
} from "../../api/index.ts";
import type { NamedFile } from "../../ui/files.ts";
import { counted } from "../../ui/format.ts";
import { type Plan, tidied } from "./document.ts";
import type { PlaceFile } from "./shapefiles.ts";
import { asNoGo, canBeSoft, hasFactor, withSoftZones, withZones } from "./zones.ts";

export interface MissionFiles {
  rover?: NamedFile[];
  waypoints?: { name?: string; data: Blob | string; sidecars?: PlaceFile["sidecars"] }[];
  zones?: PlaceFile[];
  /** To check, once the rest is in place. */
  route?: PlaceFile[];
  track?: PlaceFile[];
  /** A GeoTIFF with any sidecars, which is read with the terrain. An empty list takes the friction away. */
  friction?: NamedFile[];
}

export interface Intake {
  rover?: Rover;
  waypoints?: WaypointList;
  zones: ZoneList[];
  track?: { log: DriveLog; warnings: string[] };
}

/** The warnings from reading a list of waypoints or zones. They go when the list is edited. */
export const WARNINGS = new WeakMap<object, string[]>();

function naming<T>(prefix: string, reading: Promise<T>): Promise<T> {
  return reading.catch((error: Error) => {
    // Every call that a dead worker cut short shares one error.
    throw error instanceof CairnError && error.code !== "worker_failed" ? new Error(prefix + error.message) : error;
  });
}

/** Other workspaces' YAML, by a section that only it has. */
const OTHER_SETTINGS = { Maze: /^(maze|quadrotor):/m, Obstacles: /^obstacles:/m };

async function readRover(planner: Planner, { name, data }: NamedFile): Promise<Rover> {
  const text = await data.slice(0, 200_000).text();
  const [home] = Object.entries(OTHER_SETTINGS).find(([, section]) => section.test(text)) ?? [];
  if (home && !/^rover:/m.test(text)) throw new Error(`${name} is for the ${home} tab. Drop it there.`);
  return naming(`${name}: `, planner.readRover(data));
}

async function readTrack(planner: Planner, { name, data, sidecars }: PlaceFile, options?: ReadOptions) {
  const { waypoints: points, warnings } = await naming(`${name}: `, planner.readRoute(data, { ...options, sidecars }));
  if (points.length < 2) throw new Error(`${name} has ${counted(points.length, "position")}, and a track needs two.`);
  return { log: { name, points }, warnings };
}

export async function readFiles(planner: Planner, files: MissionFiles, options?: ReadOptions): Promise<Intake> {
  const [[settings], [list]] = [files.rover ?? [], files.waypoints ?? []];
  const [rover, track, waypoints, ...zones] = await Promise.all([
    settings && readRover(planner, settings),
    files.track?.[0] && readTrack(planner, files.track[0], options),
    list &&
      naming(
        list.name ? `${list.name}: ` : "",
        planner.readWaypoints(list.data, { ...options, sidecars: list.sidecars }),
      ),
    ...(files.zones ?? []).map(({ name, data, sidecars }) =>
      naming(`No zones were added. ${name}: `, planner.readZones(data, { ...options, sidecars })),
    ),
  ]);
  return { rover, waypoints, zones, track };
}

const isSoft = (zone: SoftZone) => hasFactor(zone) && canBeSoft(zone);

export function withIntake(plan: Plan, { rover, waypoints: list, zones: lists }: Intake): Plan {
  const next = { ...plan, ...(rover && { rover }), ...(list && { waypoints: list.waypoints, from: undefined }) };
  if (list) WARNINGS.set(list.waypoints, list.warnings);
  if (lists.length > 0) {
    const read = lists.flatMap(({ zones }) => zones);
    next.zones = withZones(plan.zones, read.filter((zone) => !isSoft(zone)).map(asNoGo));
    next.soft_zones = withSoftZones(plan.soft_zones, read.filter(isSoft));
    WARNINGS.set(
      next.zones,
      lists.flatMap(({ warnings }) => warnings),
    );
  }
  return tidied(next);
}

const CIRCLES_AS_TARGETS =
  "These points were taken as waypoints, each with an arrival radius. If they are circles to avoid, press Undo, and then Import under Zones.";

/** What the user must not miss, wherever the panel is scrolled to. */
export function notesOn({ waypoints: list, zones, track }: Intake): string[] {
  const mayBeCircles = list?.waypoints[0] && list.waypoints.every(({ arrival_radius_m }) => arrival_radius_m);
  const softCount = zones.flatMap((list) => list.zones).filter(isSoft).length;
  const soft = `Added ${counted(softCount, "zone")} with a cost or speed factor as soft ground, which the rover may cross. To forbid one, switch it to No-go.`;
  return [...(mayBeCircles ? [CIRCLES_AS_TARGETS] : []), ...(softCount > 0 ? [soft] : []), ...(track?.warnings ?? [])];
}
