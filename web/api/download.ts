// Requests and their retries. cpp/cli/http.cpp keeps to the same rules, which docs/remote.md states.
import { CairnError } from "./errors.ts";
import type { CallOptions } from "./types.ts";

/** A server that sends nothing for this long is given up on. A slow one is not. */
const MOST_SILENCE_MS = 30_000;
/** Before each further try. The last is only for a server that has answered before. */
const RETRY_DELAYS_MS = [300, 1200, 4800];
const MOST_RETRY_AFTER_S = 60;

export class DownloadError extends CairnError {
  readonly #url: string;
  readonly #reason: string;
  /** Whether another try could succeed. */
  mayPass: boolean;
  /** How long the server asks to be left alone. */
  retryAfterS?: number;

  /** `status` is missing unless the server refused. */
  constructor(
    url: URL | string,
    readonly status?: number,
    reason = `the server answered ${status}`,
  ) {
    super({ code: "download_failed", message: `${url} could not be downloaded: ${reason}.` });
    this.#url = String(url);
    this.#reason = reason;
    this.mayPass = status === undefined || status === 408 || status === 429 || status >= 500;
  }

  /** One that no further try would cure. */
  static lasting(url: URL | string, reason: string): DownloadError {
    return Object.assign(new DownloadError(url, undefined, reason), { mayPass: false });
  }

  static refusal(url: URL | string, { status, headers }: Response): DownloadError {
    const asked = headers.get("retry-after")?.match(/^\d+/);
    return Object.assign(new DownloadError(url, status), asked && { retryAfterS: Number(asked[0]) });
  }

  /** S3 says 403 of a file that it lacks, unless its bucket may be listed. */
  get isAbsent(): boolean {
    return this.status === 404 || this.status === 403;
  }

  adding(remark: string): DownloadError {
    return new DownloadError(this.#url, this.status, `${this.#reason}, ${remark}`);
  }
}

export class SilenceError extends DownloadError {
  constructor(url: URL | string) {
    super(url, undefined, `the server sent nothing for ${MOST_SILENCE_MS / 1000} seconds. Try again later`);
  }
}

export interface GetOptions {
  signal?: AbortSignal;
  /** Such as "0-588". A browser sends one range with a stated start without asking the server first. */
  range?: string;
  /** Told of each piece of the body, with the count so far. It may throw, to refuse the rest. */
  onBytes?: (bytes: number) => void;
}

/** One try at a GET. `read` sees the headers before any of the body is read, and what it leaves unread is dropped. */
export async function get<T>(
  url: URL | string,
  { signal, range, onBytes }: GetOptions,
  read: (response: Response, body: () => Response) => Promise<T>,
): Promise<T> {
  const stop = new AbortController();
  const stopped = signal ? AbortSignal.any([signal, stop.signal]) : stop.signal;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const keepWaiting = () => {
    clearTimeout(timer);
    timer = setTimeout(() => stop.abort(new SilenceError(url)), MOST_SILENCE_MS);
  };
  let bytes = 0;
  const counter = new TransformStream<Uint8Array>({
    transform(piece, stream) {
      keepWaiting();
      bytes += piece.length;
      try {
        onBytes?.(bytes);
        stream.enqueue(piece);
      } catch (error) {
        // Chromium would hand the reader a bare TypeError.
        stop.abort(error);
        throw error;
      }
    },
  });
  let response: Response | undefined;
  try {
    keepWaiting();
    // Chromium's cache lets only one request for an address through at a time.
    const ranged: RequestInit = range ? { headers: { range: `bytes=${range}` }, cache: "no-store" } : {};
    response = await fetch(url, { signal: stopped, ...ranged });
    const { body } = response;
    return await read(response, () => new Response(body?.pipeThrough(counter)));
  } catch (error) {
    stopped.throwIfAborted();
    if (error instanceof CairnError) throw error;
    if (response) throw new DownloadError(url, undefined, "the answer broke off or was damaged on the way");
    const failure = await whyNoAnswer(url, error, stopped);
    signal?.throwIfAborted();
    throw failure;
  } finally {
    clearTimeout(timer);
    stop.abort();
  }
}

/** Node gives the cause. A browser hides it, but a request whose answer need not be readable tells CORS from the rest. */
async function whyNoAnswer(url: URL | string, error: unknown, signal: AbortSignal): Promise<DownloadError> {
  const { cause } = error as { cause?: { message?: string; code?: string } };
  const words = cause?.message || cause?.code;
  if (/redirect|scheme/.test(words ?? "")) {
    return DownloadError.lasting(url, "the server redirects in a circle, or to an address that is not http or https");
  }
  const page = globalThis.location;
  const target = page && URL.canParse(url, page.href) ? new URL(url, page.href) : undefined;
  if (target && target.origin !== page.origin) {
    const isReachable = await fetch(target, { method: "HEAD", mode: "no-cors", cache: "no-store", signal }).then(
      () => true,
      () => false,
    );
    if (isReachable) {
      const reason = "the server does not let other sites read it (CORS). Download it yourself, and open that copy";
      return new DownloadError(url, undefined, reason);
    }
    if (page.protocol === "https:" && target.protocol === "http:") {
      return DownloadError.lasting(url, "a page at an https address may not read from an http one");
    }
  }
  const detail = globalThis.navigator?.onLine === false ? "this device is offline" : words;
  return new DownloadError(url, undefined, `there is no connection to the server${detail ? ` (${detail})` : ""}`);
}

/** One try at a whole file, to a Blob, which a browser may keep on disk. */
export function download(url: URL | string, { signal, onProgress }: CallOptions = {}): Promise<Blob> {
  let total_bytes: number | undefined;
  const onBytes = (bytes: number) => {
    const fraction = total_bytes ? Math.min(bytes / total_bytes, 1) : 0;
    onProgress?.({ stage: "Downloading", fraction, bytes, total_bytes });
  };
  return get(url, { signal, onBytes }, (response, body) => {
    if (!response.ok) throw DownloadError.refusal(url, response);
    total_bytes = Number(response.headers.get("content-length")) || undefined;
    return body().blob();
  });
}

/**
 * Runs `attempt` again while it throws a `DownloadError` that may pass. A server that `hasAnswered` before is worth one
 * more try, and another after a stall.
 */
export async function withRetries<T>(
  attempt: () => Promise<T>,
  { signal, hasAnswered = false }: { signal?: AbortSignal; hasAnswered?: boolean } = {},
): Promise<T> {
  const delaysMs = RETRY_DELAYS_MS.slice(0, hasAnswered ? undefined : -1);
  let stallsLeft = hasAnswered ? 1 : 0;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      const delayMs = delaysMs.shift();
      if (!(error instanceof DownloadError && error.mayPass) || delayMs === undefined) throw error;
      if (error instanceof SilenceError && stallsLeft-- === 0) throw error;
      const waitS = error.retryAfterS ?? delayMs / 1000;
      if (waitS > MOST_RETRY_AFTER_S) throw error.adding(`and asks to wait ${waitS} seconds`);
      await pause(1000 * waitS, signal);
    }
  }
}

export function pause(delayMs: number, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const cancel = () => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", cancel);
      resolve();
    }, delayMs);
    signal?.addEventListener("abort", cancel, { once: true });
  });
}
