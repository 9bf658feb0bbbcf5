import type { LatLon, Planner, Position, SiteInfo, XY } from "../../api/index.ts";
import { Result } from "../../ui/documents/result.ts";
import { cornersOf } from "../positions.ts";
import { stationsOf } from "./draft.ts";
import type { RouteInputs } from "./inputs.ts";

/** Each leaves a hundredth of the error or less, even on the largest site. */
const ROUNDS = 5;

export const keyOf = ({ x, y }: XY) => `${x} ${y}`;

/** The planner says only where on its grid a position is, so a guess is moved until it lies at the same place. */
async function placeOnEarth(points: XY[], site: SiteInfo, planner: Planner, signal: AbortSignal): Promise<LatLon[]> {
  const [origin, east, , north] = site.outline as [LatLon, LatLon, LatLon, LatLon];
  const perMetre = (to: LatLon, axis: 0 | 1) => {
    const sideM = site.cells[axis] * site.cell_m[axis];
    return { lat: (to.lat - origin.lat) / sideM, lon: (((to.lon - origin.lon + 540) % 360) - 180) / sideM };
  };
  const [alongX, alongY] = [perMetre(east, 0), perMetre(north, 1)];
  const wanted = await planner.locate(points, { signal });
  let guesses = points.map(() => origin);
  for (let round = 0; round < ROUNDS; round++) {
    const found = await planner.locate(guesses, { signal });
    guesses = guesses.map((guess, index) => {
      const [dx, dy] = [0, 1].map((axis) => (wanted[index]?.[axis] ?? NaN) - (found[index]?.[axis] ?? NaN)) as [
        number,
        number,
      ];
      const next = {
        lat: guess.lat + dx * alongX.lat + dy * alongY.lat,
        lon: guess.lon + dx * alongX.lon + dy * alongY.lon,
      };
      // What is far off the site stays off the map.
      return Math.abs(next.lat) <= 90 && Math.abs(next.lon) <= 540 ? next : { lat: 90, lon: 0 };
    });
  }
  return guesses;
}

/** Where on Earth the mission's positions are, of those given in the terrain's own x and y. By `keyOf`. */
export class Places extends Result<Map<string, LatLon>> {
  constructor(private readonly inputs: RouteInputs) {
    super(() => [inputs.site, inputs.plan], inputs.onChange);
  }

  async find(): Promise<void> {
    const { site, plan, planner } = this.inputs;
    const corners = [...plan.zones, ...(plan.soft_zones ?? [])].flatMap((zone) => [
      ...cornersOf(zone),
      ...("holes" in zone ? (zone.holes?.flat() ?? []) : []),
    ]);
    const positions: Position[] = [
      plan.waypoints,
      plan.from ?? [],
      plan.reach?.from ?? [],
      stationsOf(plan.radio),
      corners,
    ].flat();
    const points = positions.flatMap((at) => ("lat" in at || this.last?.has(keyOf(at)) ? [] : { x: at.x, y: at.y }));
    if (!site?.center || points.length === 0) return;
    await this.make(async ({ signal }) => {
      const places = await placeOnEarth(points, site, planner, signal);
      return new Map([
        ...(this.last ?? []),
        ...points.map((point, index) => [keyOf(point), places[index] as LatLon] as const),
      ]);
    });
  }
}
