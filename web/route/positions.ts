import type { LatLon, Position, Route, SiteInfo, View, XY, Zone } from "../api/index.ts";

export function describePosition(position: Position): string {
  return "lat" in position
    ? `${position.lat.toFixed(6)}, ${position.lon.toFixed(6)}`
    : `${position.x.toFixed(1)}, ${position.y.toFixed(1)}`;
}

function ordinates(position: Position): [number, number] {
  return "lat" in position ? [position.lon, position.lat] : [position.x, position.y];
}

/** The least and the most of each ordinate. */
type Box = [low: number, high: number][];

export function boxAround(positions: Position[]): Box {
  return [0, 1].map((axis) => {
    const values = positions.map((position) => ordinates(position)[axis] as number);
    return [values.reduce((a, b) => Math.min(a, b), Infinity), values.reduce((a, b) => Math.max(a, b), -Infinity)];
  });
}

export function overlap(one: Box, other: Box, margin = 0): boolean {
  return one.every(([low, high], axis) => {
    const [otherLow = 0, otherHigh = 0] = other[axis] ?? [];
    return low <= otherHigh + margin && high >= otherLow - margin;
  });
}

/** Without whatever else the place has, such as a label. */
export function positionOf(place: Position): Position {
  return "lat" in place ? { lat: place.lat, lon: place.lon } : { x: place.x, y: place.y };
}

/** Near enough for places that lie close together. */
export function distanceBetween(one: LatLon, other: LatLon): number {
  const metresPerDegree = 111_200;
  const east = (one.lon - other.lon) * Math.cos((one.lat * Math.PI) / 180);
  return metresPerDegree * Math.hypot(east, one.lat - other.lat);
}

/** The same thing somewhere else, in either kind of coordinates. */
export function movedTo<Place extends Position>(place: Place, position: Position): Place {
  const { lat, lon, x, y, ...rest } = place as Partial<LatLon & XY>;
  return { ...position, ...rest } as Place;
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

/** The route's line between two distances along it. */
export function stretchOf(route: Route, fromM: number, toM: number): Position[] {
  const between = route.points.filter(({ distance_m }) => distance_m > fromM && distance_m < toM);
  return [positionAlong(route, fromM) ?? [], between, positionAlong(route, toM) ?? []].flat();
}

/** Of its outline; for a circle, the centre. */
export function cornersOf(zone: Zone): Position[] {
  if ("center" in zone) return [zone.center];
  return "fence" in zone ? zone.fence : zone.polygon;
}

/** The whole site, at about two pixels a cell. */
export function viewOf(site: SiteInfo): View {
  const corners = site.outline.map(ordinates);
  const corner = (pick: (...values: number[]) => number): Position => {
    const [x, y] = [pick(...corners.map(([x]) => x)), pick(...corners.map(([, y]) => y))];
    return site.center ? { lat: y, lon: x } : { x, y };
  };
  const sidePx = (cells: number) => Math.min(2 * cells, 1600);
  return {
    south_west: corner(Math.min),
    north_east: corner(Math.max),
    width_px: sidePx(site.cells[0]),
    height_px: sidePx(site.cells[1]),
  };
}
