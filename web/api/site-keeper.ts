import { CairnError, unwrap } from "./errors.ts";
import { bytesOf } from "./files.ts";
import { type Load, loadSite, type Terrain } from "./load.ts";
import { plain } from "./plain.ts";
import { coreCount } from "./platform.ts";
import { type RouteCore, startRouteCore } from "./route-core.ts";
import type { CallOptions, Rover, SiteInfo, Thinning, WorkerHooks } from "./types.ts";
import type { SiteJobs } from "./worker/route-module.ts";

/** Beyond this, merging in the one site worker is the bottleneck. */
const MOST_DEFAULT_WORKERS = 8;

/** With the core that holds it, and what it would take to fill another. */
interface HeldSite {
  info: SiteInfo;
  terrain: Terrain;
  core: RouteCore;
}

/** Keeps a planner's site in a worker, puts it into another if that one dies, and runs the jobs on it. */
export class SiteKeeper {
  #core?: RouteCore;
  #site?: HeldSite;
  #lastTurn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly hooks: WorkerHooks,
    private readonly workers: number | undefined,
    private readonly onReplace: () => void,
  ) {}

  get info(): SiteInfo | undefined {
    return this.#site?.info;
  }

  /** Starts a worker if there is none. */
  liveCore(): RouteCore {
    if (!this.#core?.isAlive) this.#core = startRouteCore("site", this.hooks);
    return this.#core;
  }

  /** `review` may refuse the new site, by throwing, while the old one is still there. */
  async replace(
    terrain: Terrain,
    call: Omit<Load, "workers" | "commit">,
    review?: (info: SiteInfo) => void,
  ): Promise<SiteInfo> {
    call.signal?.throwIfAborted();
    const core = this.liveCore();
    const commit = (info: SiteInfo) => {
      call.signal?.throwIfAborted();
      review?.(info);
      this.onReplace();
      this.#site = { info, terrain, core };
    };
    return loadSite(core, terrain, { ...call, workers: await this.#poolSize(), commit });
  }

  /** Jobs take turns, since they share the site's planner. The site is loaded again if its worker died, or it lacks nodes. */
  run<Name extends keyof SiteJobs>(
    name: Name,
    request: SiteJobs[Name][0],
    call: CallOptions,
    nodesFor?: Partial<Rover>,
  ): Promise<SiteJobs[Name][1]> {
    const turn = this.#lastTurn.then(async () => {
      call.signal?.throwIfAborted();
      plain(request);
      // The core judges these keys too, lest a limit among them be dropped.
      const given = Object.entries(call).filter(([, value]) => value !== undefined);
      const callKeys = plain(Object.fromEntries(given.map(([key]) => [key, true])));
      const site = this.#site;
      if (!site) throw new CairnError({ code: "no_site", message: "Load terrain first." });
      const terrain = nodesFor ? await this.#withNodes(site, nodesFor) : site.terrain;
      if (!site.core.isAlive || terrain !== site.terrain) await this.#refill(site, terrain, call);
      return site.core.run<SiteJobs[Name][1]>((service) => service.onSite(name, request, callKeys), call);
    });
    this.#lastTurn = turn.catch(() => {});
    return turn;
  }

  close(): void {
    this.#core?.close();
  }

  async #refill(site: HeldSite, terrain: Terrain, call: CallOptions): Promise<void> {
    const core = this.liveCore();
    const commit = (info: SiteInfo) => {
      if (this.#site !== site) throw new DOMException("The terrain was replaced.", "AbortError");
      if (terrain !== site.terrain) site.info = info;
      Object.assign(site, { core, terrain });
    };
    await loadSite(core, terrain, { ...call, workers: await this.#poolSize(), commit });
  }

  /** How to load a site so that it has this rover's nodes. A terrain model needs nothing: it keeps all its points. */
  async #withNodes({ info, terrain }: HeldSite, rover: Partial<Rover>): Promise<Terrain> {
    const text = await bytesOf(JSON.stringify(rover));
    const { cell_m, points_per_cell } = unwrap(await this.liveCore().call("parseRover", text));
    const fits = (nodes?: Partial<Thinning> | null) =>
      nodes?.cell_m === cell_m && nodes.points_per_cell === points_per_cell;
    if (!info.points || info.nodes?.has_edges || fits(info.nodes) || fits(terrain.options.nodes)) return terrain;
    return { ...terrain, options: { ...terrain.options, nodes: { cell_m, points_per_cell } } };
  }

  async #poolSize(): Promise<number> {
    return this.workers ?? Math.min(await coreCount(), MOST_DEFAULT_WORKERS);
  }
}
