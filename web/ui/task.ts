import type { CallOptions, Progress } from "../api/index.ts";

/** Work of which only the latest run matters, with its progress and its failure for the page to show. */
export class Task {
  progress?: Progress;
  error?: Error;
  #controller?: AbortController;

  constructor(private readonly onChange: () => void) {}

  get isRunning(): boolean {
    return this.#controller !== undefined;
  }

  /** Cancels the run before it. `onSuccess` is called only if this run is still wanted when it ends. */
  async run<T>(work: (call: Required<CallOptions>) => Promise<T>, onSuccess?: (result: T) => void): Promise<void> {
    this.#controller?.abort();
    const controller = new AbortController();
    const { signal } = controller;
    this.#controller = controller;
    this.onChange();
    const onProgress = (progress: Progress) => {
      if (signal.aborted) return;
      this.progress = progress;
      this.onChange();
    };
    try {
      const result = await work({ signal, onProgress });
      if (signal.aborted) return;
      this.#end();
      onSuccess?.(result);
    } catch (error) {
      if (!signal.aborted) this.#end((error as Error).name === "AbortError" ? undefined : (error as Error));
    }
  }

  /** Also clears the last failure. */
  cancel(): void {
    this.#controller?.abort();
    this.#end();
  }

  /** Forgets the last failure. */
  dismiss(): void {
    this.error = undefined;
  }

  #end(error?: Error): void {
    this.#controller = undefined;
    this.progress = undefined;
    this.error = error;
    this.onChange();
  }
}
