import type { Blockage, Mission, Model, Planner, Route, SiteInfo, View } from "../../api/index.ts";
import { Task } from "../../ui/task.ts";
import { viewOf } from "../positions.ts";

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
export class Planning extends Task {
  /** While a plan is running, the route before it. Never one that the latest plan failed to replace. */
  route?: Route;
  blockage?: Blockage & { view: View };
  /** The waypoints that a failure is about. */
  faulty: number[] = [];
  isComparing = false;
  readonly comparing: Task;
  rival?: Route;
  #requests = 0;
  #running?: Promise<void>;

  constructor(
    private readonly planner: Planner,
    onChange: () => void,
  ) {
    super(onChange);
    this.comparing = new Task(onChange);
  }

  clear(): void {
    this.#requests++;
    [this.route, this.rival, this.blockage, this.faulty] = [undefined, undefined, undefined, []];
    this.comparing.cancel();
    this.cancel();
  }

  async plan(mission: Mission, site?: SiteInfo, isDragging = false): Promise<void> {
    if (!site || !isPlannable(mission)) return this.clear();
    const request = ++this.#requests;
    // If every move of the pointer cancelled the plan before it, a route slower than the pointer would never be seen.
    if (isDragging && this.isRunning) {
      await Promise.race([this.#running, new Promise((resolve) => setTimeout(resolve, DRAG_PATIENCE_MS))]);
      if (request !== this.#requests) return;
    }
    this.rival = undefined;
    this.comparing.cancel();
    this.#running = this.run(
      (call) =>
        this.planner.plan(mission, call).catch(async (error) => {
          const view = viewOf(site);
          const blockage = error.code === "no_route" ? await this.planner.blockage(view, call) : undefined;
          if (!call.signal.aborted)
            [this.route, this.blockage, this.faulty] = [
              undefined,
              blockage && { ...blockage, view },
              blockage ? [blockage.from, blockage.to] : [error.waypoint ?? []].flat(),
            ];
          throw error;
        }),
      (route) => {
        [this.route, this.blockage, this.faulty] = [route, undefined, []];
        if (this.isComparing) void this.#compare(mission, site);
      },
    );
    await this.#running;
  }

  #compare(mission: Mission, site: SiteInfo): Promise<void> {
    const model = modelOf(mission, site) === "surface" ? "points" : "surface";
    return this.comparing.run(
      (call) => this.planner.plan({ ...mission, model }, call),
      (rival) => {
        this.rival = rival;
      },
    );
  }
}
