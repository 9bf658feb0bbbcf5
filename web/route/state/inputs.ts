import type { CallOptions, Mission, Planner, SiteInfo } from "../../api/index.ts";
import type { Plan } from "./document.ts";

/** What Route's results are worked out from. */
export interface RouteInputs {
  readonly planner: Planner;
  readonly site?: SiteInfo;
  readonly plan: Plan;
  onChange(): void;
  /** The plan as `Planner` takes it, once its rover has been judged. Rejects if that is refused. */
  acceptedMission(): Promise<Mission>;
  /** Gives long work a planner of its own, on a copy of the site, so that the map and the exports need not wait. */
  onCopy<T>(call: CallOptions, work: (planner: Planner) => Promise<T>): Promise<T>;
}

/** A basis of the site and all of the plan that bears on the route, so that a change of the reach map plans nothing. */
export function routeBasis(inputs: RouteInputs): () => unknown[] {
  let last: Partial<Plan> = {};
  return () => {
    const { reach, ...plan } = inputs.plan;
    const keys = Object.keys({ ...plan, ...last }) as (keyof typeof plan)[];
    if (keys.some((key) => plan[key] !== last[key])) last = plan;
    return [inputs.site, last];
  };
}
