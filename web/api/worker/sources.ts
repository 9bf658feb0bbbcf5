import type { FileData } from "../files.ts";
import type { Source } from "./route-module.ts";

// Declared here because TypeScript cannot load a worker's globals beside those of the page.
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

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

export async function sourceOf(data: FileData): Promise<Source> {
  if (data instanceof Uint8Array) {
    return source(data.length, (offset, into) => into.set(data.subarray(offset, offset + into.length)));
  }
  if (typeof data !== "string") {
    const reader = new FileReaderSync();
    return source(data.size, (offset, into) =>
      into.set(new Uint8Array(reader.readAsArrayBuffer(data.slice(offset, offset + into.length)))),
    );
  }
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
