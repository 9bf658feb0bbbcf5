import type { FixSource, Mission, SiteInfo, TerrainOptions, TileSource, Zone } from "../../api/index.ts";
import { newId } from "../../ui/documents/entry-store.ts";
import { type Kind, newEntry } from "../../ui/documents/work.ts";
import { counted } from "../../ui/format.ts";
import type { Imagery } from "../map/imagery.ts";
import type { TerrainAddress } from "./link.ts";

/** Its rover holds only what has been set, as it was typed. Keys that the page does not know are carried along. */
export type Plan = Mission & { zones: Zone[] };

/** One of a document's files. */
export interface StoredFile {
  id: string;
  name: string;
}

/** It holds a `DriveLog` as JSON. */
export interface TrackFile extends StoredFile {
  /** In this browser, from the live position. */
  is_recorded: boolean;
}

export interface LiveSettings {
  source?: FixSource["kind"];
  url?: string;
  topic?: string;
  baud_rate?: number;
}

/** Which site a mission is on. */
export interface Terrain extends Pick<SiteInfo, "name" | "crs" | "outline"> {
  /** Also that of its site file. */
  id: string;
  /** Missing for files on this computer. */
  address?: TerrainAddress;
  options: TerrainOptions;
  credit?: TileSource["credit"];
  /** A GeoTIFF and its sidecars. An empty list takes away any that a site file has. */
  friction?: StoredFile[];
}

export interface RouteDocument {
  terrain: Terrain;
  mission: Plan;
  /** A key of the imagery on offer, once the user has chosen; and their own source. */
  imagery?: string;
  own_imagery?: Imagery;
  track?: TrackFile;
  live?: LiveSettings;
}

/** The `work` record of autosave version 1. */
interface FirstRecord extends Pick<RouteDocument, "imagery" | "own_imagery"> {
  mission: Mission;
  is_synthetic: boolean;
  terrain_credit?: TileSource["credit"];
}

export const NO_PLAN: Plan = { waypoints: [], zones: [] };

export function withoutBlanks<Value extends object>(value: Value): Value {
  return Object.fromEntries(Object.entries(value).filter(([, part]) => part !== undefined && part !== null)) as Value;
}

/** Without the keys that have been cleared, or that mean nothing without another. */
export function tidied(plan: Plan): Plan {
  return withoutBlanks({
    ...plan,
    zones: plan.zones ?? [],
    soft_zones: plan.soft_zones?.length ? plan.soft_zones : undefined,
    time_used_s: plan.from && plan.time_budget_s ? plan.time_used_s : undefined,
  });
}

export function isSynthetic({ address }: Pick<Terrain, "address">): boolean {
  return address !== undefined && !address.src && !address.tiles && !address.surveys;
}

export const ROUTE: Kind<RouteDocument> = {
  workspace: "route",

  title({ terrain, mission: { waypoints, zones, soft_zones = [] }, track }) {
    const zoneCount = zones.length + soft_zones.length;
    const counts = [counted(waypoints.length, "waypoint"), zoneCount > 0 && counted(zoneCount, "zone")];
    return [terrain.name, ...counts, track?.name].filter(Boolean).join(", ");
  },

  // The synthetic site is made again, not stored.
  fileIds: ({ terrain, track }) =>
    [isSynthetic(terrain) ? [] : terrain, terrain.friction ?? [], track ?? []].flat().map(({ id }) => id),

  upgrade(record, site) {
    const { mission, is_synthetic, terrain_credit: credit, imagery, own_imagery } = record as FirstRecord;
    const address = is_synthetic ? {} : undefined;
    const terrain = { id: newId(), name: "Saved site", crs: null, outline: [], address, options: {}, credit };
    const document = { terrain, mission: { ...NO_PLAN, ...mission }, imagery, own_imagery };
    return {
      entry: { ...newEntry(ROUTE, document, "user"), is_edited: true },
      files: new Map(site ? [[terrain.id, site]] : []),
    };
  },
};
