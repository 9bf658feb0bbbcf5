import type { Reply } from "../fetcher.ts";
import type { FileData, Files } from "../files.ts";
import type { PieceReply, Source } from "./route-module.ts";

// Declared here because TypeScript cannot load a worker's globals beside those of the page.
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

const MOST_RUN_BYTES = 16_000_000;

/** An exception must not unwind through the core, which would not see it. */
function source(size: number, read: (offset: number, into: Uint8Array) => void): Source {
  return {
    size,
    read(offset, into) {
      try {
        read(offset, into);
        return true;
      } catch {
        return false;
      }
    },
  };
}

/** Each read of a Blob waits for another process. So the first long run of reads is given `runBytes` in one. */
function blobSource(blob: Blob, runBytes: number): Source {
  const reader = new FileReaderSync();
  const slice = (offset: number, length: number) =>
    new Uint8Array(reader.readAsArrayBuffer(blob.slice(offset, offset + length)));
  let ahead: { offset: number; bytes: Uint8Array } | undefined;
  let lastEnd = -1;
  return source(blob.size, (offset, into) => {
    if (!ahead && offset === lastEnd && into.length < runBytes) ahead = { offset, bytes: slice(offset, runBytes) };
    lastEnd = offset + into.length;
    const held =
      ahead && offset >= ahead.offset ? ahead.bytes.subarray(offset - ahead.offset, lastEnd - ahead.offset) : [];
    into.set(held);
    if (held.length < into.length) into.set(slice(offset + held.length, into.length - held.length), held.length);
  });
}

export async function replyOf(reply: Reply): Promise<PieceReply> {
  if ("failure" in reply) return reply.failure;
  return reply.data instanceof Blob ? new Uint8Array(await reply.data.arrayBuffer()) : reply.data;
}

/** `runShare` is how much of the file is likely to be read in one run. */
export async function sourceOf(data: FileData, runShare = 0): Promise<Source> {
  if (data instanceof Uint8Array) {
    return source(data.length, (offset, into) => into.set(data.subarray(offset, offset + into.length)));
  }
  if (typeof data !== "string") return blobSource(data, Math.min(Math.ceil(runShare * data.size), MOST_RUN_BYTES));
  const fs = await import("node:fs");
  // Reads are few and large, and opening for each leaves nothing to close. A file that has gone fails its first one.
  return source(fs.statSync(data, { throwIfNoEntry: false })?.size ?? 1, (offset, into) => {
    const file = fs.openSync(data, "r");
    try {
      if (fs.readSync(file, into, 0, into.length, offset) < into.length) throw new RangeError("The file has shrunk.");
    } finally {
      fs.closeSync(file);
    }
  });
}

export async function sourcesOf(files: Files): Promise<Record<string, Source>> {
  const sources = await Promise.all(Object.entries(files).map(async ([path, data]) => [path, await sourceOf(data)]));
  return Object.fromEntries(sources);
}
