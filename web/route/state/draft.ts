import type { Position, Radio, ReachSettings, SoftZone, Station, Waypoint, Zone } from "../../api/index.ts";
import type { Work } from "../../ui/documents/work.ts";
import { movedTo } from "../positions.ts";
import { NO_PLAN, type Plan, type RouteDocument, tidied, withoutBlanks } from "./document.ts";
import { asNoGo } from "./zones.ts";

/** The key of a list of zones. */
export type ZoneKind = "zones" | "soft_zones";

/** What changes when the rover is at `from`, and need not go to the `reached` targets again. */
export function resumed({ waypoints }: Plan, from: Position, reached: number[]): Partial<Plan> {
  return {
    from,
    waypoints: waypoints.map((waypoint, index) => (reached.includes(index) ? { ...waypoint, skip: true } : waypoint)),
    // The heading was that of the start.
    heading_deg: undefined,
  };
}

/** The base, then the relays. */
export const stationsOf = (radio?: Radio): Station[] => (radio ? [radio.base, ...(radio.relays ?? [])] : []);

/** The edits that a user can make to the mission. */
export class Draft {
  constructor(private readonly work: Work<RouteDocument>) {}

  get plan(): Plan {
    return this.work.document?.mission ?? NO_PLAN;
  }

  /** Successive edits of one `gesture`, such as a drag, are undone together. */
  edit(change: Partial<Plan>, gesture?: string): void {
    const { document } = this.work;
    if (document) this.work.edit({ ...document, mission: tidied({ ...document.mission, ...change }) }, gesture);
  }

  setRover(key: string, value: unknown): void {
    this.edit({ rover: { ...this.plan.rover, [key]: value } });
  }

  addWaypoint(position: Position): void {
    this.edit({ waypoints: [...this.plan.waypoints, position] });
  }

  changeWaypoint(index: number, change: Partial<Waypoint>): void {
    const { waypoints } = this.plan;
    this.edit({ waypoints: waypoints.with(index, withoutBlanks({ ...waypoints[index], ...change } as Waypoint)) });
  }

  moveWaypoint(index: number, position: Position, gesture?: string): void {
    const { waypoints } = this.plan;
    this.edit({ waypoints: waypoints.with(index, movedTo(waypoints[index] as Waypoint, position)) }, gesture);
  }

  reorderWaypoint(from: number, to: number): void {
    const { waypoints } = this.plan;
    if (from !== to)
      this.edit({ waypoints: waypoints.toSpliced(from, 1).toSpliced(to, 0, waypoints[from] as Waypoint) });
  }

  removeWaypoint(index: number): void {
    this.edit({ waypoints: this.plan.waypoints.toSpliced(index, 1) });
  }

  resume(from: Position, reached: number[], time_used_s = this.plan.time_used_s): void {
    this.edit({ ...resumed(this.plan, from, reached), time_used_s });
  }

  addZones(zones: Zone[]): void {
    this.edit({ zones: [...this.plan.zones, ...zones] });
  }

  changeZone(kind: ZoneKind, index: number, change: Partial<SoftZone>): void {
    const zones = this.plan[kind] ?? [];
    this.edit({ [kind]: zones.with(index, withoutBlanks({ ...zones[index], ...change } as SoftZone)) });
  }

  removeZone(kind: ZoneKind, index: number): void {
    this.edit({ [kind]: this.plan[kind]?.toSpliced(index, 1) });
  }

  /** Moves it to the end of the other list. */
  switchZone(kind: ZoneKind, index: number): void {
    const other = kind === "zones" ? "soft_zones" : "zones";
    const { [kind]: source = [], [other]: destination = [] } = this.plan;
    const zone = source[index];
    if (zone) this.edit({ [kind]: source.toSpliced(index, 1), [other]: [...destination, asNoGo(zone)] });
  }

  changeReach(change: ReachSettings): void {
    this.edit({ reach: withoutBlanks({ ...this.plan.reach, ...change }) });
  }

  changeRadio(change: Partial<Radio>): void {
    const { radio } = this.plan;
    if (radio) this.edit({ radio: withoutBlanks({ ...radio, ...change }) });
  }

  /** The first is the base. */
  addStation(station: Station): void {
    this.#setStations([...stationsOf(this.plan.radio), station]);
  }

  changeStation(index: number, change: (station: Station) => Station): void {
    this.#setStations(
      stationsOf(this.plan.radio).map((each, at) => (at === index ? withoutBlanks(change(each)) : each)),
    );
  }

  /** Without its base there is no radio. */
  removeStation(index: number): void {
    this.#setStations(index === 0 ? [] : stationsOf(this.plan.radio).toSpliced(index, 1));
  }

  #setStations([base, ...relays]: Station[]): void {
    this.edit({
      radio: base && withoutBlanks({ ...this.plan.radio, base, relays: relays.length > 0 ? relays : undefined }),
    });
  }
}
