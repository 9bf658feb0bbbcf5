/** An ASCII grid in a local frame, big enough that a search across it takes many steps. */
export function rollingGrid(side = 1200) {
  const height = (col, row) => (3 * Math.sin(col / 17) * Math.sin(row / 13)).toFixed(2);
  const rows = Array.from({ length: side }, (_, row) =>
    Array.from({ length: side }, (_, col) => height(col, row)).join(" "),
  );
  return Buffer.from(`ncols ${side}\nnrows ${side}\nxllcorner 0\nyllcorner 0\ncellsize 1\n${rows.join("\n")}`);
}

/** An uncompressed LAS 1.2 file of level ground, with no CRS. */
export function levelLas(sideM, pointsPerMetre = 4) {
  const perSide = pointsPerMetre * sideM;
  const bytes = Buffer.alloc(227 + 20 * perSide ** 2);
  bytes.write("LASF");
  bytes.set([1, 2], 24);
  bytes.writeUInt16LE(227, 94);
  bytes.writeUInt32LE(227, 96);
  bytes.writeUInt16LE(20, 105);
  bytes.writeUInt32LE(perSide ** 2, 107);
  for (const [index, value] of [
    1 / pointsPerMetre,
    1 / pointsPerMetre,
    0.01,
    0.1,
    0.1,
    0,
    sideM,
    0,
    sideM,
    0,
  ].entries())
    bytes.writeDoubleLE(value, 131 + 8 * index);
  for (let point = 0; point < perSide ** 2; point++) {
    bytes.writeInt32LE(point % perSide, 227 + 20 * point);
    bytes.writeInt32LE(Math.floor(point / perSide), 231 + 20 * point);
    bytes[242 + 20 * point] = 2;
  }
  return bytes;
}
