// The files of a mission, read whole before any of them is used.
import {
  CairnError,
  type Planner,
  type ReadOptions,
  type Rover,
  type WaypointList,
  type ZoneList,
} from "../../api/index.ts";
import type { NamedFile } from "../../ui/files.ts";
import { withZones } from "./carry.ts";
import type { Plan } from "./document.ts";
import type { PlaceFile } from "./shapefiles.ts";

export interface MissionFiles {
  rover?: NamedFile[];
  waypoints?: { name?: string; data: Blob | string; sidecars?: PlaceFile["sidecars"] }[];
  zones?: PlaceFile[];
  /** To check, once the rest is in place. */
  route?: PlaceFile[];
}

export interface Intake {
  rover?: Rover;
  waypoints?: WaypointList;
  zones: ZoneList[];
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

export async function readFiles(planner: Planner, files: MissionFiles, options?: ReadOptions): Promise<Intake> {
  const [[settings], [list]] = [files.rover ?? [], files.waypoints ?? []];
  const [rover, waypoints, ...zones] = await Promise.all([
    settings && readRover(planner, settings),
    list &&
      naming(
        list.name ? `${list.name}: ` : "",
        planner.readWaypoints(list.data, { ...options, sidecars: list.sidecars }),
      ),
    ...(files.zones ?? []).map(({ name, data, sidecars }) =>
      naming(`No zones were added. ${name}: `, planner.readZones(data, { ...options, sidecars })),
    ),
  ]);
  return { rover, waypoints, zones };
}

export function withIntake(plan: Plan, { rover, waypoints: list, zones: lists }: Intake): Plan {
  const zones =
    lists.length > 0
      ? withZones(
          plan.zones,
          lists.flatMap(({ zones }) => zones),
        )
      : plan.zones;
  if (lists.length > 0)
    WARNINGS.set(
      zones,
      lists.flatMap(({ warnings }) => warnings),
    );
  if (list) WARNINGS.set(list.waypoints, list.warnings);
  return { ...plan, zones, ...(rover && { rover }), ...(list && { waypoints: list.waypoints, from: undefined }) };
}
