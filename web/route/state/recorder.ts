import type { DriveLog, Fix, LatLon, Mission } from "../../api/index.ts";
import { isSame } from "../../ui/documents/entry-store.ts";
import type { Work } from "../../ui/documents/work.ts";
import { distanceBetween } from "../positions.ts";
import type { RouteDocument } from "./document.ts";
import type { Track } from "./track.ts";

const STORE_EVERY_MS = 3000;
/** A receiver may give twenty fixes a second. One is kept if it is this much later than the last, or this far from it. */
const LEAST_GAP_S = 0.9;
const LEAST_GAP_M = 0.5;
const WHEN = new Intl.DateTimeFormat("en", {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
  hourCycle: "h23",
});

const REPLANNED = "Replanned";

type LoggedFix = LatLon & { time_s: number; label?: typeof REPLANNED };

const pointOf = ({ lat, lon, time_s }: Fix): LoggedFix => ({ lat, lon, time_s });

/** A track's times must rise, and a clock can be set back. */
function isWorthKeeping(fix: Fix, last: LoggedFix): boolean {
  const gapS = fix.time_s - last.time_s;
  return gapS >= LEAST_GAP_S || (gapS > 0 && distanceBetween(last, fix) >= LEAST_GAP_M);
}

/** Writes the fixes of one run into the document's track. */
export class Recorder {
  /** Until then, the track takes each change of the mission. */
  hasSetOff: boolean;
  /** Of the track's file. A new run has none until its first fix, so a source that never answers replaces nothing. */
  #id?: string;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly work: Work<RouteDocument>,
    private readonly track: Track,
    isContinued: boolean,
  ) {
    this.#id = isContinued ? track.file?.id : undefined;
    this.hasSetOff = isContinued;
  }

  /** Its track is no longer the document's. */
  get isOrphaned(): boolean {
    return this.#id !== undefined && this.#id !== this.track.file?.id;
  }

  get log(): DriveLog | undefined {
    return this.#id === this.track.file?.id ? this.track.log : undefined;
  }

  get fixes(): LoggedFix[] {
    return (this.log?.points ?? []) as LoggedFix[];
  }

  /** `mission` is the one being driven, if it has a route. */
  add(fix: Fix, mission?: Mission): void {
    const { work, track, log } = this;
    const last = this.fixes.at(-1);
    if (!this.#id && work.document) {
      const file = track.keep(
        { name: `Run of ${WHEN.format(1000 * fix.time_s)}`, points: [pointOf(fix)], mission },
        true,
      );
      this.#id = file.id;
      track.replaceIn({ ...work.document, track: file });
    } else if (log && last && isWorthKeeping(fix, last)) {
      const driven = this.hasSetOff ? log.mission : (mission ?? log.mission);
      this.#grow({ ...log, points: [...log.points, pointOf(fix)], mission: driven });
    }
  }

  /** Marks the fix that a route is about to be planned from, and stores it ahead of that edit. */
  markReplan(fix: Fix): void {
    const earlier = this.fixes.filter(({ time_s }) => time_s !== fix.time_s);
    const points = [...earlier, { ...pointOf(fix), label: REPLANNED }].sort((a, b) => a.time_s - b.time_s);
    if (this.log) this.#grow({ ...this.log, points });
    this.store();
  }

  store(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.track.store();
  }

  /** The fix that the route was planned from, if it was. */
  replanAt(from: Mission["from"]): LoggedFix | undefined {
    return from && "lat" in from
      ? this.fixes.findLast(({ label, lat, lon }) => label && lat === from.lat && lon === from.lon)
      : undefined;
  }

  /** Those since the rover was at `from`, where a route that was planned on the way begins. */
  fixesSince(from: Mission["from"]): LoggedFix[] {
    const { fixes } = this;
    const marked = this.replanAt(from);
    if (marked) return fixes.slice(fixes.indexOf(marked));
    if (!from || !("lat" in from) || isSame(from, this.log?.mission?.from)) return fixes;
    const gaps = fixes.map((fix) => distanceBetween(fix, from));
    return fixes.slice(Math.max(0, gaps.lastIndexOf(gaps.reduce((a, b) => Math.min(a, b), Infinity))));
  }

  #grow(log: DriveLog): void {
    if (this.#id) this.track.grow(this.#id, log);
    this.#timer ??= setTimeout(() => this.store(), STORE_EVERY_MS);
  }
}
