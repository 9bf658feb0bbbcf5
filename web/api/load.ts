import { transfer } from "comlink";
import { decodeParts } from "./decode-parts.ts";
import { DecoderPool } from "./decoders.ts";
import { unwrap } from "./errors.ts";
import { addressesAmong, addressOf, byPath, type Files, gatherFiles, sizeOf } from "./files.ts";
import { type Index, RemoteInput } from "./remote.ts";
import type { RouteCore } from "./route-core.ts";
import type { CallOptions, SiteInfo, TerrainInput, TerrainOptions, TerrainPreview } from "./types.ts";

/** A LAS or LAZ file has at least one part for so many bytes, until it has more parts than there are workers. */
const BYTES_PER_PART = 3_000_000;

export interface Terrain {
  files: Files;
  remote?: RemoteInput;
  options: TerrainOptions;
  /** In place of any that a site file has. With no files, the site has none. */
  friction?: Files;
}

export interface Load extends CallOptions {
  /** How many other workers may decode points. */
  workers: number;
  onPreview?: (preview: TerrainPreview) => void;
  /** Called just before the worker lets go of its old site, and the last chance to throw. */
  commit(info: SiteInfo): void;
}

/** What is at an http or https address is left until the core has said how much of it is needed. */
export async function gatherTerrain(
  inputs: TerrainInput[],
  options: TerrainOptions,
  call: CallOptions,
): Promise<Terrain> {
  const files = await gatherFiles(
    inputs.filter((input) => !addressOf(input)),
    call,
  );
  const addresses = addressesAmong(inputs);
  return {
    files,
    remote: addresses.length > 0 ? new RemoteInput(addresses, Boolean(options.bounds)) : undefined,
    options,
  };
}

/** Builds a site in `home`, and makes it the one to plan on. */
export async function loadSite(home: RouteCore, terrain: Terrain, call: Load): Promise<SiteInfo> {
  call.signal?.throwIfAborted();
  const { remote, options } = terrain;
  const pool = new DecoderPool(call.workers);
  try {
    // They start while `home` starts PROJ and reads the headers.
    pool.startFor((await pointBytesOf(terrain.files)) / BYTES_PER_PART);
    if (!remote) return await buildSite(home, pool, terrain, call);
    return await remote.withIndex(home, options, call, async (index) => {
      const files = byPath([...Object.entries(terrain.files), ...(await remote.wholeFiles(index, call))]);
      return buildSite(home, pool, { ...terrain, files }, call, index);
    });
  } finally {
    pool.close();
  }
}

async function pointBytesOf(files: Files): Promise<number> {
  const surveys = Object.entries(files).filter(([path]) => /\.la[sz]$/i.test(path));
  const sizes = await Promise.all(surveys.map(([, data]) => sizeOf(data)));
  return sizes.reduce((total, each) => total + each, 0);
}

async function buildSite(
  home: RouteCore,
  pool: DecoderPool,
  { files, remote, options, friction }: Terrain,
  call: Load,
  index?: Index,
): Promise<SiteInfo> {
  const { loading, parts } = unwrap(await home.ask((service) => service.open(files, options, index?.ticket)));
  const showPreview = occasionally(async () => {
    if (!call.onPreview) return;
    const preview = unwrap(await home.ask((service) => service.preview(loading)));
    if (!call.signal?.aborted) call.onPreview(preview);
  });
  try {
    if (index) await remote?.supplyRasters(home, index, call);
    await decodeParts({
      ...call,
      parts,
      files,
      download: remote && index && { bytes: index.bytes, fetch: ({ pieces }, how) => remote.fetchAll(pieces, how) },
      home,
      pool,
      async merge(part, bins) {
        unwrap(await home.ask((service) => service.merge(loading, part, transfer(bins, [bins.buffer]))));
        await showPreview();
      },
    });
    const info = await home.run((service) => service.build(loading, friction), call);
    call.commit(info);
    await home.ask((service) => service.adopt(loading));
    return info;
  } finally {
    await home.release(loading);
  }
}

/** Does `work` at most a few times a second, and for at most a twentieth of the time. A quick load never does. */
function occasionally(work: () => Promise<void>): () => Promise<void> {
  const leastPauseMs = 400;
  let dueMs = performance.now() + leastPauseMs;
  return async () => {
    const beganMs = performance.now();
    if (beganMs < dueMs) return;
    dueMs = Number.POSITIVE_INFINITY;
    await work();
    dueMs = beganMs + Math.max(leastPauseMs, 20 * (performance.now() - beganMs));
  };
}
