import assert from "node:assert/strict";

/** The same points to 1e-8 degrees, and the same costs to a relative 1e-9. */
export function assertSameRoute(actual, expected) {
  assert.equal(actual.points.length, expected.points.length);
  assert.deepEqual(actual.order, expected.order);
  for (const [index, { lat, lon }] of expected.points.entries()) {
    const point = actual.points[index];
    assert.ok(Math.abs(point.lat - lat) < 1e-8 && Math.abs(point.lon - lon) < 1e-8, `point ${index} differs`);
  }
  for (const [index, { cost }] of expected.legs.entries()) {
    assert.ok(Math.abs(actual.legs[index].cost / cost - 1) < 1e-9, `leg ${index} differs in cost`);
  }
}
