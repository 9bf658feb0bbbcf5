// Plain data, with the same keys as the command line's `--json`.
import type { Contact, DriveLog, Radio, ReachSettings, Search } from "./field-types.ts";

/** On WGS 84, in degrees. */
export interface LatLon {
  lat: number;
  lon: number;
}

/** In the terrain's own coordinates: the only kind that a local frame has. */
export interface XY {
  x: number;
  y: number;
}

export type Position = LatLon | XY;
export type Waypoint = Position & {
  label?: string;
  /** How near the rover has to get. It replaces the rover's `max_snap_m` for this waypoint. */
  arrival_radius_m?: number;
  /** It keeps its index, and the route leaves it out. */
  skip?: boolean;
  /** The target is somewhere within this distance, so the rover searches that disc from its centre outward. */
  search_radius_m?: number;
  /** What reaching it is worth, when a time budget cannot hold every target. 1 by default. */
  value?: number;
  /** The time spent there, in place of the rover's own `wait_s`. */
  wait_s?: number;
};

/** A point of a route to check or rehearse. A `RoutePoint` is one. */
export type DrivenPoint = Waypoint & {
  /** The rover comes to rest here, and so does not round the corner. */
  stop?: boolean;
  /** The rover backs up to this point. */
  reverse?: boolean;
  /** On the way to this point, in place of the rover's own. */
  speed_m_s?: number;
  /** When a logged track was here, in seconds from any origin. */
  time_s?: number;
};

/**
 * Ground that the rover must keep out of. A fence is a line that it may not cross. With `keep_in`, a polygon or a circle
 * is where it must stay.
 */
export type Zone = { name?: string; keep_in?: boolean } & (
  | { polygon: Position[]; holes?: Position[][] }
  | { center: Position; radius_m: number }
  | { fence: Position[] }
);

/**
 * Ground that the rover may cross. A metre of it costs `cost_factor` times as much, and is driven at `speed_factor` times
 * the speed. Without a `cost_factor`, that is 1 / `speed_factor`, or with neither, 3. It cannot be a fence.
 */
export type SoftZone = Zone & { cost_factor?: number; speed_factor?: number };

export interface ZoneList {
  /** With the factors that the file gives them, which count only in a mission's `soft_zones`. */
  zones: SoftZone[];
  warnings: string[];
  /** How many points had no radius, and so are not zones. They may be waypoints. */
  points_left_out?: number;
}

export interface WaypointList {
  /** Only `readRoute` gives stops, reversing, speeds and times. */
  waypoints: DrivenPoint[];
  /** What was assumed or left out. */
  warnings: string[];
}

export interface Progress {
  /** Such as "Reading points". */
  stage: string;
  /** How much of this stage is done, from 0 to 1. */
  fraction: number;
  /** While something is downloaded: how much has come, and of how much, where that is known or can be estimated. */
  bytes?: number;
  total_bytes?: number;
}

export interface CallOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** A rough picture of a survey that is still being decoded, north up. Its pixels are as `Planner.draw` gives them. */
export interface TerrainPreview {
  width_px: number;
  height_px: number;
  pixels: Uint8Array;
}

export interface DownloadSize {
  bytes: number;
  /** In the parts that touch the bounds, so more than the site will have. Null for a raster, or a file that comes whole. */
  points: number | null;
  /** EPT does not list the sizes of its parts, and a server need not state that of a file. */
  is_estimate: boolean;
}

export type Bytes = Blob | Uint8Array;

/** A string is an address, or in Node a path unless it is http or https. A tile's `name` ends in `z/x/y.png`. */
export type TerrainInput = File | URL | string | { name: string; data: Bytes };

export type HeightUnit = "m" | "ft" | "us-ft";
export type TileEncoding = "terrarium" | "terrain-rgb";

export interface WorkerHooks {
  /** Its worker has died, with or without a call under way. The next call starts another. */
  onWorkerFailure?: (error: Error) => void;
}

