import { CairnError, unwrap } from "../errors.ts";
import type { Fix, Headway } from "../field-types.ts";
import type { RouteFollower } from "../live-types.ts";
import { plain } from "../plain.ts";
import type { RouteCore } from "../route-core.ts";
import type { Route } from "../types.ts";

/** Keeps every fix, so that a new worker can be brought to where the last one was. */
export class ReplayingFollower implements RouteFollower {
  readonly #fixes: Fix[] = [];
  #held?: { core: RouteCore; ticket: number; fixCount: number };
  #isClosed = false;
  #lastTurn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly route: Route,
    private readonly liveCore: () => RouteCore,
  ) {}

  async add(given: Fix): Promise<Headway> {
    const { fix } = structuredClone(plain({ fix: given }));
    const turn = this.#lastTurn.then(() =>
      this.#add(fix).catch((error) => {
        if (error instanceof CairnError && error.code === "worker_failed") return this.#add(fix);
        throw error;
      }),
    );
    this.#lastTurn = turn.catch(() => {});
    return turn;
  }

  close(): void {
    this.#isClosed = true;
    this.#lastTurn = this.#lastTurn.then(() => this.#held?.core.release(this.#held.ticket)).catch(() => {});
  }

  async #add(fix: Fix): Promise<Headway> {
    if (this.#isClosed) throw new DOMException("The follower was closed.", "AbortError");
    if (!this.#held?.core.isAlive) {
      const route = plain({ route: this.route }).route ?? null;
      const core = this.liveCore();
      this.#held = { core, ticket: unwrap(await core.ask((service) => service.follow(route))), fixCount: 0 };
    }
    const held = this.#held;
    const send = async (fixes: Fix[]) => {
      const headway = unwrap(await held.core.ask((service) => service.addFixes(held.ticket, fixes)));
      held.fixCount += fixes.length;
      return headway;
    };
    // The new fix goes alone, since it may be refused.
    if (held.fixCount < this.#fixes.length) await send(this.#fixes.slice(held.fixCount));
    const headway = await send([fix]);
    this.#fixes.push(fix);
    return headway;
  }
}
