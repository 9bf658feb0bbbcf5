import type { DrivenPoint, Simulation, SimulationOptions } from "../../api/index.ts";
import { Result } from "../../ui/documents/result.ts";
import type { Subject } from "./subject.ts";

/** The simulated runs of the route that is shown. */
export class Rehearsal extends Result<Simulation> {
  /** `points` gives that route as a rover would be sent it. */
  constructor(
    private readonly subject: Subject,
    private readonly points: () => DrivenPoint[] | undefined,
  ) {
    super(() => [subject.site, subject.plan, points()], subject.onChange);
  }

  async rehearse(options: SimulationOptions): Promise<void> {
    const points = this.points();
    if (!points) return;
    await this.make(async (call) => {
      const { rover, zones, heading_deg } = await this.subject.acceptedMission();
      return this.subject.planner.simulate(points, { rover, zones, heading_deg, ...options }, call);
    });
  }
}
