import type { Fix, FixSource, Headway, LinkStatus, Route, RouteFollower, SerialPortLike } from "../../api/index.ts";
import { Task } from "../../ui/task.ts";
import { boxAround, overlap, positionOf } from "../positions.ts";
import type { LiveSettings } from "./document.ts";
import { resumed } from "./draft.ts";
import type { FieldInputs } from "./field-inputs.ts";
import { isPlannable } from "./planning.ts";
import { Recorder } from "./recorder.ts";

/** A source marks a fix as stale sooner, but its timer stands still while the device sleeps. */
const OLDEST_FRESH_S = 15;

/** The rover along one route. */
interface Following {
  route: Route;
  follower: RouteFollower;
  headway?: Headway;
  error?: Error;
}

async function sourceFor({ source = "device", url, topic, baud_rate }: LiveSettings): Promise<FixSource> {
  if (source === "device") return { kind: source };
  if (source === "rosbridge") {
    if (!url) throw new Error("Give the rosbridge address, such as ws://rover.local:9090.");
    return { kind: source, url, topic };
  }
  const { serial } = navigator as { serial?: { requestPort(): Promise<SerialPortLike> } };
  if (!serial) throw new Error("This browser has no Web Serial. Use Chrome or Edge, on a page served over HTTPS.");
  const port = await serial.requestPort().catch((error: Error) => {
    throw error.name === "NotFoundError" ? new DOMException("No port was chosen.", "AbortError") : error;
  });
  return { kind: source, port, baud_rate };
}

/** Listens to the rover's position, records it, and follows it along the route that is shown. */
export class Live {
  readonly listening: Task;
  status: LinkStatus = { state: "connecting" };
  fix?: Fix;
  #recorder?: Recorder;
  #following?: Following;

  constructor(private readonly inputs: FieldInputs) {
    this.listening = new Task(inputs.onChange);
  }

  get isOn(): boolean {
    return this.#recorder !== undefined;
  }

  get settings(): LiveSettings {
    return this.inputs.work.document?.live ?? {};
  }

  /** The latest fix, unless it is stale or lost. */
  get freshFix(): Fix | undefined {
    return this.status.state === "live" && (this.ageS ?? 0) < OLDEST_FRESH_S ? this.fix : undefined;
  }

  get ageS(): number | undefined {
    return this.fix && Math.max(0, Date.now() / 1000 - this.fix.time_s);
  }

  get isOnSite(): boolean {
    const { site } = this.inputs;
    return Boolean(this.fix && site && overlap(boxAround([this.fix]), boxAround(site.outline)));
  }

  get headway(): Headway | undefined {
    return this.#current?.headway;
  }

  /** Why there is no headway, although there is a route. */
  get failure(): Error | undefined {
    return this.#current?.error;
  }

  /** Of the time budget. The clock runs on while the rover stands where it was replanned. */
  get timeUsedS(): number {
    const { from, time_used_s = 0 } = this.inputs.plan;
    const replan = this.#recorder?.replanAt(from);
    return time_used_s + (replan && this.fix ? this.fix.time_s - replan.time_s : (this.headway?.elapsed_s ?? 0));
  }

  /** The target whose search the rover is driving. */
  get searched(): number | undefined {
    const { route, headway } = this.#current ?? {};
    if (!route || !headway || headway.next === null) return undefined;
    const stop = route.stops[route.order.lastIndexOf(headway.next)];
    const hasArrived = stop?.search && headway.distance_m >= (route.points[stop.point]?.distance_m ?? Infinity);
    return hasArrived ? headway.next : undefined;
  }

