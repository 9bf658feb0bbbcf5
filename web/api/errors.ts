/** See docs/cli.md for what each means. The last three arise only in JavaScript. */
export const ERROR_CODES = [
  "bad_usage",
  "bad_setting",
  "bad_waypoints",
  "bad_crs",
  "file_access",
  "unsupported_file",
  "corrupt_file",
  "no_ground",
  "too_large",
  "off_terrain",
  "undrivable_waypoint",
  "no_route",
  "internal",
  "no_site",
  "download_failed",
  "worker_failed",
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

export interface Failure {
  code: ErrorCode;
  message: string;
  /** Indices from 0, where the failure has one. */
  waypoint?: number;
  leg?: number;
}

/** The message is for the user: what is wrong, where, and what to do. */
export class CairnError extends Error {
  override readonly name = "CairnError";
  readonly code: ErrorCode;
  readonly waypoint?: number;
  readonly leg?: number;

  constructor({ code, message, waypoint, leg }: Failure) {
    super(message);
    this.code = code;
    this.waypoint = waypoint;
    this.leg = leg;
  }
}

/** Failures cross from a worker as data, since an error would lose its code on the way. */
export type Answer<T> = { value: T } | { error: Failure };

export function unwrap<T>(answer: Answer<T>): T {
  if ("error" in answer) throw new CairnError(answer.error);
  return answer.value;
}
