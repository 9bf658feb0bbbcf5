import type { Planner } from "../../api/index.ts";
import type { NamedFile } from "../../ui/files.ts";

export type FileKind = "terrain" | "waypoints" | "route" | "zones" | "rover";

const MISSION_FILE = /\.(csv|tsv|txt|json|geojson|gpx|kml|kmz|plan|waypoints|wpl|ya?ml)$/i;
/** Ground stations' missions, GPX routes and tracks, nav2 waypoints, and Cairn's own CSV. */
const ROUTE_MARKS = /QGC WPL|"fileType"\s*:\s*"Plan"|<(\w+:)?(rtept|trkpt)\b|^waypoints:|[,;\t]"?waypoint"?\s*$/im;
/** Nobody is handed this many targets. */
const FEWEST_ROWS_OF_A_ROUTE = 100;
const HEAD_BYTES = 200_000;

/** One file can hold both the targets and the zones. */
async function kindsOf({ name, data }: NamedFile, planner: Planner): Promise<FileKind | FileKind[]> {
  // Notes inside a folder of tiles are not a mission.
  if (!MISSION_FILE.test(name) || name.includes("/")) return "terrain";
  const head = await data.slice(0, HEAD_BYTES).text();
  if (/\bncols\b/i.test(head.slice(0, 1024))) return "terrain";
  if (ROUTE_MARKS.test(head)) return "route";
  if (/\.ya?ml$/i.test(name)) return "rover";
  if (/\.(csv|tsv|txt)$/i.test(name))
    return (head.match(/^.*\d\.\d/gm)?.length ?? 0) < FEWEST_ROWS_OF_A_ROUTE ? "waypoints" : "route";
  if (/"(width_m|max_\w+_deg|max_step_m|speed_m_s|k_neighbors|z_scale)"/.test(head) && !/"features"/.test(head)) return "rover";

  // A file with no shapes is read as waypoints, which will say what is wrong with it.
  const { zones, warnings } = await planner.readZones(data, { frame: "local" }).catch(() => ({ zones: [], warnings: [] }));
  const hasPlainPoints = warnings.length > 0;
  const isOwnRoute = /"length_m"|<name>route</.test(head);
  if (zones.some((zone) => "polygon" in zone) && !isOwnRoute) {
    return hasPlainPoints && !zones.some((zone) => "center" in zone) ? ["zones", "waypoints"] : "zones";
  }
  if (zones.some((zone) => !("center" in zone))) return "route";
  return zones.length > 0 && !/arrival/i.test(head) ? "zones" : "waypoints";
}

/** What each of a mix of files is for, by its content. */
export async function sortFiles(files: NamedFile[], planner: Planner): Promise<Partial<Record<FileKind, NamedFile[]>>> {
  // PathGen's folder holds JSON and CSV too.
  if (files.some(({ name }) => /(^|\/)nodes\.npy$/.test(name))) return { terrain: files };
  const sorted: Partial<Record<FileKind, NamedFile[]>> = {};
  for (const file of files) {
    for (const kind of [await kindsOf(file, planner)].flat()) {
      sorted[kind] ??= [];
      sorted[kind].push(file);
    }
  }
  return sorted;
}
