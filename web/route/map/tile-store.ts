// Imagery kept for use offline, in the Cache API, by each tile's address.
import { CRS, type LatLngBounds, Util } from "leaflet";
import type { CallOptions } from "../../api/index.ts";
import { inLanes } from "../../api/lanes.ts";

const CACHE = "cairn-imagery-1";
const LOWEST_ZOOM = 10;
/** About 100 MB. A larger site is kept to a lower zoom. */
const MOST_TILES = 4000;
const PARALLEL_DOWNLOADS = 6;

/** Browsers offer the Cache API only over HTTPS and on localhost. */
export const CAN_STORE = globalThis.isSecureContext;

interface TileServer {
  url: string;
  nativeZoom: number;
}

export interface Kept {
  tiles: number;
  /** Those that the server does not have, or would not give. */
  missing: number;
  highestZoom: number;
  bytes: number;
}

export async function storedTile(address: string): Promise<Blob | undefined> {
  return (await caches.match(address, { cacheName: CACHE }))?.blob();
}

function tilesOver(
  bounds: LatLngBounds,
  { url, nativeZoom }: TileServer,
): { addresses: string[]; highestZoom: number } {
  const addresses: string[] = [];
  for (let z = Math.min(LOWEST_ZOOM, nativeZoom); z <= nativeZoom; z++) {
    const first = CRS.EPSG3857.latLngToPoint(bounds.getNorthWest(), z).divideBy(256).floor();
    const last = CRS.EPSG3857.latLngToPoint(bounds.getSouthEast(), z).divideBy(256).floor();
    if (addresses.length + (last.x - first.x + 1) * (last.y - first.y + 1) > MOST_TILES)
      return { addresses, highestZoom: z - 1 };
    for (let y = first.y; y <= last.y; y++) {
      for (let x = first.x; x <= last.x; x++) addresses.push(Util.template(url, { x, y, z }));
    }
  }
  return { addresses, highestZoom: nativeZoom };
}

/** Tiles that are already kept are not fetched again, so a second try takes up where the first stopped. */
export async function keepImagery(
  bounds: LatLngBounds,
  imagery: TileServer,
  { signal, onProgress }: CallOptions,
): Promise<Kept> {
  const cache = await caches.open(CACHE);
  const { addresses, highestZoom } = tilesOver(bounds, imagery);
  const kept: Kept = { tiles: 0, missing: 0, highestZoom, bytes: 0 };
  await inLanes(addresses, Array.from({ length: PARALLEL_DOWNLOADS }), async (address) => {
    const known = await cache.match(address);
    const response = known ?? (await fetch(address, { signal }).catch(() => undefined));
    signal?.throwIfAborted();
    // A hotspot's login page is an answer too.
    const image =
      response?.ok && !response.headers.get("content-type")?.includes("html") ? await response.blob() : undefined;
    if (image && !known) await cache.put(address, new Response(image));
    kept[image ? "tiles" : "missing"]++;
    kept.bytes += image?.size ?? 0;
    onProgress?.({ stage: "Keeping imagery", fraction: (kept.tiles + kept.missing) / addresses.length });
  });
  if (kept.tiles === 0)
    throw new Error("there is no connection, or the server has no tiles here or does not allow it (CORS)");
  return kept;
}
