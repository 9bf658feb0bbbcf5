// A small place for a whole field run, where every answer can be told from the drawing.

const [EAST, NORTH] = [518_000, 4_253_000];
export const CRS = "EPSG:32612";

/** So many metres east and north of the site's south-west corner. */
export const at = (east, north) => ({ x: EAST + east, y: NORTH + north });
export const box = (west, south, east, north) => [at(west, south), at(east, south), at(east, north), at(west, north)];

/** 160 by 100 m and level, but for a drivable ridge 5 m high. It runs north at 100 m east, and hides what is beyond. */
export function ridgeGrid() {
  const row = Array.from({ length: 160 }, (_, col) => (1400 + 5 * Math.exp(-(((col - 100) / 16) ** 2))).toFixed(3));
  const header = `ncols 160\nnrows 100\nxllcorner ${EAST}\nyllcorner ${NORTH}\ncellsize 1\n`;
  return { name: "ridge.asc", data: Buffer.from(header + `${row.join(" ")}\n`.repeat(100)) };
}

/** A GeoTIFF in degrees, of one row of `values` from west to east, that fills the box between two corners. */
export function stripedTiff(values, south_west, north_east) {
  const [SHORT, LONG, DOUBLE] = [3, 4, 12];
  const scale = [(north_east.lon - south_west.lon) / values.length, north_east.lat - south_west.lat, 0];
  const pixels = Buffer.from(Float32Array.from(values).buffer);
  const tags = [
    [256, LONG, [values.length]],
    [257, LONG, [1]],
    [258, SHORT, [32]],
    [262, SHORT, [1]],
    [273, LONG, [8]],
    [279, LONG, [pixels.length]],
    [339, SHORT, [3]],
    [33_550, DOUBLE, scale],
    [33_922, DOUBLE, [0, 0, 0, south_west.lon, north_east.lat, 0]],
    [34_735, SHORT, [1, 1, 0, 3, 1024, 0, 1, 2, 1025, 0, 1, 1, 2048, 0, 1, 4326]],
  ];
  const header = Buffer.from("II*\0\0\0\0\0");
  const parts = [header, pixels];
  const directory = Buffer.alloc(2 + 12 * tags.length + 4);
  directory.writeUInt16LE(tags.length);
  for (const [index, [tag, type, numbers]] of tags.entries()) {
    const Typed = { [SHORT]: Uint16Array, [LONG]: Uint32Array, [DOUBLE]: Float64Array }[type];
    const bytes = Buffer.from(Typed.from(numbers).buffer);
    const entry = directory.subarray(2 + 12 * index);
    entry.writeUInt16LE(tag);
    entry.writeUInt16LE(type, 2);
    entry.writeUInt32LE(numbers.length, 4);
    if (bytes.length <= 4) entry.set(bytes, 8);
    else {
      entry.writeUInt32LE(Buffer.concat(parts).length, 8);
      parts.push(bytes);
    }
  }
  header.writeUInt32LE(Buffer.concat(parts).length, 4);
  return Buffer.concat([...parts, directory]);
}

/** A fix each second from a rover that drives the route's line at `speed_m_s`, `north_m` to the north of it. */
export function drive({ points }, { speed_m_s = 1, north_m = 0, start_s = 0 } = {}) {
  const length_m = points.at(-1).distance_m;
  return Array.from({ length: Math.ceil(length_m / speed_m_s) + 1 }, (_, second) => {
    const along_m = Math.min(second * speed_m_s, length_m);
    const next = Math.max(
      points.findIndex(({ distance_m }) => distance_m >= along_m),
      1,
    );
    const [from, to] = [points[next - 1], points[next]];
    const share = (along_m - from.distance_m) / (to.distance_m - from.distance_m);
    const between = (key) => from[key] + share * (to[key] - from[key]);
    return { lat: between("lat") + north_m / 111_000, lon: between("lon"), time_s: start_s + second, accuracy_m: 0.1 };
  });
}