/** A missing option leaves the matter to the file. */
export interface TerrainOptions {
  /** Such as "EPSG:26912", WKT, or "local" for a frame with no place on Earth. */
  crs?: string;
  z_unit?: HeightUnit;
  /** LiDAR is gridded at this size. A raster's cells are averaged in whole groups that come near it. */
  cell_m?: number;
  /** Two opposite corners to crop to: lat, lon, lat, lon, or x, y, x, y. */
  bounds?: [number, number, number, number];
  /** Moves the terrain east and north. */
  offset_m?: [number, number];
  /** LAS classes to drop, besides noise. */
  ignore_classes?: number[];
  encoding?: TileEncoding;
  zoom?: number;
  /** Thins the points for the `points` model in the same pass. Otherwise its first plan reads a survey again. */
  nodes?: Partial<Thinning>;
  /** Kept with the site. Files whose sources have different names are different surveys, and the first named stands. */
  sources?: SiteSource[];
}

export type Thinning = Pick<Rover, "cell_m" | "points_per_cell">;

export interface TileSource {
  /** With `{z}`, `{x}` and `{y}`. */
  url: string;
  /** Without it, whichever fits the tiles. */
  encoding?: TileEncoding;
  max_zoom?: number;
  /** Where the source has no tiles at a zoom, lower ones are tried down to this. */
  full_cover_zoom?: number;
  credit?: { text: string; url?: string };
}

export interface SiteInfo {
  name: string;
  /** This, `crs`, `crs_name` and `datum` are null in a local frame. */
  center: LatLon | null;
  /** East and north. */
  size_m: [number, number];
  /** The lowest and highest ground. */
  height_m: [number, number];
  crs: string | null;
  crs_name: string | null;
  datum: {
    operation: string;
    accuracy_m: number | null;
    /** If the terrain is a metre or more from where GNSS finds its ground: the `offset_m` to load it with. */
    offset_m: [east: number, north: number] | null;
  } | null;
  /** The four corners of the grid. */
  outline: Position[];
  /** The box around the terrain, in its own x and y. */
  bounds: [west: number, south: number, east: number, north: number];
  cells: [number, number];
  cell_m: [number, number];
  known_share: number;
  /** Null for a raster. */
  points: {
    total: number;
    ground: number;
    dropped: number;
    ground_spacing_m: number;
    /** The standard deviation of returns about the ground. Null if too few lie together to tell. */
    noise_m: number | null;
    /** A lower step cannot be told from that noise. */
    smallest_step_m: number | null;
  } | null;
  /** Of the `points` model, if they have been built. `has_edges` marks a graph that was read from files. */
  nodes: (Thinning & { count: number; has_edges: boolean }) | null;
  /** The one that a `.cairn` file held. */
  mission: Mission | null;
  /** The driven track that it held. */
  track: DriveLog | null;
  /** The friction layer. `covered_share` is of the site's cells. */
  friction: { name: string; max_factor: number; covered_share: number } | null;
  assumptions: string[];
  warnings: string[];
  sources: SiteSource[];
}

/** Who published a site's data, and where. Any of these may be empty. */
export interface SiteSource {
  name: string;
  address: string;
  /** The words that the publisher asks to have shown with the data. */
  credit: string;
}

/** See docs/rover-model.md. */
export interface Rover {
  width_m: number;
  length_m: number;
  max_climb_deg: number;
  max_descent_deg: number;
  max_side_tilt_deg: number;
  max_step_m: number;
  slope_multiplier: number;
  downhill_multiplier: number;
  speed_m_s: number;
  obstacle_min_points: number;
  obstacle_min_height_m: number;
  obstacle_max_height_m: number;
  max_snap_m: number;
  cell_m: number;
  points_per_cell: number;
  k_neighbors: number;
  max_slope_deg: number;
  z_scale: number;
  position_error_m: number;
  min_margin_m: number;
  min_turn_radius_m: number;
  sensor_range_m: number;
  climb_speed_factor: number;
  descent_speed_factor: number;
  friction_slowdown: number;
  turn_rate_deg_s: number;
  stop_s: number;
  wait_s: number;
  /** Null follows `max_side_tilt_deg`. */
  max_turn_tilt_deg: number | null;
  allow_reverse: boolean;
}

