import type { Fix } from "../field-types.ts";
import type { LinkStatus, ListenOptions } from "../live-types.ts";

export const nowS = () => Date.now() / 1000;

/**
 * One connection to a source, which tells `link` what it hears. It resolves with the reason once the connection is
 * lost, or `signal` aborts. It rejects only for what another try would not mend.
 */
export type Connect = (link: Link, signal: AbortSignal) => Promise<string>;

/** Turns what a source hears, and its silences, into the caller's fixes and statuses. */
export class Link {
  /** Whether anything has come over the present connection. */
  hasHeard = false;
  #hasHadFix = false;
  #status?: LinkStatus;
  #silenceMessage = "";
  #silence?: ReturnType<typeof setTimeout>;

  constructor(
    readonly staleAfterS: number,
    private readonly caller: Pick<ListenOptions, "onFix" | "onStatus">,
    private readonly signal: AbortSignal,
    private readonly fail: (error: unknown) => void,
  ) {
    signal.addEventListener("abort", () => clearTimeout(this.#silence), { once: true });
    this.#show({ state: "connecting" });
  }

  /** `silenceMessage` is what to say whenever nothing comes for long. */
  opened(silenceMessage: string): void {
    this.#silenceMessage = silenceMessage;
    this.#expectWithin(this.staleAfterS);
  }

  fix(fix: Fix): void {
    this.hasHeard = true;
    this.#hasHadFix = true;
    const freshForS = fix.time_s + this.staleAfterS - nowS();
    if (freshForS > 0) this.#show({ state: "live" });
    else this.#show({ state: "stale", message: "Fixes are arriving late, so the rover may have moved on." });
    this.#expectWithin(freshForS > 0 ? freshForS : this.staleAfterS);
    this.#tell(() => this.caller.onFix(fix));
  }

  /** The source is there, but has no position to give. */
  lacks(state: "no_fix" | "stale", message: string): void {
    this.hasHeard = true;
    this.#show({ state, message });
    this.#expectWithin(this.staleAfterS);
  }

  lost(message: string): void {
    this.hasHeard = false;
    clearTimeout(this.#silence);
    this.#show({ state: "reconnecting", message });
  }

  #expectWithin(seconds: number): void {
    clearTimeout(this.#silence);
    if (this.signal.aborted) return;
    const complain = () => this.#show({ state: this.#hasHadFix ? "stale" : "no_fix", message: this.#silenceMessage });
    this.#silence = setTimeout(complain, 1000 * seconds);
  }

  #show(status: LinkStatus): void {
    if (status.state === this.#status?.state && status.message === this.#status.message) return;
    this.#status = status;
    this.#tell(() => this.caller.onStatus?.({ ...status }));
  }

  /** What a callback throws would otherwise be lost in a socket's handler. */
  #tell(callback: () => void): void {
    try {
      if (!this.signal.aborted) callback();
    } catch (error) {
      this.fail(error);
    }
  }
}
