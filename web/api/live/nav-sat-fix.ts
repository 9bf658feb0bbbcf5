import { type Link, nowS } from "./link.ts";

/** `sensor_msgs/NavSatFix` as rosbridge sends it, with null for NaN. Nothing in it is taken on trust. */
export interface NavSatFix {
  /** ROS 1 has `secs` and `nsecs`. */
  header?: { stamp?: Partial<Record<"sec" | "nanosec" | "secs" | "nsecs", number>> };
  status?: { status?: number };
  latitude?: number | null;
  longitude?: number | null;
  /** In square metres: east, north and up, row by row. */
  position_covariance?: (number | null)[];
  position_covariance_type?: number;
}

/** A circle of so many standard deviations holds 95% of a round normal error. */
const DEVIATIONS_AT_95 = Math.sqrt(-2 * Math.log(0.05));

const isWithin = (value: unknown, most: number): value is number =>
  typeof value === "number" && Math.abs(value) <= most;

/** By the long axis of the error's ellipse, so it errs on the large side. */
function accuracyOf({ position_covariance: matrix, position_covariance_type: type }: NavSatFix): number | null {
  const [east, north, both] = [Number(matrix?.[0]), Number(matrix?.[4]), Number(matrix?.[1] ?? 0)];
  const accuracy_m = DEVIATIONS_AT_95 * Math.sqrt((east + north) / 2 + Math.hypot((east - north) / 2, both));
  return type && east > 0 && north > 0 && Number.isFinite(accuracy_m) ? accuracy_m : null;
}

/** 0 where the publisher stamps nothing. */
function stampOf({ header }: NavSatFix): number {
  const stamp = header?.stamp;
  return Number(stamp?.sec ?? stamp?.secs) + Number(stamp?.nanosec ?? stamp?.nsecs ?? 0) / 1e9 || 0;
}

/** Makes fixes of one topic's messages, and tells by their stamps which are repeats and which were held up. */
export class NavSatFixes {
  #lastStampS = 0;
  /** The least that this clock has been ahead of a stamp. The two clocks need not agree. */
  #offsetS = Number.POSITIVE_INFINITY;

  /** A new connection has no backlog, and so measures the clocks afresh. */
  restart(): void {
    this.#offsetS = Number.POSITIVE_INFINITY;
  }

  /** Returns false for a message that was held up on the way for longer than a fix stays fresh. */
  add(message: NavSatFix, link: Link): boolean {
    const { latitude: lat, longitude: lon, status } = message;
    // A driver with no fix may leave the status and the position at their defaults.
    if ((status?.status ?? 0) < 0 || !isWithin(lat, 90) || !isWithin(lon, 180) || (lat === 0 && lon === 0)) {
      link.lacks("no_fix", "The rover's receiver has no fix.");
      return true;
    }
    const stampS = stampOf(message);
    if (stampS !== 0 && stampS === this.#lastStampS) return true;
    if (stampS === 0 || stampS < this.#lastStampS) this.restart();
    this.#lastStampS = stampS;
    const arrivedS = nowS();
    this.#offsetS = Math.min(this.#offsetS, arrivedS - stampS);
    const delayS = arrivedS - stampS - this.#offsetS;
    link.fix({ lat, lon, time_s: arrivedS - delayS, accuracy_m: accuracyOf(message) });
    return delayS < link.staleAfterS;
  }
}
