import type { Blockage, CairnError, CallOptions, Mission, Model, Route, SiteInfo, View } from "../../api/index.ts";
import { Result } from "../../ui/documents/result.ts";
import { viewOf } from "../positions.ts";
import type { RouteInputs } from "./inputs.ts";

const DRAG_PATIENCE_MS = 50;

export function modelOf({ model }: Mission, site?: SiteInfo): Model {
  return model ?? (site?.nodes?.has_edges ? "points" : "surface");
}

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

  constructor(private readonly inputs: RouteInputs) {
    const basis = () => [inputs.site, inputs.plan];
    super(basis, inputs.onChange);
    this.rival = new Result(basis, inputs.onChange);
  }

  /** For drawing. While a plan is running, the route before it. Never one that the latest plan failed to replace. */
  get route(): Route | undefined {
    return this.isPending ? this.last : this.current;
  }

  override clear(): void {
    [this.blockage, this.faulty] = [undefined, []];
    this.rival.clear();
    super.clear();
  }

  async plan(isDragging = false): Promise<void> {
    const { site, plan, planner } = this.inputs;
    if (!site || !isPlannable(plan)) return this.clear();
    this.rival.clear();
    const work = async (call: Required<CallOptions>) => {
      try {
        const mission = await this.inputs.acceptedMission();
        // Or it would cancel the plan that has replaced it.
        call.signal.throwIfAborted();
        const route = await planner.plan(mission, call);
        call.signal.throwIfAborted();
        [this.blockage, this.faulty] = [undefined, []];
        if (this.isComparing && plan === this.inputs.plan) this.#compare(mission, site);
        return route;
      } catch (error) {
        await this.#explain(error as CairnError, viewOf(site), call);
        throw error;
      }
    };
    await this.make(work, isDragging ? DRAG_PATIENCE_MS : 0);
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