  get #current(): Following | undefined {
    return this.#following?.route === this.inputs.shown.current ? this.#following : undefined;
  }

  configure(change: LiveSettings): void {
    const { work } = this.inputs;
    this.listening.dismiss();
    if (work.document) work.edit({ ...work.document, live: { ...this.settings, ...change } });
  }

  /** `isContinued` adds to the recorded track, and counts the targets that it has reached. */
  start(isContinued: boolean): Promise<void> {
    const { planner, work, track, onChange } = this.inputs;
    this.stop();
    return this.listening.run(async ({ signal }) => {
      const source = await sourceFor(this.settings);
      if (isContinued) await track.read();
      signal.throwIfAborted();
      const recorder = new Recorder(work, track, isContinued);
      this.#recorder = recorder;
      const session = new AbortController();
      this.#keepWatch(AbortSignal.any([signal, session.signal]), recorder);
      onChange();
      try {
        await planner.listen(source, {
          signal,
          onFix: (fix) => signal.aborted || this.#take(fix, recorder),
          onStatus: (status) => {
            if (!signal.aborted) this.status = status;
            onChange();
          },
        });
      } finally {
        session.abort();
        if (this.#recorder === recorder) this.#forget();
      }
    });
  }

  stop(): void {
    this.#forget();
    this.listening.cancel();
  }

  /** Keeps in step with the document and its route. It may be called at any time. */
  follow(): void {
    const recorder = this.#recorder;
    if (!recorder) return;
    const { site, shown, plan, planner, audit } = this.inputs;
    if (recorder.isOrphaned || !site?.center) {
      this.stop();
      this.inputs.note = "Listening has stopped, since its recording is not a part of the work that is now open.";
      return;
    }
    const route = shown.current;
    if (!route || route === this.#following?.route) return;
    this.#following?.follower.close();
    this.#following = { route, follower: planner.follow(route) };
    for (const { lat, lon, time_s } of recorder.fixesSince(audit.file ? undefined : plan.from))
      if (time_s !== this.fix?.time_s) this.#advance({ lat, lon, time_s, accuracy_m: null }, false);
    if (this.fix) this.#advance(this.fix);
  }

  /** Why the rover cannot be replanned from its fix, if it cannot. `found` is a target whose search can end early. */
  obstacle(found?: number): string | undefined {
    const { audit, plan, shown } = this.inputs;
    if (!this.freshFix) return "Replanning needs a fresh fix.";
    if (!this.isOnSite) return "The rover is off this terrain.";
    if (audit.file) return "Close the route check to replan.";
    if (shown.isPending || (shown.current && !this.headway)) return "";
    const remaining = { ...plan, ...resumed(plan, this.freshFix, this.#reached(found)) };
    return isPlannable(remaining) ? undefined : "No target remains.";
  }

  /** Plans from the fix, for the targets that remain. */
  replan(found?: number): void {
    const fix = this.freshFix;
    if (!fix || this.obstacle(found) !== undefined) return;
    const timeUsedS = Math.round(this.timeUsedS);
    this.#recorder?.markReplan(fix);
    this.inputs.draft.resume(positionOf(fix), this.#reached(found), timeUsedS);
  }

  #reached(found?: number): number[] {
    const { route, headway } = this.#current ?? {};
    return [...(headway?.reached ?? []), found ?? []].flat().filter((index) => index !== route?.order[0]);
  }

  #take(fix: Fix, recorder: Recorder): void {
    const { planning, shown, mission, onChange } = this.inputs;
    const { reach, ...driven } = mission;
    this.fix = fix;
    recorder.add(fix, shown === planning && planning.current ? driven : undefined);
    this.#advance(fix);
    onChange();
  }

  #advance(fix: Fix, isLatest = true): void {
    const following = this.#following;
    const report = (outcome: Pick<Following, "headway" | "error">) => {
      if (!isLatest || !following || following !== this.#following) return;
      Object.assign(following, { headway: undefined, error: undefined }, outcome);
      if (this.#recorder && outcome.headway?.elapsed_s) this.#recorder.hasSetOff = true;
      this.inputs.onChange();
    };
    following?.follower.add(fix).then(
      (headway) => report({ headway }),
      (error) => report({ error }),
    );
  }

  /** Counts the fix's age, and keeps the screen on, since a phone that sleeps gives no fixes. */
  #keepWatch(signal: AbortSignal, recorder: Recorder): void {
    const ticking = setInterval(() => this.inputs.onChange(), 1000);
    const stayAwake = async () => {
      const lock = await navigator.wakeLock?.request("screen").catch(() => undefined);
      if (signal.aborted) await lock?.release();
      else signal.addEventListener("abort", () => lock?.release());
    };
    void stayAwake();
    document.addEventListener("visibilitychange", () => (document.hidden ? recorder.store() : stayAwake()), { signal });
    addEventListener("beforeunload", () => recorder.store(), { signal });
    signal.addEventListener("abort", () => clearInterval(ticking));
  }

  #forget(): void {
    this.#recorder?.store();
    this.#following?.follower.close();
    this.#recorder = this.#following = this.fix = undefined;
    this.status = { state: "connecting" };
  }
}
