import { CairnError } from "./errors.ts";
import type { CallOptions } from "./types.ts";

export class DownloadError extends CairnError {
  /** `status` is missing where no answer came. */
  constructor(
    url: URL | string,
    readonly status?: number,
  ) {
    const reason = status
      ? `the server answered ${status}`
      : "there is no connection, or the server does not allow it (CORS)";
    super({ code: "download_failed", message: `${url} could not be downloaded: ${reason}.` });
  }
}

/** To a Blob, which a browser may keep on disk. */
export async function download(url: URL | string, { signal, onProgress }: CallOptions = {}): Promise<Blob> {
  try {
    const response = await fetch(url, { signal });
    if (!response.ok) throw new DownloadError(url, response.status);
    const totalBytes = Number(response.headers.get("content-length"));
    if (!onProgress || !response.body) return await response.blob();
    let bytes = 0;
    const counter = new TransformStream<Uint8Array>({
      transform(piece, stream) {
        bytes += piece.length;
        onProgress({ stage: "Downloading", fraction: totalBytes ? Math.min(bytes / totalBytes, 1) : 0 });
        stream.enqueue(piece);
      },
    });
    return await new Response(response.body.pipeThrough(counter)).blob();
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof DownloadError ? error : new DownloadError(url);
  }
}
