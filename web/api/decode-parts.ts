// The scheduler of a survey's parts, from files or from addresses. C++ has its own in cpp/cairn/terrain/schedule.
import type { DecoderPool } from "./decoders.ts";
import type { FetchOptions, Reply } from "./fetcher.ts";
import type { Files } from "./files.ts";
import { inLanes } from "./lanes.ts";
import { withOwnSignal } from "./remote.ts";
import type { RouteCore } from "./route-core.ts";
import type { CallOptions } from "./types.ts";
import type { Part } from "./worker/route-module.ts";

/** Enough to keep the connections busy. */
const PARTS_FETCHED_AHEAD = 8;
/** A decoder is ended to cancel it, so it need pause only to tell its progress. Each pause idles it for a round trip. */
const DECODER_STEP_MS = 200;

export interface Schedule extends CallOptions {
  parts: Part[];
  files: Files;
  /** Where the parts have pieces: their size in all, and how to get those of one. */
  download?: { bytes: number; fetch(part: Part, options: FetchOptions): Promise<Reply[]> };
  /** It decodes if the pool has no workers. */
  home: RouteCore;
  pool: DecoderPool;
  merge(index: number, bins: Uint8Array): Promise<void>;
}

/** Fetches, decodes and merges every part. Of several failures to decode, it throws that of the first part. */
export function decodeParts(schedule: Schedule): Promise<void> {
  const { parts, files, download, home, pool, merge } = schedule;
  return withOwnSignal(schedule.signal, async (signal, fail) => {
    // Node keeps a combined signal, and all that its listeners hold, until they are gone.
    signal.addEventListener("abort", () => pool.close(signal.reason), { once: true });
    const progress = trackProgress(schedule, signal);

    const replies: Promise<Reply[]>[] = [];
    const repliesTo = (index: number) => {
      if (!download) return [];
      for (const part of parts.slice(replies.length, index + 1 + PARTS_FETCHED_AHEAD)) {
        const fetching = download.fetch(part, { signal, onBytes: progress.addBytes });
        fetching.catch(fail);
        replies.push(fetching);
      }
      return replies[index] ?? [];
    };

    pool.startFor(parts.length);
    const lanes = Array.from({ length: pool.size || 1 }, (_, worker) => ({ worker, merging: Promise.resolve() }));
    await inLanes(parts, lanes, async (part, index, lane) => {
      const source = { file: files[part.path], replies: await repliesTo(index) };
      const decodeOn = (core: RouteCore) =>
        core.run((service) => service.decode(part, source, core === home ? undefined : DECODER_STEP_MS), {
          signal,
          onProgress: ({ fraction }) => progress.setPoints(index, fraction * part.points),
        });
      const bins = await (pool.size > 0 ? pool.run(lane.worker, decodeOn) : decodeOn(home));
      // The next part is decoded while this one is merged. Waiting for the one before bounds the bins in transit.
      await lane.merging;
      signal.throwIfAborted();
      lane.merging = merge(index, bins)
        .then(() => progress.setPoints(index, part.points))
        .catch(fail);
    }).finally(() => Promise.all(lanes.map(({ merging }) => merging)));
    signal.throwIfAborted();
  });
}

function trackProgress({ parts, download, pool, onProgress }: Schedule, signal: AbortSignal) {
  const sum = (values: number[]) => values.reduce((total, each) => total + each, 0);
  const allPoints = sum(parts.map(({ points }) => points));
  const pointsRead = parts.map(() => 0);
  const hasPieces = parts.some(({ pieces }) => pieces.length > 0);
  let bytes = 0;
  const report = () => {
    if (signal.aborted) return;
    const note = pool.hasRestarted ? " (a worker stopped, and was restarted)" : "";
    const readShare = sum(pointsRead) / allPoints;
    if (!download || !hasPieces) return onProgress?.({ stage: `Reading points${note}`, fraction: readShare });
    const total_bytes = Math.max(download.bytes, bytes);
    // On a slow line the bytes move long before a part is whole.
    const fraction = Math.max(readShare, (readShare + bytes / total_bytes) / 2);
    onProgress?.({ stage: `Downloading points${note}`, fraction, bytes, total_bytes });
  };
  return {
    addBytes(more: number) {
      bytes += more;
      report();
    },
    setPoints(index: number, points: number) {
      pointsRead[index] = points;
      report();
    },
  };
}
