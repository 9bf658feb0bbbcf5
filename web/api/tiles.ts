import { DownloadError, download, SilenceError, withRetries } from "./download.ts";
import { CairnError } from "./errors.ts";
import { type Files, shareable } from "./files.ts";
import { inLanes } from "./lanes.ts";
import type { CallOptions, TileSource } from "./types.ts";

export const TILE_SOURCES = {
  aws: {
    url: "https://s3.amazonaws.com/elevation-tiles-prod/terrarium/{z}/{x}/{y}.png",
    encoding: "terrarium",
    max_zoom: 15,
    credit: {
      text: "Terrain Tiles by Mapzen: 3DEP, SRTM and GMTED courtesy of the U.S. Geological Survey, ETOPO1 of NOAA, and others",
      url: "https://github.com/tilezen/joerd/blob/master/docs/attribution.md",
    },
  },
  mapterhorn: {
    url: "https://tiles.mapterhorn.com/{z}/{x}/{y}.webp",
    encoding: "terrarium",
    max_zoom: 17,
    full_cover_zoom: 12,
    credit: { text: "© Mapterhorn", url: "https://mapterhorn.com/attribution" },
  },
} as const satisfies Record<string, TileSource>;

export interface TileId {
  z: number;
  x: number;
  y: number;
}

const CONNECTIONS = 6;
const DEFAULT_MAX_ZOOM = 15;
/** Unless a zoom is asked for, it is lowered until the area takes no more tiles than this. */
const COMFORTABLE_TILE_COUNT = 64;
/** With this many failures and no success, the server is out of reach and the rest would only take time. */
const HOPELESS_FAILURES = 2 * CONNECTIONS;

/** A tile that fails is an empty file, which the core takes as unknown ground. If all fail, so does this. */
async function downloadLevel(source: TileSource, tiles: TileId[], { signal, onProgress }: CallOptions): Promise<Files> {
  const files: Files = {};
  const failures: DownloadError[] = [];
  let arrived = 0;
  await inLanes(tiles, Array.from({ length: CONNECTIONS }), async (tile) => {
    const url = source.url.replace(/\{([zxy])\}/gi, (_, axis: string) =>
      String(tile[axis.toLowerCase() as keyof TileId]),
    );
    let data = new Blob();
    try {
      data = await withRetries(() => download(url, { signal }), { signal });
      arrived++;
    } catch (error) {
      if (!(error instanceof DownloadError)) throw error;
      failures.push(error);
      const isHopeless =
        error instanceof SilenceError || failures.filter((failure) => !failure.isAbsent).length >= HOPELESS_FAILURES;
      if (arrived === 0 && isHopeless) throw error;
    }
    files[`${tile.z}/${tile.x}/${tile.y}.png`] = await shareable(data);
    onProgress?.({ stage: "Downloading terrain tiles", fraction: (arrived + failures.length) / tiles.length });
  });
  if (arrived > 0) return files;
  if (!failures.every((failure) => failure.isAbsent)) throw failures.find((failure) => !failure.isAbsent);
  const status = failures[0]?.status;
  const reason = `the server answered ${status} for every tile of this area at zoom ${tiles[0]?.z}. Check the address, or try a lower zoom`;
  throw new DownloadError(source.url, status, reason);
}

/** `tilesAt` lists the tiles that cover the area at a zoom. */
export async function downloadTiles(
  source: TileSource,
  askedZoom: number | undefined,
  tilesAt: (zoom: number) => Promise<TileId[]>,
  options: CallOptions,
): Promise<Files> {
  if (!["{z}", "{x}", "{y}"].every((part) => source.url.toLowerCase().includes(part))) {
    throw new CairnError({ code: "bad_setting", message: "The tile address must hold {z}, {x} and {y}." });
  }
  if (askedZoom !== undefined) return downloadLevel(source, await tilesAt(askedZoom), options);

  let zoom = 0;
  while (zoom < (source.max_zoom ?? DEFAULT_MAX_ZOOM) && (await tilesAt(zoom + 1)).length <= COMFORTABLE_TILE_COUNT)
    zoom++;
  for (; ; zoom--) {
    try {
      return await downloadLevel(source, await tilesAt(zoom), options);
    } catch (error) {
      if (!(error instanceof DownloadError && error.isAbsent && zoom > (source.full_cover_zoom ?? zoom))) throw error;
    }
  }
}
