// Downloads what the core wants of terrain at addresses. cpp/cli/remote.cpp is its twin.
import { DownloadError } from "./download.ts";
import { unwrap } from "./errors.ts";
import { Fetcher, type FetchOptions, type Reply } from "./fetcher.ts";
import { downloaded, type FileData } from "./files.ts";
import type { RouteCore } from "./route-core.ts";
import type { CallOptions, DownloadSize, TerrainOptions } from "./types.ts";
import type { Piece, RemotePlan } from "./worker/route-module.ts";

/** Of a whole file, where a part of it was wanted. */
const MOST_UNWANTED_BYTES = 2_000_000_000;

/** A `Remote` in the site worker, whose headers and indexes have been read. */
export interface Index extends RemotePlan {
  ticket: number;
}

/** Runs `work` with a signal that is aborted once it ends, so that a failure leaves no request behind. */
export async function withOwnSignal<T>(
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal, fail: (reason: unknown) => void) => Promise<T>,
): Promise<T> {
  const own = new AbortController();
  try {
    return await work(signal ? AbortSignal.any([signal, own.signal]) : own.signal, (reason) => own.abort(reason));
  } finally {
    own.abort();
  }
}

export class RemoteInput {
  readonly #fetcher: Fetcher;
  readonly #wholeFiles = new Map<string, [string, FileData][]>();

  constructor(
    addresses: string[],
    private readonly hasBounds: boolean,
  ) {
    this.#fetcher = new Fetcher([...new Set(addresses)]);
  }

  /** Fetches the headers and indexes, and lends them to `use`. */
  async withIndex<T>(
    home: RouteCore,
    options: TerrainOptions,
    call: CallOptions,
    use: (index: Index) => Promise<T>,
  ): Promise<T> {
    const ticket = unwrap(await home.ask((service) => service.openRemote(this.#fetcher.addresses, options)));
    try {
      for (;;) {
        call.signal?.throwIfAborted();
        const pieces = unwrap(await home.ask((service) => service.nextRound(ticket)));
        if (pieces.length === 0) break;
        call.onProgress?.({ stage: "Reading the index", fraction: 0 });
        await this.#supply(home, ticket, pieces, { signal: call.signal });
      }
      return await use({ ticket, ...unwrap(await home.ask((service) => service.remotePlan(ticket))) });
    } finally {
      await home.release(ticket);
    }
  }

  async size({ bytes, points, is_exact, whole_addresses }: Index, signal?: AbortSignal): Promise<DownloadSize> {
    const size = { bytes, points: whole_addresses.length === 0 && points > 0 ? points : null, is_estimate: !is_exact };
    for (const address of whole_addresses) {
      const wholeBytes = await this.#fetcher.size(address, signal);
      size.bytes += wholeBytes ?? 0;
      size.is_estimate ||= wholeBytes === undefined;
    }
    return size;
  }

  /** The files that are not read in pieces, each with its path. */
  async wholeFiles({ whole_addresses }: Index, call: CallOptions): Promise<[string, FileData][]> {
    for (const address of whole_addresses.filter((each) => !this.#wholeFiles.has(each))) {
      this.#wholeFiles.set(address, await downloaded(new URL(address), call));
    }
    return whole_addresses.flatMap((address) => this.#wholeFiles.get(address) ?? []);
  }

  supplyRasters(home: RouteCore, { ticket, raster_pieces, bytes: total_bytes }: Index, call: CallOptions) {
    let bytes = 0;
    const onBytes = (more: number) => {
      bytes += more;
      call.onProgress?.({ stage: "Downloading", fraction: Math.min(bytes / total_bytes, 1), bytes, total_bytes });
    };
    return this.#supply(home, ticket, raster_pieces, { signal: call.signal, onBytes });
  }

  /** Of a part. By then each file's first range has come, so every piece has a reply. */
  fetchAll(pieces: Piece[], options: FetchOptions): Promise<Reply[]> {
    return Promise.all(pieces.map((piece) => this.#fetcher.fetch(piece, options) as Promise<Reply>));
  }

  async #supply(home: RouteCore, ticket: number, pieces: Piece[], options: FetchOptions): Promise<void> {
    await withOwnSignal(options.signal, async (signal) => {
      const supplied = pieces.map(async (piece) => {
        const reply = await this.#fetcher.fetch(piece, { ...options, signal });
        // Past this, the ticket may have been released.
        signal.throwIfAborted();
        if (!reply) this.#allowWhole(piece.address);
        unwrap(await home.ask((service) => service.supply(ticket, piece, reply)));
      });
      await Promise.all(supplied);
    });
  }

  /** Refuses a huge file of which only a part was wanted. */
  #allowWhole(address: string): void {
    if (!this.hasBounds || !/\.(copc\.laz|tiff?)$/i.test(new URL(address).pathname)) return;
    const bytes = this.#fetcher.knownSize(address) ?? 0;
    if (bytes <= MOST_UNWANTED_BYTES) return;
    throw DownloadError.lasting(
      address,
      `the server does not send parts of a file (it ignores Range), and the whole has ${Math.floor(bytes / 1e6)} MB. ` +
        "Download it yourself, and open that copy",
    );
  }
}
