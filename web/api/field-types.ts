// The plain data of a field run: radio, reach, searches, the live position and the review afterwards.
import type { DrivenPoint, LatLon, Mission, Position, Spot, View, Violation } from "./types.ts";

/** A fixed antenna. Its `mast_m` is its height above the ground, 3 by default. */
export type Station = Position & { mast_m?: number };

/** See docs/radio.md. */
export interface Radio {
  base: Station;
  /** One counts only if it has contact with the base, directly or through others. */
  relays?: Station[];
  /** The height of the rover's antenna: 1 by default. */
  antenna_m?: number;
  /** 2,400 by default. */
  frequency_mhz?: number;
  /** Out of sight, there is still contact where the loss is under this. The default, 6, allows no such place. */
  max_loss_db?: number;
  /** A metre out of contact costs this many times as much. The default, 1, leaves the route as it is. */
  cost_factor?: number;
}

/** What a route's radio makes of it. */
export interface Contact {
  /** The length of the route that is out of contact. */
  dark_m: number;
  dark: { distance_m: number; end_distance_m: number }[];
  /** The indices of the waypoints that are out of contact. */
  dark_waypoints: number[];
  /** `suggestRelay`'s answer, where a caller has put it. The report then shows it. */
  relay?: RelaySpot;
}

/** Where one more relay would help most. It would bring `covered_m` of the dark route into contact. */
export type RelaySpot = Position & { mast_m: number; covered_m: number };

export interface SightOptions {
  /** Asks for `picture`. */
  view?: View;
  /** Asks for `geotiff`. */
  geotiff?: boolean;
}

export interface Sight {
  /** Of the known ground. */
  in_sight_share: number;
  contact_share: number;
  /** What the model leaves out. */
  note: string;
  warnings: string[];
  /** A byte for each pixel of the view, top row first: 0 with contact or no ground, and otherwise the loss in dB. */
  picture?: Uint8Array;
  /** Band 1 is 1 where a mast is in sight and else 0. Band 2 is the loss in dB. */
  geotiff?: Uint8Array<ArrayBuffer>;
}

/** Which reach map to draw. */
export interface ReachSettings {
  /** By default, the mission's `from`, or else its start. */
  from?: Position;
  /** What the contours follow: "time" by default. */
  by?: "time" | "cost";
  /** Between contours, in seconds or in cost. By default, a round number that gives up to eight. */
  step?: number;
}

export interface ReachOptions extends ReachSettings {
  /** Asks for that file. */
  geotiff?: boolean;
  geojson?: boolean;
}

export interface Reach {
  from: Position;
  by: "time" | "cost";
  reachable_m2: number;
  max_cost: number;
  max_time_s: number;
  /** For each of the mission's waypoints. Null where the rover cannot get there. */
  waypoints: ({ cost: number; time_s: number } | null)[];
  /** Lowest first. A line ends where it meets ground that the rover cannot reach. */
  contours: { level: number; lines: Position[][] }[];
  warnings: string[];
  /** Band 1 is the accumulated cost, and band 2 is seconds. */
  geotiff?: Uint8Array<ArrayBuffer>;
  /** The contours. */
  geojson?: Uint8Array<ArrayBuffer>;
}

/** The pattern that a route drives around a stop. It runs from the stop's `point` to `end_point`. */
export interface Search {
  center: Position;
  radius_m: number;
  end_point: number;
  length_m: number;
  time_s: number;
  /** The share of the disc that comes within the rover's `sensor_range_m`. */
  covered_share: number;
  /** Closed rings around what does not. Fill them by the even-odd rule. */
  uncovered: Position[][];
}

/** Where a receiver puts the rover. */
export interface Fix extends LatLon {
  /** Seconds, from any origin. */
  time_s: number;
  /** The radius that holds the true position 95% of the time. Null if the source does not say. */
  accuracy_m: number | null;
}

/** What some lines of NMEA say. */
export interface NmeaFixes {
  /** One for each time of day. Their `time_s` counts from midnight UTC. */
  fixes: Fix[];
  /** The last sentence about position says that the receiver has none. */
  has_lost_fix: boolean;
}

/** How far the rover has come along a route, by its latest fix. */
export interface Headway {
  /** Along the route, of the place that the fix is matched to. */
  distance_m: number;
  /** From that place to the fix. */
  cross_track_m: number;
  /** The route's margin there. */
  margin_m: number;
  /** "outside" if the fix is further off than the margin, and "doubtful" if it may be, given its accuracy. */
  standing: "inside" | "doubtful" | "outside";
  /** The next narrow stretch. `ahead_m` is 0 inside one. */
  narrow: { ahead_m: number; length_m: number; margin_m: number } | null;
  length_left_m: number;
  time_left_s: number;
  /** Since the rover left the route's start. 0 until it does. */
  elapsed_s: number;
  /** The indices of the waypoints that it has been to, and has finished searching. */
  reached: number[];
  /** The waypoint that it is driving to or searching. Null at the end. */
  next: number | null;
}

/** Where a rover really went. */
export interface DriveLog {
  name: string;
  /** With their `time_s`, where the log has times. */
  points: DrivenPoint[];
  /** The mission as it was when the rover set off, if it was planned again on the way. */
  mission?: Mission;
}

/** A driven track against its plan. Times count from the track's first point, and are null if it has none. */
export interface Comparison {
  /** The track's name. */
  name: string;
  length_m: number;
  time_s: number | null;
  planned_time_s: number;
  /** When the rover left the start. */
  set_off_s: number | null;
  /** How far the track is from the line. The first two leave out detours, and are null if it is all detour. */
  mean_cross_track_m: number | null;
  p95_cross_track_m: number | null;
  max_cross_track_m: number;
  furthest: Position;
  /** The length driven further off than the margin there, and that driven so far off that it counts as a detour. */
  outside_margin_m: number;
  detour_m: number;
  /** For each stop after the start. `nearest_m` is how near the rover came. */
  arrivals: {
    waypoint: number;
    label: string;
    reached: boolean;
    nearest_m: number;
    planned_s: number;
    time_s: number | null;
  }[];
  /** By the terrain under the track. Their `distance_m` is along the track. */
  worst: Spot[];
  violations: Violation[];
  /** Rover settings for next time. Null where the track cannot tell. */
  suggested: { position_error_m: number | null; speed_m_s: number | null };
  /** The track, thinned for drawing. */
  points: Position[];
  warnings: string[];
}
