import type { Mission, Position, Waypoint, Zone } from "../../api/index.ts";

/** The part of a mission that can be undone. Never changed in place. */
export type Plan = Omit<Mission, "rover" | "zones"> & { zones: Zone[] };

const MOST_UNDO_STEPS = 200;

/** The mission as the user edits it, with its history. */
export class Draft {
  plan: Plan = { waypoints: [], zones: [] };
  #past: Plan[] = [];
  #future: Plan[] = [];
  #gesture?: string;

  constructor(private readonly onEdit: (before: Plan) => void) {}

  get isInGesture(): boolean {
    return this.#gesture !== undefined;
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  /** Successive edits of one `gesture`, such as a drag, are undone together. */
  edit(change: Partial<Plan>, gesture?: string): void {
    if (!gesture || gesture !== this.#gesture) this.#past = [...this.#past.slice(1 - MOST_UNDO_STEPS), this.plan];
    this.#future = [];
    this.#show({ ...this.plan, ...change }, gesture);
  }

  endGesture(): void {
    this.#gesture = undefined;
  }

  /** The present plan becomes the oldest. */
  forget(): void {
    [this.#past, this.#future] = [[], []];
  }

  undo(): void {
    this.#travel(this.#past, this.#future);
  }

  redo(): void {
    this.#travel(this.#future, this.#past);
  }

  addWaypoint(position: Position): void {
    this.edit({ waypoints: [...this.plan.waypoints, position] });
  }

  changeWaypoint(index: number, change: Partial<Waypoint>): void {
    const { waypoints } = this.plan;
    this.edit({ waypoints: waypoints.with(index, { ...waypoints[index], ...change } as Waypoint) });
  }

  moveWaypoint(index: number, position: Position): void {
    const { label, arrival_radius_m, skip } = this.plan.waypoints[index] ?? {};
    this.edit(
      { waypoints: this.plan.waypoints.with(index, { ...position, label, arrival_radius_m, skip }) },
      `waypoint ${index}`,
    );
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
    this.edit({ from, waypoints });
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

  #travel(source: Plan[], destination: Plan[]): void {
    const plan = source.pop();
    if (!plan) return;
    destination.push(this.plan);
    this.#show(plan);
  }

  #show(plan: Plan, gesture?: string): void {
    const before = this.plan;
    [this.plan, this.#gesture] = [plan, gesture];
    this.onEdit(before);
  }
}
