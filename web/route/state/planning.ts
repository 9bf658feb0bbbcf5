import type { Blockage, CairnError, CallOptions, Mission, Model, Route, SiteInfo, View } from "../../api/index.ts";
import { Result } from "../../ui/documents/result.ts";
import { viewOf } from "../positions.ts";
import { hasSameStops, planInOrderOf } from "./held-order.ts";
import { type RouteInputs, routeBasis } from "./inputs.ts";

const DRAG_PATIENCE_MS = 50;
/** A pointer that rests this long has its order settled, as if it had let go. */
const REST_MS = 1000;

export function modelOf({ model }: Mission, site?: SiteInfo): Model {
  return model ?? (site?.nodes?.has_edges ? "points" : "surface");
}

/** Whether Cairn chooses the order. */
export const picksOrder = ({ order, time_budget_s }: Mission) => order === "best" || time_budget_s !== undefined;

/** Whether there is anywhere to go. */
export function isPlannable({ waypoints, from, finish }: Mission): boolean {
  return (
    waypoints.filter(({ skip }, index) => !skip || (from && index === 0)).length >= (from && finish === "start" ? 1 : 2)
  );
}

/** The route for the latest mission, or why there is none; and the other model's, if that is wanted. */
export class Planning extends Result<Route> {
  blockage?: Blockage & { view: View };
  /** The waypoints that a failure is about. */
  faulty: number[] = [];
  isComparing = false;
  readonly rival: Result<Route>;
  /** Draws the routes of a drag in the best order. This result stays pending meanwhile, so none of them is final. */
  readonly #preview: Result<void>;
  /** The last route in the best order. */
  #ordered?: { plan: Mission; route: Route };
  #onDrop?: () => void;
  readonly #basis: () => unknown[];

  constructor(private readonly inputs: RouteInputs) {
    const basis = routeBasis(inputs);
    super(basis, inputs.onChange);
    this.#basis = basis;
    this.rival = new Result(basis, inputs.onChange);
    this.#preview = new Result(basis, inputs.onChange);
  }

  /** For drawing. While a plan is running, the route before it. Never one that the latest plan failed to replace. */
  get route(): Route | undefined {
    return this.isPending ? this.last : this.current;
  }

  override cancel(): void {
    this.#preview.cancel();
    super.cancel();
  }

  override clear(): void {
    [this.blockage, this.faulty, this.#ordered] = [undefined, [], undefined];
    this.rival.clear();
    super.clear();
  }

  async plan(isDragging = false): Promise<void> {
    const { site, plan, planner } = this.inputs;
    if (!site || !isPlannable(plan)) return this.clear();
    this.rival.clear();
    const [, routed] = this.#basis();
    const ordered = isDragging && picksOrder(plan) ? this.#ordered : undefined;
    const held = ordered && hasSameStops(ordered.plan, plan) ? ordered.route : undefined;
    if (!held) this.#preview.cancel();
    const work = async (call: Required<CallOptions>) => {
      try {
        if (held) await this.#followPointer(held);
        const mission = await this.inputs.acceptedMission();
        // Or it would cancel the plan that has replaced it.
        call.signal.throwIfAborted();
        const route = await planner.plan(mission, call);
        call.signal.throwIfAborted();
        [this.blockage, this.faulty] = [undefined, []];
        this.#ordered = picksOrder(plan) ? { plan, route } : undefined;
        if (this.isComparing && routed === this.#basis()[1]) this.#compare(mission, site);
        return route;
      } catch (error) {
        await this.#explain(error as CairnError, viewOf(site), call);
        throw error;
      }
    };
    await this.make(work, isDragging && !held ? DRAG_PATIENCE_MS : 0);
  }

  /** The drag is over. */
  drop(): void {
    this.#onDrop?.();
  }

  /** Draws the mission in the order of `held`, then waits for the drag to end. A failure is for the real plan to explain. */
  async #followPointer(held: Route): Promise<void> {
    const dropped = new Promise<void>((resolve) => {
      this.#onDrop = resolve;
      setTimeout(resolve, REST_MS);
    });
    await this.#preview.make(async (call) => {
      const mission = await this.inputs.acceptedMission();
      call.signal.throwIfAborted();
      const route = await planInOrderOf(held, mission, this.inputs.planner, call);
      call.signal.throwIfAborted();
      [this.last, this.blockage, this.faulty] = [route, undefined, []];
    }, DRAG_PATIENCE_MS);
    if (!this.#preview.failure) await dropped;
  }

  async #explain({ code, waypoint }: CairnError, view: View, call: Required<CallOptions>): Promise<void> {
    const blockage = code === "no_route" ? await this.inputs.planner.blockage(view, call) : undefined;
    if (call.signal.aborted) return;
    this.last = undefined;
    this.blockage = blockage && { ...blockage, view };
    this.faulty = blockage ? [blockage.from, blockage.to] : [waypoint ?? []].flat();
  }

  #compare(mission: Mission, site: SiteInfo): void {
    const model = modelOf(mission, site) === "surface" ? "points" : "surface";
    void this.rival.make((call) => this.inputs.planner.plan({ ...mission, model }, call));
  }
}
