// Where live positions come from, and what is said of them.
import type { Fix, Headway } from "./field-types.ts";

/** The part of Web Serial's `SerialPort` that Cairn uses. It has no way to write. */
export interface SerialPortLike {
  open(options: { baudRate: number; bufferSize?: number }): Promise<void>;
  close(): Promise<void>;
  getInfo?(): { usbVendorId?: number; usbProductId?: number };
  readonly readable: {
    getReader(): {
      read(): Promise<{ done: boolean; value?: Uint8Array }>;
      cancel(): Promise<void>;
      releaseLock(): void;
    };
  } | null;
}

/** See docs/live.md. By default, `baud_rate` is 9,600 and `topic` is "/fix". The port must be closed. */
export type FixSource =
  | { kind: "device" }
  | { kind: "serial"; port: SerialPortLike; baud_rate?: number }
  | { kind: "rosbridge"; url: string; topic?: string };

/** Only while it is "live" is the last fix where the rover is. The message is for the user. */
export interface LinkStatus {
  state: "connecting" | "live" | "stale" | "no_fix" | "reconnecting";
  message?: string;
}

export interface ListenOptions {
  /** Ends the listening. */
  signal?: AbortSignal;
  /** Its `time_s` is in Unix seconds, by this machine's clock. */
  onFix(fix: Fix): void;
  /** Called for each change, and before the fix that causes one. */
  onStatus?(status: LinkStatus): void;
  /** The age at which a fix is stale: 3 by default, or for the device's own location, 10. */
  stale_after_s?: number;
}

/** Follows a rover along one route. */
export interface RouteFollower {
  /** Fixes count in the order of the calls. One that is refused is left out. */
  add(fix: Fix): Promise<Headway>;
  /** Frees what the worker holds. Any later `add` rejects with an `AbortError`. */
  close(): void;
}
