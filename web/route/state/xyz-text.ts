/** A route has far fewer turns than this, and a terrain far more points. */
const FEWEST_ROWS = 500;
/** The most that a file of waypoints may have. */
const MOST_ROUTE_BYTES = 32_000_000;

/** The first two of a line's numbers, if it starts with three. Commas are decimal marks where something else separates. */
function placeIn(line: string): [number, number] | undefined {
  for (const separator of [/[\s;|]+/, /[\s,]+/]) {
    const fields = line.replaceAll('"', "").trim().split(separator).slice(0, 3);
    const [x = NaN, y = NaN, z = NaN] = fields.map((field) => (field ? Number(field.replace(/,(?=\d)/, ".")) : NaN));
    if (Number.isFinite(x + y + z)) return [x, y];
  }
}

/**
 * Whether a .txt or .csv file is terrain, from its start and its size. A long route is also rows of x, y and z, but each
 * of its points is near the last. Those of a terrain leap across it: at random, or at the end of each row of a grid.
 */
export function isXyzTerrain(head: string, sizeBytes: number): boolean {
  // The last line may have been cut short.
  const lines = head.split(/[\r\n]+/).slice(0, -1);
  const places = lines.map(placeIn).filter((place) => place !== undefined);
  if (places.length < FEWEST_ROWS) return false;
  if (sizeBytes > MOST_ROUTE_BYTES) return true;
  const span = (axis: 0 | 1) => {
    const values = places.map((place) => place[axis]);
    return values.reduce((a, b) => Math.max(a, b)) - values.reduce((a, b) => Math.min(a, b));
  };
  const leap = Math.hypot(span(0), span(1)) / 4;
  const leaps = places.filter(([x, y], index) => {
    const [lastX, lastY] = places[index - 1] ?? [x, y];
    return Math.hypot(x - lastX, y - lastY) > leap;
  });
  // A recorded track can have a few, where the receiver lost its fix.
  return leaps.length >= 4;
}
