import type { Stress, StressSettings, View } from "../../api/index.ts";
import { Task } from "../../ui/task.ts";
import { viewOf } from "../positions.ts";
import type { Workspace } from "../workspace.ts";

/** The stress test of the mission now planned. */
export class StressTest extends Task {
  result?: Stress & { view: View };

  constructor(
    private readonly workspace: Pick<Workspace, "planner" | "mission" | "site">,
    onChange: () => void,
  ) {
    super(onChange);
  }

  async test(settings: StressSettings): Promise<void> {
    const { planner, mission, site } = this.workspace;
    if (!site) return;
    const view = viewOf(site);
    await this.run(
      (call) => planner.stress(mission, { ...settings, view }, call),
      (stress) => {
        this.result = { ...stress, view };
      },
    );
  }

  clear(): void {
    this.result = undefined;
    this.cancel();
  }
}
