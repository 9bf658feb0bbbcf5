import type { Stress, StressSettings, View } from "../../api/index.ts";
import { Result } from "../../ui/documents/result.ts";
import { viewOf } from "../positions.ts";
import { type RouteInputs, routeBasis } from "./inputs.ts";

/** The stress test of the mission. */
export class StressTest extends Result<Stress & { view: View }> {
  constructor(private readonly inputs: RouteInputs) {
    super(routeBasis(inputs), inputs.onChange);
  }

  async test(settings: StressSettings): Promise<void> {
    const { inputs } = this;
    if (!inputs.site) return;
    const view = viewOf(inputs.site);
    await this.make(async (call) => {
      const mission = await inputs.acceptedMission();
      return {
        ...(await inputs.onCopy(call, (planner) => planner.stress(mission, { ...settings, view }, call))),
        view,
      };
    });
  }
}
