import type { DrivenPoint, Simulation, SimulationOptions } from "../../api/index.ts";
import { Result } from "../../ui/documents/result.ts";
import { type RouteInputs, routeBasis } from "./inputs.ts";

/** The simulated runs of the route that is shown. */
export class Rehearsal extends Result<Simulation> {
  /** `points` gives that route as a rover would be sent it. */
  constructor(
    private readonly inputs: RouteInputs,
    private readonly points: () => DrivenPoint[] | undefined,
  ) {
    const basis = routeBasis(inputs);
    super(() => [...basis(), points()], inputs.onChange);
  }

  async rehearse(options: SimulationOptions): Promise<void> {
    const points = this.points();
    if (!points) return;
    await this.make(async (call) => {
      const { rover, zones, soft_zones, heading_deg } = await this.inputs.acceptedMission();
      return this.inputs.planner.simulate(points, { rover, zones, soft_zones, heading_deg, ...options }, call);
    });
  }
}