export interface Mission {
  /** The start, then the targets. */
  waypoints: Waypoint[];
  rover?: Partial<Rover>;
  zones?: Zone[];
  /** "given" by default. */
  order?: "given" | "best";
  /** Where the route ends: at any target (the default), at the last one listed, or back at the start. */
  finish?: "anywhere" | "last" | "start";
  /** "surface" by default, unless the terrain is a graph. */
  model?: Model;
  /** Where the rover is now. The route leaves from here in place of the start, but still returns to the start. */
  from?: Position;
  /** The way that the rover faces as it sets off, clockwise from true north. By default, along the route. */
  heading_deg?: number;
  soft_zones?: SoftZone[];
  radio?: Radio;
  /** Cairn then picks the targets and their order, for the most `value` in this time, whatever `order` says. */
  time_budget_s?: number;
  /** How much of that budget had gone when the rover was at `from`. */
  time_used_s?: number;
  /** The reach map that the page and the report show. It does not affect the route. */
  reach?: ReachSettings;
}

export type Model = "surface" | "points";

/** What a route is checked against. */
export type Limits = Pick<Mission, "rover" | "zones" | "heading_deg" | "soft_zones" | "radio">;

export type Hazard =
  | "unknown_ground"
  | "water"
  | "structure"
  | "vegetation"
  | "step"
  | "climb"
  | "descent"
  | "side_tilt"
  | "zone"
  | "slope"
  | "turn_tilt"
  | "turn_radius"
  | "margin";

/** Where one kind of tilt is at its worst. */
export type Spot = Position & {
  kind: "side_tilt" | "climb" | "descent" | "turn_tilt";
  value_deg: number;
  limit_deg: number;
  distance_m: number;
};

/** A stretch of route that the rover should not drive, placed where it is worst. */
export type Violation = Position & {
  kind: Hazard;
  setting: keyof Rover | null;
  distance_m: number;
  end_distance_m: number;
  /** Both in degrees for a tilt, and in metres for a step, a turning radius or a margin. */
  value: number | null;
  limit: number | null;
  /** An index into the route's `zones`. */
  zone: number | null;
  message: string;
};

/** A stretch of route with less margin than the rover wants, placed where it has least. */
export type Narrow = Position & {
  distance_m: number;
  end_distance_m: number;
  margin_m: number;
  /** What the rover would meet there. */
  kind: Hazard;
};

/** Why a leg has no route. */
export interface Blockage {
  /** The waypoints at its ends. */
  from: number;
  to: number;
  /** A byte for each pixel of the view, top row first: 1 where the rover can get to from the leg's start. */
  reachable: Uint8Array;
  reachable_m2: number;
  /** The reachable place nearest to the target, `gap_m` from it. */
  closest: Position;
  gap_m: number;
  /** Places along the edge that cuts the rover off, and what stops it at each. */
  edge: (Position & { kind: Hazard })[];
  /** Shares of that edge, the largest first. */
  causes: { kind: Hazard; setting: keyof Rover | null; share: number }[];
}

export interface Measures {
  /** Over the ground, so a little more than on a map. */
  length_m: number;
  cost: number;
  time_s: number;
  climb_m: number;
  descent_m: number;
  max_climb_deg: number;
  max_descent_deg: number;
  max_side_tilt_deg: number;
  /** Side tilt while turning at a point of the route. */
  max_turn_tilt_deg: number;
  /** The least distance that the rover can stray before it breaks a limit. It is measured up to 5 m, or the margin wanted. */
  margin_m: number;
  /** The length in soft zones, or where friction is above 1. */
  soft_m: number;
}

/** It ends with any search and wait at its target. */
export interface Leg extends Measures {
  from: number;
  to: number;
}

export type RoutePoint = Position & {
  height_m: number;
  distance_m: number;
  turn_tilt_deg: number;
  /** Rounding this corner as an autopilot does by default would not be safe, so the rover must come to rest on it. */
  stop: boolean;
  /** The rover backs up to this point. */
  reverse: boolean;
};

/** A waypoint as the route meets it. */
export interface Stop {
  label: string;
  /** An index into the route's `points`. That point lies `snap_m` from the waypoint asked for. */
  point: number;
  snap_m: number;
  arrival_radius_m?: number;
  /** How early an autopilot may turn for the next point. */
  acceptance_radius_m: number;
  /** From the start of the route. */
  arrival_s: number;
  wait_s: number;
  search?: Search;
}

