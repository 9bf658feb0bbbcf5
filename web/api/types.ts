// Plain data, with the same keys as the command line's `--json`.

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
export type Waypoint = Position & { label?: string };

export interface WaypointList {
  waypoints: Waypoint[];
  /** What was assumed or left out. */
  warnings: string[];
}

export interface Progress {
  /** Such as "Reading points". */
  stage: string;
  /** How much of this stage is done, from 0 to 1. */
  fraction: number;
}

export interface CallOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export type Bytes = Blob | Uint8Array;

/** A string is a path in Node, and an address in a browser. A tile's `name` ends in `z/x/y.png`. */
export type TerrainInput = File | URL | string | { name: string; data: Bytes };

export type HeightUnit = "m" | "ft" | "us-ft";
export type TileEncoding = "terrarium" | "terrain-rgb";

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
}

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
  datum: { operation: string; accuracy_m: number | null } | null;
  /** The four corners of the grid. */
  outline: Position[];
  cells: [number, number];
  cell_m: [number, number];
  known_share: number;
  /** Null for a raster. */
  points: { total: number; ground: number; dropped: number; ground_spacing_m: number } | null;
  assumptions: string[];
  warnings: string[];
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
}

export interface Mission {
  /** The start, then the targets in order. */
  waypoints: Waypoint[];
  rover?: Partial<Rover>;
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
  /** Side tilt while turning at a point of the route. The search does not limit it. */
  max_turn_tilt_deg: number;
}

export interface Leg extends Measures {
  from: number;
  to: number;
}

export type RoutePoint = Position & { height_m: number; distance_m: number; turn_tilt_deg: number };

export interface Route extends Measures {
  /** Waypoint indices, in the order driven. `stops` is in the same order. */
  order: number[];
  legs: Leg[];
  /** `point` indexes `points`, and lies `snap_m` from the waypoint asked for. */
  stops: { label: string; point: number; snap_m: number }[];
  /** The rover drives straight from each to the next. */
  points: RoutePoint[];
  /** Samples about a cell apart. The tilts are the worst since the sample before. */
  profile: { distance_m: number[]; height_m: number[]; pitch_deg: number[]; side_tilt_deg: number[] };
  warnings: string[];
}

export type RouteFormat = "csv" | "geojson";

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
  /** Indices into `DRIVABILITIES`. */
  drivability: Uint8Array;
}
