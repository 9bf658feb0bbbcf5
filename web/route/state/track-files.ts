// Telling a driven track from a route to check, or a list of waypoints.
import type { Planner } from "../../api/index.ts";
import type { PlaceFile } from "./shapefiles.ts";

const NMEA_FIX = /\$[A-Z]{2}(GGA|RMC|GNS|GLL),/;
/** A list of targets can have times too, but is shorter. */
const FEWEST_POINTS_OF_A_LOG = 20;

export async function isNmea({ name, data }: PlaceFile): Promise<boolean> {
  if (/\.(nmea|nma)$/i.test(name)) return true;
  return /\.(txt|log|csv|gps)$/i.test(name) && NMEA_FIX.test(await data.slice(0, 20_000).text());
}

/** `isLine` if it would otherwise be a route. */
export async function isTimedLog({ name, data }: PlaceFile, isLine: boolean, planner: Planner): Promise<boolean> {
  if (!/\.(csv|tsv|txt|gpx|kml|kmz)$/i.test(name)) return false;
  // The reader of its other kind says what is wrong with it.
  const { waypoints } = await planner.readRoute(data).catch(() => ({ waypoints: [] }));
  const timed = waypoints.filter(({ time_s }) => typeof time_s === "number");
  if (timed.length < 2) return false;
  return (
    isLine ||
    (!timed.some(({ label }) => label) && (timed.length >= FEWEST_POINTS_OF_A_LOG || /log|dr[io]ve/i.test(name)))
  );
}