export interface Route extends Measures {
  /** Waypoint indices, in the order driven. `stops` is in the same order. */
  order: number[];
  /** Beyond 12 targets, the best order is only "heuristic". */
  order_method: "given" | "exact" | "heuristic";
  legs: Leg[];
  stops: Stop[];
  /** The rover drives straight from each to the next. */
  points: RoutePoint[];
  /** Samples about a cell apart. The tilts and the margin are the worst since the sample before. */
  profile: Record<"distance_m" | "height_m" | "pitch_deg" | "side_tilt_deg" | "margin_m" | "time_s", number[]> & {
    /** To the best station. Empty without a radio. */
    loss_db: number[];
  };
  worst: Spot[];
  /** Always empty for a route planned with the `surface` model. */
  violations: Violation[];
  narrow: Narrow[];
  /** It was planned or checked for this rover, and against these zones. */
  rover: Rover;
  zones: Zone[];
  /** With both of their factors. */
  soft_zones: SoftZone[];
  /** Only with a radio, which has all its settings here. */
  radio?: Radio;
  contact?: Contact;
  /** Only with a time budget: the time that was left of it, the value of the targets visited, and the others. */
  budget?: { time_s: number; value: number; dropped: { waypoint: number; label: string; value: number }[] };
  /** Only if the rover began inside no-go zones: their indices, and the length of the way out. */
  escape?: { zones: number[]; length_m: number };
  /** Only for a checked track that has times: from its first point to its last. */
  logged_time_s?: number;
  warnings: string[];
}

/**
 * By extension. "plan" is QGroundControl's, "waypoints" is QGC WPL 110, and "yaml" is nav2's. "param" and "params" are
 * ArduPilot's parameters, for Mission Planner and for QGroundControl.
 */
export type RouteFormat = "csv" | "geojson" | "gpx" | "kml" | "plan" | "waypoints" | "param" | "params" | "yaml";

export interface ExportRequest {
  /** Its extension gives the format: a `RouteFormat`, "html", "pgm" (a ROS map), "tif" (slope and cost) or "cairn". */
  name: string;
  mission?: Mission;
  route?: Route;
  /** A site file keeps it, and a report compares it with its own mission's route, or else with `route`. */
  track?: DriveLog;
  /** For a report to show when online. Esri's by default; an empty `url` for none. */
  imagery?: { url: string; max_zoom?: number; credit?: string };
}

export interface ExportedFile {
  name: string;
  data: Uint8Array<ArrayBuffer>;
  /** What it leaves out, and what to do before a rover drives by it. */
  warnings: string[];
}

/** Up to a million of a survey's points. None for a terrain model. */
export interface Cloud {
  /** For each point: east and north of the grid's south-west corner, then its height. */
  position_m: Float32Array;
  las_class: Uint8Array;
  /** Of the ground below, as indices into `DRIVABILITIES`. */
  drivability: Uint8Array;
}

export interface CrsEntry {
  code: string;
  name: string;
  area: string;
}

/** Pixels are spaced as in Web Mercator, or evenly in a local frame. */
export interface View {
  south_west: Position;
  north_east: Position;
  width_px: number;
  height_px: number;
}

/** In the order of the numbers that `Planner.draw` gives them. */
export const DRIVABILITIES = [
  "outside",
  "unknown",
  "any_heading",
  "some_headings",
  "too_steep",
  "step",
  "obstacle",
] as const;
export type Drivability = (typeof DRIVABILITIES)[number];

/** A site as plain grids, with the northern row first. */
export interface Ground {
  name: string;
  /** Columns and rows. */
  cells: [number, number];
  /** East and north, which differ in a terrain model that is in degrees. */
  cell_m: [number, number];
  /** NaN where the ground is unknown. */
  height_m: Float32Array;
  /** Indices into `DRIVABILITIES`. A no-go zone is an obstacle. */
  drivability: Uint8Array;
  /** One for each key of the limits that was ignored. */
  warnings?: string[];
}
