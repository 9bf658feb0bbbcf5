// What cpp/bindings/route/table.cpp and surveys.cpp export.
import type { Answer } from "../errors.ts";
import type * as Field from "../field-types.ts";
import type { Simulation, SimulationOptions } from "../simulation-types.ts";
import type { Stress, StressSettings } from "../stress-types.ts";
import type { FoundSurveys } from "../survey-types.ts";
import type { TileId } from "../tiles.ts";
import type * as Data from "../types.ts";
import type { Handle, Job } from "./engine.ts";

export interface Source {
  size: number;
  /** Returns whether it could. */
  read(offset: number, into: Uint8Array): boolean;
}

/** A file of waypoints or zones, with all that reading it depends on. A sidecar that it lacks is empty. */
export interface PlaceFile extends Record<"bytes" | "shx" | "dbf" | "prj", Uint8Array> {
  is_local: boolean;
  terrain_bounds?: Data.SiteInfo["bounds"];
}

/** A file at an address, or a part of one. */
export interface Piece {
  address: string;
  range?: { offset: number; length: number };
}

/** Its bytes, or the sentence that says why there are none. */
export type PieceReply = Uint8Array | string;

/** A catalogue's address or path, and what has come of fetching its pages. A failure is empty for a page that came. */
export interface CatalogueReplies {
  catalogue: string;
  pages: { bytes: Uint8Array; failure: string }[];
}

export interface Part {
  path: string;
  task: Uint8Array;
  points: number;
  points_in_file: number;
  /** None for a part of a file that is at hand. */
  pieces: Piece[];
}

/** What is left to download once the indexes are read. The counts leave out the files that come whole. */
export interface RemotePlan {
  whole_addresses: string[];
  raster_pieces: Piece[];
  bytes: number;
  points: number;
  is_exact: boolean;
}

/** `RemoteTerrain` of cpp/cairn/terrain/remote. */
export interface Remote extends Handle {
  nextRound(): Answer<Piece[]>;
  supply(piece: Piece, reply: PieceReply): Answer<undefined>;
  fetchWhole(address: string): Answer<undefined>;
  plan(): Answer<RemotePlan>;
}

export interface Loading extends Handle {
  parts(): Part[];
  merge(part: number, bins: Uint8Array): Answer<undefined>;
  preview(): Answer<Data.TerrainPreview>;
  /** `friction` is a GeoTIFF with its sidecars. With no files the site loses any that it has, and with null keeps it. */
  finish(friction: Record<string, Source> | null): Job<Workspace>;
}

/** Follows a rover along one route. It needs no site. */
export interface Follower extends Handle {
  /** Takes the next fixes, at least one, and answers for the last. */
  add(fixes: Field.Fix[]): Answer<Field.Headway>;
}

/** The jobs that run on a site: what each takes, and what it gives. */
export interface SiteJobs {
  plan: [Data.Mission, Data.Route];
  check: [{ points: Data.DrivenPoint[]; limits: Data.Limits }, Data.Route];
  simulate: [{ points: Data.DrivenPoint[]; limits: Data.Limits; options: Partial<SimulationOptions> }, Simulation];
  draw: [{ view: Data.View; rover: Partial<Data.Rover> }, Uint8Array];
  blockage: [Data.View, Data.Blockage | undefined];
  stress: [{ mission: Data.Mission; options: Partial<StressSettings>; view?: Data.View }, Stress];
  exportFiles: [Data.ExportRequest, Data.ExportedFile[]];
  ground: [{ limits: Data.Limits; most_cells?: number }, Data.Ground];
  cloud: [Partial<Data.Rover>, Data.Cloud];
  /** Its options replace those in the mission's `reach`. */
  reach: [{ mission: Data.Mission; options: Field.ReachOptions }, Field.Reach];
  sight: [{ radio: Field.Radio; options: Field.SightOptions }, Field.Sight];
  /** For a route with a radio. Undefined if it has no dark stretch, or no drivable spot helps. */
  suggestRelay: [{ route: Data.Route; mast_m?: number }, Field.RelaySpot | undefined];
  /** Without a route, it plans the track's own mission. */
  compare: [{ track: Field.DriveLog; route?: Data.Route }, Field.Comparison];
  /** A byte a pixel: 0 where friction is 1, and otherwise 1 + 32 log2 of it, up to 255. */
  drawFriction: [Data.View, Uint8Array];
  locate: [Data.Position[], [number, number][]];
}

export type Workspace = Handle & { info(): Data.SiteInfo } & Record<
    keyof SiteJobs,
    (request: unknown, callKeys: object) => Job<unknown>
  >;

export interface RouteModule {
  ENV: Record<string, string>;
  openRemote(addresses: string[], options: Data.TerrainOptions): Answer<Remote>;
  openTerrain(files: Record<string, Source>, options: Data.TerrainOptions, remote: Remote | null): Answer<Loading>;
  decodePart(path: string, task: Uint8Array, files: Record<string, Source>, replies: PieceReply[]): Job<Uint8Array>;
  parseWaypoints(file: PlaceFile): Answer<Data.WaypointList>;
  parseRoute(file: PlaceFile): Answer<Data.WaypointList>;
  parseZones(file: PlaceFile): Answer<Data.ZoneList>;
  parseNmea(text: Uint8Array): Answer<Field.NmeaFixes>;
  /** Of a route on Earth. */
  followRoute(route: Data.Route): Answer<Follower>;
  /** Unpacks one zstd frame, which states its size, into PROJ's database. */
  installDatabase(packed: Uint8Array): Answer<undefined>;
  exportZones(zones: Data.Zone[], softZones: Data.SoftZone[]): Answer<Uint8Array<ArrayBuffer>>;
  parseRover(text: Uint8Array): Answer<Data.Rover>;
  exportRoute(route: Data.Route, format: string): Answer<Uint8Array<ArrayBuffer>>;
  findCrs(query: string, most: number): Answer<Data.CrsEntry[]>;
  listTiles(lat: number, lon: number, oppositeLat: number, oppositeLon: number, zoom: number): Answer<TileId[]>;
  defaultCatalogues(): string[];
  /** Empty when there are no more. */
  nextCataloguePage(bounds: number[], replies: CatalogueReplies): Answer<string>;
  findSurveys(bounds: number[], catalogues: CatalogueReplies[]): Answer<FoundSurveys>;
  example(): Answer<{ name: string; survey: Uint8Array; waypoints: string }>;
  heapBytes(): number;
}
