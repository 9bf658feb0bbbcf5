// A stand-in for a public S3 bucket, on loopback, that can be told to misbehave.
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

/** How to answer one request wrongly. They combine. */
export interface Fault {
  /** Answers with this and no file. */
  status?: number;
  /** Adds these, or with undefined removes them. */
  headers?: Record<string, string | undefined>;
  /** Serves this in place of the file. */
  file?: Uint8Array | string;
  ignoresRange?: boolean;
  /** Holds the file gzipped, and sends it or ranges of it so, whatever the client accepts. */
  gzip?: boolean;
  /** Sends the range that starts this many bytes later. */
  shift?: number;
  /** Closes the connection, or falls silent, before the headers or halfway through the body. */
  drop?: "head" | "body";
  stall?: "head" | "body";
  delayMs?: number;
  /** Answers only after this. */
  after?: Promise<unknown>;
}

export interface Served {
  method: string;
  path: string;
  /** With its "?". */
  search: string;
  range?: string;
  /** How many times the same path and range were asked for before. */
  repeats: number;
  /** Of the body. */
  bytes: number;
}

/** What a bucket's owner sets so that pages may read it, and see the headers that tell of ranges. */
const BUCKET_CORS = {
  "access-control-allow-origin": "*",
  "access-control-expose-headers": "Content-Range, Content-Encoding, ETag, Retry-After",
};

export const NO_CORS: Fault = { headers: { "access-control-allow-origin": undefined } };
export const HIDDEN_HEADERS: Fault = { headers: { "access-control-expose-headers": undefined } };

function answer(file: Buffer | undefined, range: string | undefined, fault: Fault) {
  const nothing = Buffer.alloc(0);
  if (fault.status || !file) return { status: fault.status ?? 404, headers: {}, body: nothing };
  const stored = fault.gzip ? gzipSync(file) : file;
  const headers = {
    "accept-ranges": "bytes",
    etag: `"${createHash("md5").update(stored).digest("hex")}"`,
    "last-modified": "Tue, 02 Jan 2024 03:04:05 GMT",
    "content-encoding": fault.gzip ? "gzip" : undefined,
  };
  const asked = fault.ignoresRange ? null : range?.match(/^bytes=(\d+)-(\d*)$/);
  if (!asked) return { status: 200, headers, body: stored };
  const start = Number(asked[1]) + (fault.shift ?? 0);
  if (start >= stored.length) {
    return { status: 416, headers: { "content-range": `bytes */${stored.length}` }, body: nothing };
  }
  const body = stored.subarray(start, asked[2] ? Number(asked[2]) + (fault.shift ?? 0) + 1 : undefined);
  const sent = `bytes ${start}-${start + body.length - 1}/${stored.length}`;
  return { status: 206, headers: { ...headers, "content-range": sent }, body };
}

/** Serves the folder `root`. `faultFor` is asked about each request, and can be replaced at any time. */
export async function serveBucket(root: string, faultFor: (request: Served) => Fault | undefined = () => undefined) {
  const server = createServer(async (request, response) => {
    const { pathname, search } = new URL(request.url, "http://127.0.0.1");
    const [path, { range }] = [decodeURIComponent(pathname), request.headers];
    const repeats = bucket.requests.filter((earlier) => earlier.path === path && earlier.range === range).length;
    const served = { method: request.method, path, search, range, repeats, bytes: 0 };
    bucket.requests.push(served);
    bucket.mostOpen = Math.max(bucket.mostOpen, ++bucket.open);
    response.on("close", () => bucket.open--);
    // A bucket with no rule for it refuses a preflight.
    const fault = request.method === "OPTIONS" ? { status: 403 } : (bucket.faultFor(served) ?? {});
    if (fault.delayMs) await new Promise((resolve) => setTimeout(resolve, fault.delayMs));
    await fault.after;
    if (fault.stall === "head") return;
    if (fault.drop === "head") return request.socket.destroy();

    const file = fault.file === undefined ? await readFile(join(root, path)).catch(() => {}) : Buffer.from(fault.file);
    const { status, headers, body } = answer(file || undefined, range, fault);
    const all = { "content-length": body.length, ...BUCKET_CORS, ...headers, ...fault.headers };
    response.writeHead(status, Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined)));
    if (request.method === "HEAD") return response.end();
    const sent = fault.drop || fault.stall ? body.subarray(0, body.length >> 1) : body;
    served.bytes = sent.length;
    if (sent === body) response.end(body);
    else response.write(sent, () => fault.drop && request.socket.destroy());
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const bucket = {
    origin: `http://127.0.0.1:${server.address().port}`,
    faultFor,
    requests: [] as Served[],
    /** How many requests are under way, and the most that ever were. */
    open: 0,
    mostOpen: 0,
    bytesServed: () => bucket.requests.reduce((sum, { bytes }) => sum + bytes, 0),
    close: () => server.close().closeAllConnections(),
  };
  return bucket;
}
