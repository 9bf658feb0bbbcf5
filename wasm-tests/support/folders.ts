import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { crc32, inflateRawSync } from "node:zlib";

const fingerprint = (bytes) => `${bytes.length} bytes, CRC ${crc32(bytes)}`;

/** The size and checksum of each file under a folder, by path. */
export function filesInFolder(root) {
  const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(root, path), fingerprint(readFileSync(path))]));
}

/** The same of a zip archive, unpacked with Node's zlib. */
export function filesInZip(archive) {
  const zip = Buffer.from(archive);
  const files = {};
  for (let at = zip.readUInt32LE(zip.length - 6); zip.readUInt32LE(at) === 0x02014b50; ) {
    const [nameLength, extraLength, commentLength] = [28, 30, 32].map((offset) => zip.readUInt16LE(at + offset));
    const header = zip.readUInt32LE(at + 42);
    const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
    const packed = zip.subarray(start, start + zip.readUInt32LE(at + 20));
    const name = zip.toString("utf8", at + 46, at + 46 + nameLength);
    files[name] = fingerprint(zip.readUInt16LE(at + 10) === 0 ? packed : inflateRawSync(packed));
    at += 46 + nameLength + extraLength + commentLength;
  }
  return files;
}
