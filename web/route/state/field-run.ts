import type { CallOptions, Comparison, DriveLog, Reach, RelaySpot, Route, Sight, View } from "../../api/index.ts";
import { Automatic } from "../../ui/documents/automatic.ts";
import { Result } from "../../ui/documents/result.ts";
import { viewOf } from "../positions.ts";
import type { FieldInputs } from "./field-inputs.ts";
import { Live } from "./live.ts";

/** A byte for each pixel of a view. */
export interface Picture {
  view: View;
  picture?: Uint8Array;
}

/** A driven track against its plan, and that plan's route. */
export interface Review extends Comparison {
  route: Route;
}

/** What a field run adds to the route. None of it is worked out until the document calls for it. */
export class FieldRun {
  readonly friction: Automatic<Picture>;
  readonly reach: Automatic<Reach>;
  readonly sight: Automatic<Sight & Picture>;
  /** With no spot, none would help. */
  readonly relay: Result<{ spot?: RelaySpot }>;
  readonly review: Automatic<Review>;
  readonly live: Live;

  constructor(private readonly inputs: FieldInputs) {
    const { onChange } = inputs;
    this.live = new Live(inputs);
    this.friction = new Automatic(
      () => [inputs.site],
      () => this.#frictionJob(),
      onChange,
    );
    this.reach = new Automatic(
      () => [inputs.site, inputs.plan],
      () => this.#reachJob(),
      onChange,
    );
    this.sight = new Automatic(
      () => [inputs.site, inputs.plan.radio],
      () => this.#sightJob(),
      onChange,
    );
    this.relay = new Result(() => [inputs.shown.current], onChange);
    const reviewed = () => {
      const { log } = inputs.track;
      return [inputs.site, this.live.isOn || log, log?.mission ?? inputs.shown.current];
    };
    this.review = new Automatic(reviewed, () => this.#reviewJob(), onChange);
  }

  /** Whether there is anywhere to measure the reach from. */
  get hasOrigin(): boolean {
    const { reach, from, waypoints } = this.inputs.plan;
    return Boolean(reach?.from ?? from ?? waypoints[0]);
  }

  get #automatic(): Automatic<unknown>[] {
    return [this.inputs.track.reading, this.friction, this.sight, this.reach, this.review];
  }

  /** It may be called at any time. */
  follow(): void {
    this.live.follow();
    for (const result of this.#automatic) result.follow();
    if (this.relay.isPending && !this.relay.isAsked) this.relay.clear();
  }

  /** Forgets what a dead worker has cut short, so that `follow` asks again. */
  resume(): void {
    for (const result of this.#automatic) if (!result.current) result.clear();
  }

  close(): void {
    this.live.stop();
    for (const result of [...this.#automatic, this.relay]) result.cancel();
  }

  async suggestRelay(): Promise<void> {
    const { planner, shown } = this.inputs;
    const route = await shown.settled();
    if (route?.radio) await this.relay.make(async (call) => ({ spot: await planner.suggestRelay(route, {}, call) }));
  }

  #frictionJob() {
    const { site, planner } = this.inputs;
    if (!site?.friction) return undefined;
    const view = viewOf(site);
    return async (call: CallOptions) => ({ view, picture: await planner.drawFriction(view, call) });
  }

  #reachJob() {
    const { inputs } = this;
    if (!inputs.site || !inputs.plan.reach || !this.hasOrigin) return undefined;
    return async (call: CallOptions) => {
      // The route comes first, and a drag holds it back until it ends.
      await inputs.planning.settled();
      return inputs.planner.reach(await inputs.acceptedMission(), {}, call);
    };
  }

  #sightJob() {
    const { site, plan, planner, planning } = this.inputs;
    const { radio } = plan;
    if (!site || !radio) return undefined;
    const view = viewOf(site);
    return async (call: CallOptions) => {
      await planning.settled();
      return { ...(await planner.sight(radio, { view }, call)), view };
    };
  }

  #reviewJob() {
    const { inputs } = this;
    const { log } = inputs.track;
    if (!inputs.site || !log || log.points.length < 2 || this.live.isOn) return undefined;
    const { mission } = log;
    const against = async (route: Route, track: DriveLog, call: CallOptions) => ({
      ...(await inputs.planner.compare(track, route, call)),
      route,
    });
    // A second plan on the page's own planner would cancel the first.
    if (mission)
      return async (call: CallOptions) =>
        against(await inputs.onCopy(call, (planner) => planner.plan(mission, call)), log, call);
    const route = inputs.shown.current;
    return route && ((call: CallOptions) => against(route, log, call));
  }
}
