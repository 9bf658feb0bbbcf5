import type { DrivenPoint, Limits, Route, Spot, WaypointList } from "../../api/index.ts";
import { Result } from "../../ui/documents/result.ts";
import { positionOf } from "../positions.ts";
import type { RouteInputs } from "./inputs.ts";
import type { PlaceFile } from "./shapefiles.ts";

const TILTS = ["side_tilt", "climb", "descent"] as const;

const limitsOf = ({ rover, zones, soft_zones, radio, heading_deg }: Limits): Limits => ({
  rover,
  zones,
  soft_zones,
  radio,
  heading_deg,
});

/** A violation also counts the crest within a cell, so it can be worse than the route's own measure. */
function withWorstViolations(checked: Route): Route {
  const route = { ...checked };
  for (const violation of route.violations) {
    const { value, limit, distance_m } = violation;
    const kind = TILTS.find((tilt) => tilt === violation.kind);
    if (!kind || value === null || limit === null || value <= route[`max_${kind}_deg`]) continue;
    const spot: Spot = { ...positionOf(violation), kind, value_deg: value, limit_deg: limit, distance_m };
    route[`max_${kind}_deg`] = value;
    route.worst = route.worst.map((each) => (each.kind === kind ? spot : each));
  }
  return route;
}

/** Someone else's route, checked against the site, and again whenever the limits change. */
export class Audit extends Result<Route> {
  file?: PlaceFile;
  #points?: WaypointList;

  constructor(private readonly inputs: RouteInputs) {
    super(() => [inputs.site, ...Object.values(limitsOf(inputs.plan))], inputs.onChange);
  }

  /** As the file has them, with its own stops and speeds. */
  get points(): DrivenPoint[] | undefined {
    return this.#points?.waypoints;
  }

  open(file: PlaceFile): Promise<void> {
    this.close();
    this.file = file;
    return this.check();
  }

  async check(): Promise<void> {
    const { file, inputs } = this;
    if (!file) return;
    await this.make(async (call) => {
      const points = this.#points ?? (await inputs.planner.readRoute(file.data, { sidecars: file.sidecars }));
      call.signal.throwIfAborted();
      this.#points = points;
      const route = await inputs.planner.check(points.waypoints, limitsOf(await inputs.acceptedMission()), call);
      return { ...withWorstViolations(route), warnings: [...points.warnings, ...route.warnings] };
    });
  }

  close(): void {
    this.file = this.#points = undefined;
    this.clear();
  }
}
