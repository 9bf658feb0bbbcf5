import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { crc32, deflateSync } from "node:zlib";

const TYPES = {
  ".xml": "application/xml",
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** Serves on loopback whatever `respond(path)` gives: a body, a status, or nothing for 404. */
export async function serve(respond, headers = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    requests.push(pathname);
    const body = (await respond(pathname)) ?? 404;
    const type = TYPES[extname(pathname) || ".html"] ?? "application/octet-stream";
    if (typeof body === "number") response.writeHead(body, headers).end();
    else
      response
        .writeHead(200, { "content-type": type, "content-length": Buffer.byteLength(body), ...headers })
        .end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => server.close().closeAllConnections();
  return { origin: `http://127.0.0.1:${server.address().port}`, requests, close };
}

export const CORS = { "access-control-allow-origin": "*" };

export function folder(root, prefix = "/") {
  return (path) =>
    path.startsWith(prefix) ? readFile(join(root, path.slice(prefix.length) || "index.html")).catch(() => 404) : 404;
}

/** A 256-pixel PNG of `colourAt(col, row)`. */
export function png(colourAt) {
  const rows = Array.from({ length: 256 }, (_, row) => [
    0,
    ...Array.from({ length: 256 }, (_, col) => colourAt(col, row)).flat(),
  ]);
  const word = (value) => Buffer.from([24, 16, 8, 0].map((shift) => (value >>> shift) & 255));
  const chunk = (name, data) => {
    const named = Buffer.concat([Buffer.from(name), data]);
    return Buffer.concat([word(data.length), named, word(crc32(named))]);
  };
  return Buffer.concat([
    Buffer.from([137, 80, 78, 71, 13, 10, 26, 10]),
    chunk("IHDR", Buffer.concat([word(256), word(256), Buffer.from([8, 2, 0, 0, 0])])),
    chunk("IDAT", deflateSync(Buffer.from(rows.flat()))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

/** Gentle hills between 1,390 and 1,410 m, for a path that ends in z/x/y.png. */
export function terrariumTile(path) {
  const [x, y] = path.split("/").slice(-2).map(Number.parseFloat);
  return png((col, row) => {
    const steps = Math.round(
      (32_768 + 1400 + 10 * Math.sin((256 * x + col) / 40) * Math.cos((256 * y + row) / 50)) * 256,
    );
    return [steps >> 16, (steps >> 8) & 255, steps & 255];
  });
}
