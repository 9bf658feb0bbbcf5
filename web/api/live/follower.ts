import { CairnError, unwrap } from "../errors.ts";
import type { Fix, Headway } from "../field-types.ts";
import type { RouteFollower } from "../live-types.ts";
import { plain } from "../plain.ts";
import type { RouteCore } from "../route-core.ts";
import type { Route } from "../types.ts";

/** It keeps every fix, so that a new worker can be brought to where the last one was. */
export function followRoute(route: Route, liveCore: () => RouteCore): RouteFollower {
  const accepted: Fix[] = [];
  let held: { core: RouteCore; ticket: number } | undefined;
  let isClosed = false;
  let lastTurn: Promise<unknown> = Promise.resolve();

  async function advance(fix: Fix): Promise<Headway> {
    if (isClosed) throw new DOMException("The follower was closed.", "AbortError");
    const isNew = !held?.core.isAlive;
    if (!held || isNew) {
      plain({ route });
      const core = liveCore();
      held = { core, ticket: unwrap(await core.ask((service) => service.follow(route ?? null))) };
    }
    const { core, ticket } = held;
    const send = async (fixes: Fix[]) => unwrap(await core.ask((service) => service.addFixes(ticket, fixes)));
    // The new fix goes alone, since it may be refused.
    if (isNew && accepted.length > 0) await send(accepted);
    const headway = await send([fix]);
    accepted.push(fix);
    return headway;
  }

  return {
    async add(given) {
      const { fix } = structuredClone(plain({ fix: given }));
      const turn = lastTurn.then(() =>
        advance(fix).catch((error) => {
          if (error instanceof CairnError && error.code === "worker_failed") return advance(fix);
          throw error;
        }),
      );
      lastTurn = turn.catch(() => {});
      return turn;
    },
    close() {
      isClosed = true;
      lastTurn = lastTurn.then(() => held?.core.release(held.ticket)).catch(() => {});
    },
  };
}
