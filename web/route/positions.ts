import type { Position, Route, SiteInfo } from "../api/index.ts";

export function describePosition(position: Position): string {
  return "lat" in position
    ? `${position.lat.toFixed(6)}, ${position.lon.toFixed(6)}`
    : `${position.x.toFixed(1)}, ${position.y.toFixed(1)}`;
}

function ordinates(position: Position): [number, number] {
  return "lat" in position ? [position.lon, position.lat] : [position.x, position.y];
}

/** Whether a position lies in the box around the site. One in the site's own coordinates is given the benefit of the doubt. */
export function isNearSite(position: Position, site: SiteInfo): boolean {
  if ("lat" in position !== (site.center !== null)) return "x" in position;
  const corners = site.outline.map(ordinates);
  return ordinates(position).every((value, axis) => {
    const edges = corners.map((corner) => corner[axis] as number);
    return value >= Math.min(...edges) && value <= Math.max(...edges);
  });
}

/** The point of the route that lies `distanceM` along it. */
export function positionAlong({ points }: Route, distanceM: number): Position | undefined {
  const next = points.findIndex((point) => point.distance_m >= distanceM);
  const [from, to] = [points[next - 1], points[next]];
  if (!from || !to) return next === 0 ? to : points.at(-1);
  const share = (distanceM - from.distance_m) / (to.distance_m - from.distance_m);
  const [[x0, y0], [x1, y1]] = [ordinates(from), ordinates(to)];
  const [x, y] = [x0 + (x1 - x0) * share, y0 + (y1 - y0) * share];
  return "lat" in from ? { lat: y, lon: x } : { x, y };
}
