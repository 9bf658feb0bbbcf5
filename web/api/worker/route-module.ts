// What cpp/bindings/route/table.cpp exports.
import type { Answer } from "../errors.ts";
import type { TileId } from "../tiles.ts";
import type { CrsEntry, Route, Rover, SiteInfo, TerrainOptions, View, Waypoint, WaypointList } from "../types.ts";
import type { Handle, Job } from "./engine.ts";

export interface Source {
  size: number;
  /** Returns whether it could. */
  read(offset: number, into: Uint8Array): boolean;
}

export interface Part {
  path: string;
  task: Uint8Array;
}

export interface Loading extends Handle {
  parts(): Part[];
  merge(part: number, bins: Uint8Array): Answer<undefined>;
  finish(): Job<Workspace>;
}

export interface Workspace extends Handle {
  info(): SiteInfo;
  plan(waypoints: Waypoint[], rover: string): Job<Route>;
  draw(view: View, rover: string): Job<Uint8Array>;
}

export interface RouteModule {
  FS: { writeFile(path: string, bytes: Uint8Array, options: { canOwn: boolean }): void };
  ENV: Record<string, string>;
  openTerrain(files: Record<string, Source>, options: TerrainOptions): Answer<Loading>;
  decodePart(path: string, file: Source, task: Uint8Array): Job<Uint8Array>;
  parseWaypoints(bytes: Uint8Array, isLocal: boolean): Answer<WaypointList>;
  parseRover(text: Uint8Array): Answer<Rover>;
  exportRoute(route: Route, format: string): Answer<Uint8Array<ArrayBuffer>>;
  findCrs(query: string, most: number): Answer<CrsEntry[]>;
  listTiles(lat: number, lon: number, oppositeLat: number, oppositeLon: number, zoom: number): Answer<TileId[]>;
  example(): Answer<{ name: string; survey: Uint8Array; waypoints: string }>;
  heapBytes(): number;
}
