import type { Stress, StressSettings, View } from "../../api/index.ts";
import { Result } from "../../ui/documents/result.ts";
import { viewOf } from "../positions.ts";
import type { Subject } from "./subject.ts";

/** The stress test of the mission. */
export class StressTest extends Result<Stress & { view: View }> {
  constructor(private readonly subject: Subject) {
    super(() => [subject.site, subject.plan], subject.onChange);
  }

  async test(settings: StressSettings): Promise<void> {
    const { subject } = this;
    if (!subject.site) return;
    const view = viewOf(subject.site);
    await this.make(async (call) => {
      const mission = await subject.acceptedMission();
      return {
        ...(await subject.onCopy(call, (planner) => planner.stress(mission, { ...settings, view }, call))),
        view,
      };
    });
  }
}
