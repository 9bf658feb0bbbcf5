import type { Limits, Planner, Route, WaypointList } from "../../api/index.ts";
import type { NamedFile } from "../../ui/files.ts";
import { Task } from "../../ui/task.ts";

/** Someone else's route, checked against the site, and again whenever the limits change. */
export class Audit extends Task {
  file?: NamedFile;
  route?: Route;
  #points?: WaypointList;

  constructor(
    private readonly planner: Planner,
    onChange: () => void,
  ) {
    super(onChange);
  }

  open(file: NamedFile, limits: Limits): Promise<void> {
    this.close();
    this.file = file;
    return this.check(limits);
  }

  async check(limits: Limits): Promise<void> {
    const { file } = this;
    if (!file) return;
    this.route = undefined;
    await this.run(
      async (call) => {
        const points = this.#points ?? (await this.planner.readRoute(file.data));
        return { points, route: await this.planner.check(points.waypoints, limits, call) };
      },
      ({ points, route }) => {
        [this.#points, this.route] = [points, { ...route, warnings: [...points.warnings, ...route.warnings] }];
      },
    );
  }

  close(): void {
    this.file = this.route = this.#points = undefined;
    this.cancel();
  }
}
