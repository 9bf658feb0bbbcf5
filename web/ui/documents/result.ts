import type { CallOptions } from "../../api/index.ts";
import { Task } from "../task.ts";

/** A value worked out from the document. It remembers its inputs, and is `current` only while they are unchanged. */
export class Result<Value> extends Task {
  /** The latest that was made, which may be shown faded while there is no `current`. */
  last?: Value;
  #madeFrom?: unknown[];
  #askedFor?: unknown[];
  #running?: Promise<void>;
  #waiting?: Promise<unknown>;

  /** `basis` gives the parts of the document that the result depends on. They are compared by identity. */
  constructor(
    private readonly basis: () => unknown[],
    onChange: () => void,
  ) {
    super(onChange);
  }

  get current(): Value | undefined {
    return !this.isPending && this.#isBasis(this.#madeFrom) ? this.last : undefined;
  }

  /** Why the document as it is now has no result. */
  get failure(): Error | undefined {
    return !this.isPending && this.isAsked ? this.error : undefined;
  }

  get isPending(): boolean {
    return this.isRunning || this.#waiting !== undefined;
  }

  /** Whether `make` was last called for the document as it is now. */
  get isAsked(): boolean {
    return this.#isBasis(this.#askedFor);
  }

  /**
   * The run before is given `patienceMs` to end. If every move of a pointer cancelled it, a result slower than the
   * pointer would never be seen.
   */
  async make(work: (call: Required<CallOptions>) => Promise<Value>, patienceMs = 0): Promise<void> {
    const basis = this.basis();
    this.#askedFor = basis;
    if (patienceMs > 0 && this.isRunning) {
      const waiting = Promise.race([this.#running, new Promise((resolve) => setTimeout(resolve, patienceMs))]);
      this.#waiting = waiting;
      await waiting;
      if (this.#waiting !== waiting) return;
    }
    this.#waiting = this.#madeFrom = undefined;
    this.#running = this.run(work, (value) => {
      [this.last, this.#madeFrom] = [value, basis];
    });
    await this.#running;
  }

  /** Waits for the result of the latest document. Gives nothing if that failed or was cancelled. */
  async settled(): Promise<Value | undefined> {
    while (this.isPending) await (this.#waiting ?? this.#running);
    return this.current;
  }

  override cancel(): void {
    this.#waiting = undefined;
    super.cancel();
  }

  clear(): void {
    this.last = this.#madeFrom = this.#askedFor = undefined;
    this.cancel();
  }

  #isBasis(parts?: unknown[]): boolean {
    return parts !== undefined && this.basis().every((part, index) => part === parts[index]);
  }
}
