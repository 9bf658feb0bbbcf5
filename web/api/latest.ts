/** Gives each request a signal that the next request aborts. */
export class Latest {
  #controller = new AbortController();

  next(signal?: AbortSignal): AbortSignal {
    this.cancel("A newer request replaced this one.");
    this.#controller = new AbortController();
    return signal ? AbortSignal.any([signal, this.#controller.signal]) : this.#controller.signal;
  }

  cancel(reason: string): void {
    this.#controller.abort(new DOMException(reason, "AbortError"));
  }
}
