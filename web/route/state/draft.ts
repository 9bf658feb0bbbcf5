import type { LatLon, Position, Waypoint, XY, Zone } from "../../api/index.ts";
import type { Work } from "../../ui/documents/work.ts";
import { NO_PLAN, type Plan, type RouteDocument } from "./document.ts";

/** The edits that a user can make to the mission. */
export class Draft {
  constructor(private readonly work: Work<RouteDocument>) {}

  get plan(): Plan {
    return this.work.document?.mission ?? NO_PLAN;
  }

  /** Successive edits of one `gesture`, such as a drag, are undone together. */
  edit(change: Partial<Plan>, gesture?: string): void {
    const { document } = this.work;
    if (document) this.work.edit({ ...document, mission: { ...document.mission, ...change } }, gesture);
  }

  setRover(key: string, value: unknown): void {
    this.edit({ rover: { ...this.plan.rover, [key]: value } });
  }

  addWaypoint(position: Position): void {
    this.edit({ waypoints: [...this.plan.waypoints, position] });
  }

  changeWaypoint(index: number, change: Partial<Waypoint>): void {
    const { waypoints } = this.plan;
    this.edit({ waypoints: waypoints.with(index, { ...waypoints[index], ...change } as Waypoint) });
  }

  moveWaypoint(index: number, position: Position, gesture?: string): void {
    const { waypoints } = this.plan;
    const { lat, lon, x, y, ...rest } = waypoints[index] as Waypoint & Partial<LatLon & XY>;
    this.edit({ waypoints: waypoints.with(index, { ...position, ...rest }) }, gesture);
  }

  reorderWaypoint(from: number, to: number): void {
    const { waypoints } = this.plan;
    if (from !== to)
      this.edit({ waypoints: waypoints.toSpliced(from, 1).toSpliced(to, 0, waypoints[from] as Waypoint) });
  }

  removeWaypoint(index: number): void {
    this.edit({ waypoints: this.plan.waypoints.toSpliced(index, 1) });
  }

  /** The rover is at `from`, and need not go to the `reached` targets again. */
  resume(from: Position, reached: number[]): void {
    const waypoints = this.plan.waypoints.map((waypoint, index) =>
      reached.includes(index) ? { ...waypoint, skip: true } : waypoint,
    );
    // The heading was that of the start.
    this.edit({ from, waypoints, heading_deg: undefined });
  }

  addZones(zones: Zone[]): void {
    this.edit({ zones: [...this.plan.zones, ...zones] });
  }

  replaceZone(index: number, zone: Zone): void {
    this.edit({ zones: this.plan.zones.with(index, zone) });
  }

  removeZone(index: number): void {
    this.edit({ zones: this.plan.zones.toSpliced(index, 1) });
  }
}
