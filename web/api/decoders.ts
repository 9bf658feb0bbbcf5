import { CairnError } from "./errors.ts";
import { type RouteCore, startRouteCore } from "./route-core.ts";

/** The workers that decode one load's points. They last no longer, since a worker's memory never shrinks. */
export class DecoderPool {
  readonly #cores: RouteCore[] = [];
  hasRestarted = false;

  constructor(private readonly mostWorkers: number) {}

  get size(): number {
    return this.#cores.length;
  }

  /** Starts enough workers for so many parts. A single one would be no faster than the site's own. */
  startFor(parts: number): void {
    const wanted = Math.min(this.mostWorkers, Math.floor(parts));
    while (wanted > 1 && this.#cores.length < wanted) this.#cores.push(startRouteCore("decoder"));
  }

  /** A decoder holds nothing but its part, so a new one can take that over. A part that kills two is the cause. */
  async run<T>(worker: number, work: (core: RouteCore) => Promise<T>): Promise<T> {
    try {
      return await work(this.#cores[worker] as RouteCore);
    } catch (error) {
      if (!(error instanceof CairnError && error.code === "worker_failed")) throw error;
      this.hasRestarted = true;
      const core = startRouteCore("decoder");
      this.#cores[worker] = core;
      return work(core);
    }
  }

  /** Calls under way reject with `reason`. */
  close(reason?: unknown): void {
    for (const core of this.#cores) core.close(reason);
  }
}
