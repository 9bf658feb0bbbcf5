import { CairnError } from "./errors.ts";
import type { CallOptions } from "./types.ts";

/** A server that sends nothing for this long is given up on. A slow one is not. */
const MOST_SILENCE_MS = 30_000;

export class DownloadError extends CairnError {
  /** `status` is missing where no answer came. */
  constructor(
    url: URL | string,
    readonly status?: number,
    reason = status
      ? `the server answered ${status}`
      : "there is no connection, or the server does not allow it (CORS)",
  ) {
    super({ code: "download_failed", message: `${url} could not be downloaded: ${reason}.` });
  }
}

export class SilenceError extends DownloadError {
  constructor(url: URL | string) {
    super(url, undefined, `the server sent nothing for ${MOST_SILENCE_MS / 1000} seconds. Try again later`);
  }
}

/** To a Blob, which a browser may keep on disk. */
export async function download(url: URL | string, { signal, onProgress }: CallOptions = {}): Promise<Blob> {
  const silence = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const keepWaiting = () => {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(), MOST_SILENCE_MS);
  };
  try {
    keepWaiting();
    const response = await fetch(url, { signal: signal ? AbortSignal.any([signal, silence.signal]) : silence.signal });
    if (!response.ok) throw new DownloadError(url, response.status);
    const totalBytes = Number(response.headers.get("content-length"));
    let bytes = 0;
    const counter = new TransformStream<Uint8Array>({
      transform(piece, stream) {
        keepWaiting();
        bytes += piece.length;
        onProgress?.({ stage: "Downloading", fraction: totalBytes ? Math.min(bytes / totalBytes, 1) : 0 });
        stream.enqueue(piece);
      },
    });
    return await new Response(response.body?.pipeThrough(counter)).blob();
  } catch (error) {
    signal?.throwIfAborted();
    if (silence.signal.aborted) throw new SilenceError(url);
    throw error instanceof DownloadError ? error : new DownloadError(url);
  } finally {
    clearTimeout(timer);
  }
}
