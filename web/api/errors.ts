/** See docs/cli.md for what each means. The last three are not the core's. */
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

/** An error or a warning. Its other fields are there where they apply. */
export interface Remark {
  message: string;
  /** Where the mistake is written. Lines and columns count from 1. */
  file?: string;
  line?: number;
  column?: number;
  /** A shorter message, without the place in a file or the figures that follow the cause. */
  summary?: string;
}

export interface Failure extends Remark {
  code: ErrorCode;
  /** Indices from 0. */
  waypoint?: number;
  leg?: number;
  /** The keys of the settings that clash or are wrong, in the order that the message names them. */
  settings?: string[];
  /** What the first of those may be, and what it was given. `value` is missing if that was not a finite number. */
  range?: { min: number; max: number; whole: boolean };
  value?: number;
  /** The path of a file that is needed and was not given. */
  missing_file?: string;
  out_of_memory?: true;
}

/** The message is for the user: what is wrong, where, and what to do. The other fields are as in a `Failure`. */
export class CairnError extends Error implements Failure {
  override readonly name = "CairnError";
  readonly code: ErrorCode;
  readonly waypoint?: number;
  readonly leg?: number;
  readonly settings?: string[];
  readonly range?: Failure["range"];
  readonly value?: number;
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
  readonly summary?: string;
  readonly missing_file?: string;
  readonly out_of_memory?: true;

  constructor({ code, message, ...details }: Failure) {
    super(message);
    this.code = code;
    Object.assign(this, details);
  }
}

/** Failures cross from a worker as data, since an error would lose its code on the way. */
export type Answer<T> = { value: T } | { error: Failure };

export function unwrap<T>(answer: Answer<T>): T {
  if ("error" in answer) throw new CairnError(answer.error);
  return answer.value;
}
