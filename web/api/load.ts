import { transfer } from "comlink";
import { CairnError, unwrap } from "./errors.ts";
import type { Files } from "./files.ts";
import { inLanes } from "./lanes.ts";
import { type RouteCore, startRouteCore } from "./route-core.ts";
import type { CallOptions, SiteInfo, TerrainOptions, TerrainPreview } from "./types.ts";
import type { Part } from "./worker/route-module.ts";

export interface Terrain {
  files: Files;
  options: TerrainOptions;
}

export interface Load extends CallOptions {
  /** How many other workers may decode points. */
  workers: number;
  onPreview?: (preview: TerrainPreview) => void;
  /** Called just before the worker lets go of its old site, and the last chance to throw. */
  commit(info: SiteInfo): void;
}

/** Builds a site in `home`, and makes it the one to plan on. */
export async function loadSite(home: RouteCore, { files, options }: Terrain, call: Load): Promise<SiteInfo> {
  call.signal?.throwIfAborted();
  const { loading, parts } = unwrap(await home.ask((service) => service.open(files, options)));
  const showPreview = occasionally(async () => {
    if (!call.onPreview) return;
    const preview = unwrap(await home.ask((service) => service.preview(loading)));
    if (!call.signal?.aborted) call.onPreview(preview);
  });
  try {
    await decodeParts(parts, files, home, call, async (index, bins) => {
      unwrap(await home.ask((service) => service.merge(loading, index, transfer(bins, [bins.buffer]))));
      await showPreview();
    });
    const info = await home.run((service) => service.build(loading), call);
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

async function decodeParts(
  parts: Part[],
  files: Files,
  home: RouteCore,
  { workers, signal, onProgress }: Load,
  merge: (index: number, bins: Uint8Array) => Promise<void>,
): Promise<void> {
  // The pool lasts for one load, since a worker's memory never shrinks.
  const poolSize = Math.min(workers, parts.length);
  const pool = poolSize > 1 ? Array.from({ length: poolSize }, () => ({ core: startRouteCore("decoder") })) : [];
  let stage = "Reading points";
  const sum = (values: number[]) => values.reduce((total, each) => total + each, 0);
  const allPoints = sum(parts.map(({ points }) => points));
  const pointsRead = parts.map(() => 0);
  const report = (index: number, points: number) => {
    pointsRead[index] = points;
    onProgress?.({ stage, fraction: sum(pointsRead) / allPoints });
  };
  try {
    await inLanes(parts, pool.length > 0 ? pool : [{ core: home }], async (part, index, lane) => {
      const decode = () =>
        lane.core.run((service) => service.decode(part, files[part.path] ?? ""), {
          signal,
          onProgress: ({ fraction }) => report(index, fraction * part.points),
        });
      // A decoder holds nothing but its part, so a new one can take that over. A part that kills two is the cause.
      const bins = await decode().catch((error) => {
        if (lane.core === home || !(error instanceof CairnError && error.code === "worker_failed")) throw error;
        stage = "Reading points (a worker stopped, and was restarted)";
        lane.core = startRouteCore("decoder");
        return decode();
      });
      await merge(index, bins);
      report(index, part.points);
    });
  } finally {
    for (const { core } of pool) core.close();
  }
}
