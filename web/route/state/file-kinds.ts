import type { Planner } from "../../api/index.ts";
import type { NamedFile } from "../../ui/files.ts";
import { isShapefile, type PlaceFile, withSidecars } from "./shapefiles.ts";
import { isNmea, isTimedLog } from "./track-files.ts";
import { isXyzTerrain } from "./xyz-text.ts";
import { hasFactor } from "./zones.ts";

export type FileKind = "terrain" | "waypoints" | "route" | "zones" | "rover" | "friction" | "track";

const MISSION_FILE = /\.(csv|tsv|txt|json|geojson|gpx|kml|kmz|plan|waypoints|wpl|poly|fen|shp|gpkg|ya?ml)$/i;
/** Cairn does not read these, and the reader of waypoints says how to convert them. */
const OTHER_PLACE_FILE = /\.(xls[xmb]?|ods|numbers|gml|dxf|dwg|fgb|fit|tcx)$/i;
const ZONE_NAME = /zone|avoid|no.?go|keep.?out|fence|soft|hazard/i;
/** A GeoTIFF or one of its sidecars. */
const FRICTION_NAME = /friction[^/]*\.(tiff?|tfw|tifw|wld|prj|aux\.xml)$/i;
/** MAVLink's fence commands, in a QGC WPL file. */
const FENCE_ITEM = /^\d+\s+\d\s+\d+\s+500[1-4](\s+\S+){8}\s*$/m;
const WKT_POLYGON = /POLYGON *Z?M? *\(\(/;
/** Ground stations' missions, GPX routes and tracks, and Cairn's own exports. */
const ROUTE_MARKS =
  /QGC WPL|"fileType"\s*:\s*"Plan"|<(\w+:)?(rtept|trkpt)\b|[,;\t]"?waypoint"?\s*$|"name":"route"|<name>route</im;
const ROVER_MARKS =
  /"(width_m|max_\w+_deg|max_step_m|speed_m_s|sensor_range_m|\w+_speed_factor|turn_rate_deg_s|k_neighbors|z_scale)"/;
/** What comes in a download beside the terrain. The core leaves these out, and says so. */
const DOWNLOAD_NOTES = /^(licen[cs]e|read.?me|copyright|metadata)\.txt$/i;
/** A list this long is taken for a route, since no mission has so many targets. */
const FEWEST_ROWS_OF_A_ROUTE = 100;
const HEAD_BYTES = 200_000;

/** Lines and circles could be meant either way, and then only the file's name can tell. */
async function kindsOfShapes({ name, data, sidecars }: PlaceFile, head: string, planner: Planner): Promise<FileKind[]> {
  // A file with no shapes is read as waypoints, which will say what is wrong with it.
  const { zones, points_left_out } = await planner
    .readZones(data, { frame: "local", sidecars })
    .catch(() => ({ zones: [], points_left_out: 0 }));
  if (ZONE_NAME.test(name) || /"no_go"/.test(head) || zones.some(hasFactor)) return ["zones"];
  // One point is no mission.
  if (zones.length === 1 && !points_left_out && zones.every((zone) => "center" in zone)) return ["zones"];
  if (!zones.some((zone) => "polygon" in zone)) return [zones.some((zone) => "fence" in zone) ? "route" : "waypoints"];
  const hasTargets = points_left_out && !zones.some((zone) => "center" in zone);
  return hasTargets ? ["zones", "waypoints"] : ["zones"];
}

/** A download of terrain often has a shapefile of its outline, so a zip counts only if it has nothing like terrain. */
async function isZipOfLayers({ name, data }: NamedFile): Promise<boolean> {
  if (!/\.zip$/i.test(name)) return false;
  // A zip ends with the list of its files, in which each entry starts with this mark.
  const tail = await data.slice(-HEAD_BYTES).text();
  const list = tail.slice(tail.indexOf("PK\x01\x02"));
  return /\.(shp|gpkg|kml)/i.test(list) && !/\.(tif|la[sz]|asc|hgt|xyz|pcd|ply|img|bil|adf|webp|npy|zip)/i.test(list);
}

async function kindsOfUntimed(file: PlaceFile, planner: Planner): Promise<FileKind[]> {
  const { name, data } = file;
  if (OTHER_PLACE_FILE.test(name)) return ["waypoints"];
  if (/\.(shp|gpkg)$/i.test(name) || (await isZipOfLayers(file))) return kindsOfShapes(file, "", planner);
  if (!MISSION_FILE.test(name)) return ["terrain"];
  const head = await data.slice(0, HEAD_BYTES).text();
  if (/\bncols\b/i.test(head.slice(0, 1024))) return ["terrain"];
  if (/\.ya?ml$/i.test(name)) return [/^waypoints:/m.test(head) ? "route" : "rover"];
  if (/\.(poly|fen)$/i.test(name) || FENCE_ITEM.test(head)) return ["zones"];
  if (/<(\w+:)?(rtept|trkpt)\b/.test(head) && ZONE_NAME.test(name) && !/route/i.test(name)) return ["zones"];
  if (ROUTE_MARKS.test(head)) return ["route"];
  if (/\.(csv|tsv|txt)$/i.test(name)) {
    if (WKT_POLYGON.test(head)) return kindsOfShapes(file, head, planner);
    if (DOWNLOAD_NOTES.test(name) || isXyzTerrain(head, data.size)) return ["terrain"];
    const isLong = (head.match(/^.*?\d\.\d/gm)?.length ?? 0) >= FEWEST_ROWS_OF_A_ROUTE;
    return [isLong || /route|path|track/i.test(name) ? "route" : "waypoints"];
  }
  return ROVER_MARKS.test(head) && !/"features"/.test(head) ? ["rover"] : kindsOfShapes(file, head, planner);
}

async function kindsOf(file: PlaceFile, planner: Planner): Promise<FileKind[]> {
  if (await isNmea(file)) return ["track"];
  const kinds = await kindsOfUntimed(file, planner);
  const [kind] = kinds;
  const isTrack = (kind === "route" || kind === "waypoints") && (await isTimedLog(file, kind === "route", planner));
  return isTrack ? ["track"] : kinds;
}

/** What each of a mix of files is for. One can hold both the targets and the zones. */
export async function sortFiles(files: NamedFile[], planner: Planner): Promise<Partial<Record<FileKind, PlaceFile[]>>> {
  // PathGen's folder holds JSON and CSV too.
  if (files.some(({ name }) => /(^|\/)nodes\.npy$/.test(name))) return { terrain: files };
  const sorted: Partial<Record<FileKind, PlaceFile[]>> = {};
  const whole = withSidecars(files);
  const isAllShapefiles = whole.every(isShapefile);
  for (const file of whole) {
    // Notes inside a folder of tiles are not a mission.
    const isInTerrain = file.name.includes("/") && !isAllShapefiles;
    const known: FileKind | false = FRICTION_NAME.test(file.name) ? "friction" : isInTerrain && "terrain";
    for (const kind of known ? [known] : await kindsOf(file, planner)) {
      sorted[kind] ??= [];
      sorted[kind].push(file);
    }
  }
  return sorted;
}
