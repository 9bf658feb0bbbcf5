// A mission and the address of its terrain as a query string: `v=1&src=…&mission={…}`.
import {
  type Mission,
  type Rover,
  type SiteSource,
  type TerrainOptions,
  TILE_SOURCES,
  type TileSource,
} from "../../api/index.ts";

const VERSION = "1";

/** Where anyone can get the terrain. With none of these, it is the synthetic site. */
export interface TerrainAddress {
  src?: string;
  tiles?: { bounds: [number, number, number, number]; source: TileSource };
  /** The files that a search chose. A link names them, so that it shows the same ground when the catalogue changes. */
  surveys?: SiteSource[];
}

export interface Link extends TerrainAddress {
  options: TerrainOptions;
  mission?: Mission;
}

/** Of the rover, only what differs from `usual`. */
export function writeLink({ src, tiles, surveys, options, mission }: Link, usual?: Rover): string {
  const changed = Object.entries(mission?.rover ?? {}).filter(
    ([key, value]) => JSON.stringify(value) !== JSON.stringify(usual?.[key as keyof Rover]),
  );
  const query = new URLSearchParams({ v: VERSION, ...(src && { src }) });
  const parts = {
    tiles: tiles && { bounds: tiles.bounds, url: tiles.source.url, max_zoom: tiles.source.max_zoom },
    surveys,
    options,
    mission: { ...mission, rover: changed.length > 0 ? Object.fromEntries(changed) : undefined },
  };
  for (const [key, value] of Object.entries(parts)) {
    const text = JSON.stringify(value ?? {});
    if (text !== "{}") query.set(key, text);
  }
  // These are safe in a fragment, and far easier to read.
  return query.toString().replace(/%2C|%3A|%2F/g, decodeURIComponent);
}

// biome-ignore lint/suspicious/noExplicitAny: it is JSON that is being checked.
type Json = any;

const isListOf = (list: Json, fits: (item: Json) => boolean) => Array.isArray(list) && list.every(fits);
const isText = (text: Json) => text === undefined || typeof text === "string";
const isPosition = (at: Json) => [at?.lat, at?.lon].every(Number.isFinite) || [at?.x, at?.y].every(Number.isFinite);
const isRing = (ring: Json) => isListOf(ring, isPosition);
/** Each may be missing. */
const areNumbers = (...values: Json[]) => values.every((value) => Number.isFinite(value ?? 0));
const isWaypoint = (at: Json) =>
  isPosition(at) && isText(at.label) && areNumbers(at.arrival_radius_m, at.search_radius_m, at.value, at.wait_s);
const isStation = (at: Json) => isPosition(at) && areNumbers(at.mast_m);
const isRadio = ({ base, relays = [], antenna_m, frequency_mhz, max_loss_db, cost_factor }: Json) =>
  isStation(base) && isListOf(relays, isStation) && areNumbers(antenna_m, frequency_mhz, max_loss_db, cost_factor);
const isReach = (reach: Json) =>
  typeof reach === "object" &&
  (!reach.from || isPosition(reach.from)) &&
  ["time", "cost"].includes(reach.by ?? "time") &&
  areNumbers(reach.step);

const isSource = ({ name, address, credit }: Json) =>
  [name, address, credit].every((text) => typeof text === "string") && /^https?:/i.test(address);

function isZone(zone: Json): boolean {
  const isShape = zone?.center ? isPosition(zone.center) && zone.radius_m > 0 : isRing(zone?.polygon ?? zone?.fence);
  return (
    isShape &&
    isListOf(zone.holes ?? [], isRing) &&
    isText(zone.name) &&
    areNumbers(zone.cost_factor, zone.speed_factor)
  );
}

/** Enough that the page can draw it. The core judges the values. */
const SHAPES: Record<string, (value: Json) => boolean> = {
  tiles: ({ url, bounds }) => typeof url === "string" && isListOf(bounds, Number.isFinite) && bounds.length === 4,
  surveys: (sources) => isListOf(sources, isSource) && sources.length > 0,
  options: ({ bounds = [], offset_m = [], ignore_classes = [] }) =>
    [bounds, offset_m, ignore_classes].every((list) => isListOf(list, Number.isFinite)),
  mission: ({ waypoints, zones = [], soft_zones, from, radio, reach, time_budget_s, time_used_s }) =>
    isListOf(waypoints, isWaypoint) &&
    [zones, soft_zones ?? []].every((list) => isListOf(list, isZone)) &&
    (!from || isPosition(from)) &&
    (!radio || isRadio(radio)) &&
    isReach(reach ?? {}) &&
    areNumbers(time_budget_s, time_used_s),
};

function partOf(query: URLSearchParams, key: string): Json {
  const text = query.get(key);
  if (text === null) return undefined;
  try {
    const value = JSON.parse(text);
    if (SHAPES[key]?.(value)) return value;
  } catch {}
  throw new Error(`This link is damaged at ${key}. Was it cut short?`);
}

export function readLink(state: string): Link {
  const query = new URLSearchParams(state);
  if ((query.get("v") ?? VERSION) !== VERSION) throw new Error("This link is from a newer Cairn.");
  const tiles = partOf(query, "tiles");
  // The credit of tiles is shown as a hyperlink, so it is never taken from a link.
  const known = Object.values(TILE_SOURCES).find(({ url }) => url === tiles?.url);
  return {
    src: query.get("src") || undefined,
    tiles: tiles && { bounds: tiles.bounds, source: known ?? { url: tiles.url, max_zoom: tiles.max_zoom } },
    surveys: partOf(query, "surveys"),
    options: partOf(query, "options") ?? {},
    mission: partOf(query, "mission"),
  };
}
