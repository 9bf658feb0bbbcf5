// Pieces of files at addresses, each checked against what was asked. cpp/cli/http.cpp keeps to the same rules.
import { DownloadError, get, withRetries } from "./download.ts";
import { type FileData, shareable } from "./files.ts";
import type { Piece } from "./worker/route-module.ts";

/** As many as a browser opens to one server. More would wait in its queue, and seem to have stalled. */
const MOST_CONNECTIONS = 6;
/** As in cpp/cairn/terrain/remote/piece.hpp. */
const MOST_PIECE_BYTES = 256_000_000;

/** The bytes, fewer than were asked for where the file ends; or the sentence that says why the file is absent. */
export type Reply = { data: FileData; bytes: number } | { failure: string };

export interface FetchOptions {
  signal?: AbortSignal;
  /** Told of each change in how many bytes have come. A try that fails takes its own back. */
  onBytes?: (more: number) => void;
}

/** What the first answer told of a file. A server need not let a page see any of it. */
interface Version {
  size?: number;
  etag?: string;
  lastModified?: string;
}

const numberIn = (header: string | null, pattern: RegExp) => {
  const digits = header?.match(pattern)?.[1];
  return digits === undefined ? undefined : Number(digits);
};
const statedLength = (headers: Headers) => numberIn(headers.get("content-length"), /^(\d+)/);
const statedSize = (headers: Headers) => numberIn(headers.get("content-range"), /\/(\d+)/);

const otherBytes = (address: string) =>
  new DownloadError(address, undefined, "the server sent other bytes than were asked for");

/** It keeps what it has fetched, as Blobs that a browser may put on disk, so that a site loads again with no network. */
export class Fetcher {
  readonly #replies = new Map<string, Reply | undefined>();
  readonly #versions = new Map<string, Version>();
  readonly #waiting: (() => void)[] = [];
  #connections = 0;
  #hasAnswered = false;

  /** `addresses` are those that the user named, which have to be there. A survey's other files can be missing. */
  constructor(readonly addresses: string[]) {}

  /** Nothing where the first range of a file finds that the server does not send its ranges. */
  async fetch(piece: Piece, options: FetchOptions): Promise<Reply | undefined> {
    const key = JSON.stringify(piece);
    if (this.#replies.has(key)) {
      const kept = this.#replies.get(key);
      if (kept && "bytes" in kept) options.onBytes?.(kept.bytes);
      return kept;
    }
    const reply = await this.#inTurn(() =>
      withRetries(() => this.#try(piece, options), { signal: options.signal, hasAnswered: this.#hasAnswered }),
    );
    this.#replies.set(key, reply);
    return reply;
  }

  /** As far as an answer has told. */
  knownSize(address: string): number | undefined {
    return this.#versions.get(address)?.size;
  }

  /** From the headers of a GET, since a bucket may allow pages no other method. */
  async size(address: string, signal?: AbortSignal): Promise<number | undefined> {
    const ask = () =>
      get(address, { signal }, async (response) => {
        if (!response.ok) throw DownloadError.refusal(address, response);
        return statedLength(response.headers);
      });
    return this.knownSize(address) ?? withRetries(ask, { signal });
  }

  /** One that waits to be tried again keeps its place, so that a busy server is asked for less. */
  async #inTurn<T>(work: () => Promise<T>): Promise<T> {
    if (this.#connections < MOST_CONNECTIONS) this.#connections++;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      return await work();
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#connections--;
    }
  }

  async #try({ address, range }: Piece, { signal, onBytes }: FetchOptions): Promise<Reply | undefined> {
    let counted = 0;
    const count = (bytes: number) => {
      if (range && bytes > range.length) throw otherBytes(address);
      if (bytes > MOST_PIECE_BYTES)
        throw DownloadError.lasting(address, `it has more than ${MOST_PIECE_BYTES / 1e6} MB`);
      onBytes?.(bytes - counted);
      counted = bytes;
    };
    const asked = range && `${range.offset}-${range.offset + range.length - 1}`;
    try {
      const body = await get(address, { signal, range: asked, onBytes: count }, (response, body) => {
        if (range && (response.ok || response.status === 416)) return this.#readRange(address, range, response, body);
        if (!response.ok) throw DownloadError.refusal(address, response);
        return body().blob();
      });
      this.#hasAnswered = true;
      return body && { data: await shareable(body), bytes: body.size };
    } catch (error) {
      if (counted > 0) onBytes?.(-counted);
      if (!(error instanceof DownloadError && error.isAbsent) || this.addresses.includes(address)) throw error;
      return { failure: `The server answered ${error.status}.` };
    }
  }

  async #readRange(
    address: string,
    { offset, length }: NonNullable<Piece["range"]>,
    { status, headers }: Response,
    body: () => Response,
  ): Promise<Blob | undefined> {
    // A range of a compressed stream cannot be unpacked.
    const isCompressed = (headers.get("content-encoding") ?? "identity") !== "identity";
    const isRange = (status === 206 && !isCompressed) || status === 416;
    if (!isRange && !this.#versions.has(address)) {
      this.#versions.set(address, { size: status === 206 ? statedSize(headers) : statedLength(headers) });
      return undefined;
    }
    const { size } = this.#requireUnchanged(address, headers);
    if (!isRange || (numberIn(headers.get("content-range"), /bytes (\d+)/) ?? offset) !== offset) {
      throw otherBytes(address);
    }
    const bytes = status === 416 ? new Blob() : await body().blob();
    if (bytes.size === length || offset + bytes.size >= (size ?? 0)) return bytes;
    throw status === 416 ? new DownloadError(address, status) : otherBytes(address);
  }

  /** By comparing answers, since `If-Match` would cost a preflight. Returns the first. */
  #requireUnchanged(address: string, headers: Headers): Version {
    const now: Version = {
      size: statedSize(headers),
      etag: headers.get("etag") ?? undefined,
      lastModified: headers.get("last-modified") ?? undefined,
    };
    const first = this.#versions.get(address) ?? now;
    this.#versions.set(address, first);
    if ((["size", "etag", "lastModified"] as const).some((key) => first[key] && now[key] && first[key] !== now[key])) {
      throw DownloadError.lasting(address, "the file changed on the server while it was being read. Try again");
    }
    return first;
  }
}
