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
