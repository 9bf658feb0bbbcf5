import type { Planner } from "../../api/index.ts";
import type { NamedFile } from "../../ui/files.ts";

export type FileKind = "terrain" | "waypoints" | "route" | "zones" | "rover";

const MISSION_FILE = /\.(csv|tsv|txt|json|geojson|gpx|kml|kmz|plan|waypoints|wpl|ya?ml)$/i;
/** Ground stations' missions, GPX routes and tracks, and Cairn's own exports. */
const ROUTE_MARKS =
  /QGC WPL|"fileType"\s*:\s*"Plan"|<(\w+:)?(rtept|trkpt)\b|[,;\t]"?waypoint"?\s*$|"name":"route"|<name>route</im;
const ROVER_MARKS = /"(width_m|max_\w+_deg|max_step_m|speed_m_s|k_neighbors|z_scale)"/;
/** Nobody is handed this many targets. */
const FEWEST_ROWS_OF_A_ROUTE = 100;
const HEAD_BYTES = 200_000;

/** Lines and circles could be meant either way, and then only the file's name can tell. */
async function kindsOfShapes({ name, data }: NamedFile, head: string, planner: Planner): Promise<FileKind[]> {
  // A file with no shapes is read as waypoints, which will say what is wrong with it.
  const { zones, warnings } = await planner
    .readZones(data, { frame: "local" })
    .catch(() => ({ zones: [], warnings: [] }));
  if (/zone|avoid|no.?go|keep.?out|fence/i.test(name) || /"no_go"/.test(head)) return ["zones"];
  if (!zones.some((zone) => "polygon" in zone)) return [zones.some((zone) => "fence" in zone) ? "route" : "waypoints"];
  const hasTargets = warnings.length > 0 && !zones.some((zone) => "center" in zone);
  return hasTargets ? ["zones", "waypoints"] : ["zones"];
}

async function kindsOf(file: NamedFile, planner: Planner): Promise<FileKind[]> {
  const { name, data } = file;
  // Notes inside a folder of tiles are not a mission.
  if (!MISSION_FILE.test(name) || name.includes("/")) return ["terrain"];
  const head = await data.slice(0, HEAD_BYTES).text();
  if (/\bncols\b/i.test(head.slice(0, 1024))) return ["terrain"];
  if (/\.ya?ml$/i.test(name)) return [/^waypoints:/m.test(head) ? "route" : "rover"];
  if (ROUTE_MARKS.test(head)) return ["route"];
  if (/\.(csv|tsv|txt)$/i.test(name)) {
    const isLong = (head.match(/^.*?\d\.\d/gm)?.length ?? 0) >= FEWEST_ROWS_OF_A_ROUTE;
    return [isLong || /route|path|track/i.test(name) ? "route" : "waypoints"];
  }
  return ROVER_MARKS.test(head) && !/"features"/.test(head) ? ["rover"] : kindsOfShapes(file, head, planner);
}

/** What each of a mix of files is for. One can hold both the targets and the zones. */
export async function sortFiles(files: NamedFile[], planner: Planner): Promise<Partial<Record<FileKind, NamedFile[]>>> {
  // PathGen's folder holds JSON and CSV too.
  if (files.some(({ name }) => /(^|\/)nodes\.npy$/.test(name))) return { terrain: files };
  const sorted: Partial<Record<FileKind, NamedFile[]>> = {};
  for (const file of files) {
    for (const kind of await kindsOf(file, planner)) {
      sorted[kind] ??= [];
      sorted[kind].push(file);
    }
  }
  return sorted;
}
