import createModule from "#module/route";
import type { Answer } from "../errors.ts";
import type { Reply } from "../fetcher.ts";
import type { Fix, Headway } from "../field-types.ts";
import type { FileData, Files } from "../files.ts";
import type { Route, SiteInfo, TerrainOptions, TerrainPreview } from "../types.ts";
import { type CreateModule, Engine, required, type Ticket } from "./engine.ts";
import type {
  Follower,
  Loading,
  Part,
  Piece,
  Remote,
  RemotePlan,
  RouteModule,
  SiteJobs,
  Workspace,
} from "./route-module.ts";
import { replyOf, sourceOf, sourcesOf } from "./sources.ts";

/** The route module, with the site that it holds and the loads that are under way. */
export class RouteService extends Engine<RouteModule> {
  #workspace?: Workspace;
  readonly #remotes = new Map<number, Remote>();
  readonly #loadings = new Map<number, Loading>();
  /** By load. They wait to be adopted, since the caller may have been cancelled during the last step. */
  readonly #built = new Map<number, Workspace>();
  readonly #followers = new Map<number, Follower>();

  constructor() {
    super(createModule as CreateModule<RouteModule>, (module) => Object.assign(module.ENV, { PROJ_DATA: "/" }));
  }

  installDatabase(packed: ArrayBuffer): Answer<undefined> {
    return this.module.installDatabase(new Uint8Array(packed));
  }

  openRemote(addresses: string[], options: TerrainOptions): Answer<number> {
    const opened = this.module.openRemote(addresses, options);
    if ("error" in opened) return opened;
    const remote = this.newTicket();
    this.#remotes.set(remote, opened.value);
    return { value: remote };
  }

  nextRound(remote: number): Answer<Piece[]> {
    return required(this.#remotes.get(remote)).nextRound();
  }

  /** With no reply, the piece's file is to come whole. */
  async supply(remote: number, piece: Piece, reply?: Reply): Promise<Answer<undefined>> {
    const given = reply && (await replyOf(reply));
    // Another piece may have failed meanwhile, and ended the load.
    const held = this.#remotes.get(remote);
    if (!held) return { value: undefined };
    return given === undefined ? held.fetchWhole(piece.address) : held.supply(piece, given);
  }

  remotePlan(remote: number): Answer<RemotePlan> {
    return required(this.#remotes.get(remote)).plan();
  }

  async open(
    files: Files,
    options: TerrainOptions,
    remote?: number,
  ): Promise<Answer<{ loading: number; parts: Part[] }>> {
    const sources = await sourcesOf(files);
    const index = remote === undefined ? null : required(this.#remotes.get(remote));
    const opened = this.module.openTerrain(sources, options, index);
    if ("error" in opened) return opened;
    const loading = this.newTicket();
    this.#loadings.set(loading, opened.value);
    return { value: { loading, parts: opened.value.parts() } };
  }

  /** From the replies to its pieces, or else from its file. */
  async decode(
    { path, task, points, points_in_file }: Part,
    { file, replies }: { file?: FileData; replies: Reply[] },
    stepMs?: number,
  ): Promise<Ticket<Uint8Array>> {
    // The nodes of an octree lie apart, and their part states no `points_in_file`.
    const runShare = points_in_file > 0 ? points / points_in_file : 0;
    const files = file === undefined ? {} : { [path]: await sourceOf(file, runShare) };
    const job = this.module.decodePart(path, task, files, await Promise.all(replies.map(replyOf)));
    return this.register(job, stepMs);
  }

  merge(loading: number, part: number, bins: Uint8Array): Answer<undefined> {
    return required(this.#loadings.get(loading)).merge(part, bins);
  }

  preview(loading: number): Answer<TerrainPreview> {
    return required(this.#loadings.get(loading)).preview();
  }

  async build(loading: number, friction?: Files): Promise<Ticket<SiteInfo>> {
    const sources = friction ? await sourcesOf(friction) : null;
    const job = required(this.#loadings.get(loading)).finish(sources);
    return this.register({
      step: (budgetMs) => job.step(budgetMs),
      progress: () => job.progress(),
      delete: () => job.delete(),
      finish: () => {
        const built = job.finish();
        if ("error" in built) return built;
        this.#built.set(loading, built.value);
        return { value: built.value.info() };
      },
    });
  }

  /** Makes a load's site the one to plan on. */
  adopt(loading: number): void {
    this.#workspace?.delete();
    this.#workspace = required(this.#built.get(loading));
    this.#built.delete(loading);
  }

  onSite(name: keyof SiteJobs, request: unknown, callKeys: object): number {
    return this.register(required(this.#workspace)[name](request ?? null, callKeys));
  }

  follow(route: Route): Answer<number> {
    const made = this.module.followRoute(route);
    if ("error" in made) return made;
    const follower = this.newTicket();
    this.#followers.set(follower, made.value);
    return { value: follower };
  }

  addFixes(follower: number, fixes: Fix[]): Answer<Headway> {
    return required(this.#followers.get(follower)).add(fixes);
  }

  /** Also frees a load, its index, or a follower. */
  override release(ticket: number): void {
    super.release(ticket);
    for (const handles of [this.#remotes, this.#loadings, this.#built, this.#followers]) {
      handles.get(ticket)?.delete();
      handles.delete(ticket);
    }
  }
}
