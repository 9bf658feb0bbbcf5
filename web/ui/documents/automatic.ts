import type { CallOptions } from "../../api/index.ts";
import { Result } from "./result.ts";

type Job<Value> = (call: Required<CallOptions>) => Promise<Value>;

/** A result that nobody asks for: it is made whenever its inputs call for it, and costs nothing otherwise. */
export class Automatic<Value> extends Result<Value> {
  /** `job` gives the work for the inputs as they are now, or nothing if there is none to do. */
  constructor(
    basis: () => unknown[],
    private readonly job: () => Job<Value> | undefined,
    onChange: () => void,
  ) {
    super(basis, onChange);
  }

  /** It was asked for and then cancelled, so only `clear` starts it again. */
  get isCancelled(): boolean {
    return this.isAsked && !this.isPending && !this.current && !this.failure;
  }

  /** It may be called at any time. */
  follow(): void {
    if (this.isAsked) return;
    const job = this.job();
    if (job) void this.make(job);
    else if (this.isPending || this.last !== undefined || this.error) this.clear();
  }
}
