import { type Remote, wrap } from "comlink";
import { CairnError, unwrap } from "./errors.ts";
import { assetUrl, readAsset, startThread, type Thread } from "./platform.ts";
import type { CallOptions } from "./types.ts";
import type { RouteModule } from "./worker/module.ts";
import type { PlainCall, Service, Step, Ticket } from "./worker/service.ts";

/** Fetches on first use, shares the result with every planner on the page, and forgets a failure. */
function once<T>(fetch: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => {
    result ??= fetch().catch((error) => {
      result = undefined;
      throw error;
    });
    return result;
  };
}

const compiledModule = once(async () => WebAssembly.compile(await (await readAsset("route.wasm")).arrayBuffer()));
// Gzipped, but not named so: some servers would unpack a .gz on the way and others not.
const projDatabase = once(() => readAsset("proj-db.bin"));

/** A worker running the core. Once it has died, or been closed, every call fails. */
export class Core {
  #thread?: Thread;
  #end?: unknown;
  readonly #waiting = new Set<(reason: unknown) => void>();
  readonly #service: Promise<Remote<Service>>;

  constructor(role: "site" | "decoder") {
    this.#service = this.#start(role);
    this.#service.catch((error) => this.#fail(error));
  }

  get isAlive(): boolean {
    return this.#end === undefined;
  }

  /** One round trip. Anything that the worker throws is a crash: the core returns its failures. */
  async ask<Reply>(request: (service: Remote<Service>) => Reply): Promise<Awaited<Reply>> {
    if (!this.isAlive) throw this.#end;
    let giveUp = (_reason: unknown) => {};
    try {
      return await new Promise<Reply>((resolve, reject) => {
        giveUp = reject;
        this.#waiting.add(giveUp);
        this.#thread?.setBusy(true);
        this.#service
          .then(request)
          .then(resolve, (error) => (error?.name === "DataCloneError" ? reject(error) : this.#fail(error)));
      });
    } finally {
      this.#waiting.delete(giveUp);
      this.#thread?.setBusy(this.#waiting.size > 0);
    }
  }

  call<Name extends PlainCall>(
    name: Name,
    ...args: Parameters<RouteModule[Name]>
  ): Promise<ReturnType<RouteModule[Name]>> {
    return this.ask((service) => service.call(name, ...args)) as Promise<ReturnType<RouteModule[Name]>>;
  }

  /** Starts a job and steps it to its end. */
  async run<T>(
    start: (service: Remote<Service>) => Promise<Ticket<T>>,
    { signal, onProgress }: CallOptions,
  ): Promise<T> {
    signal?.throwIfAborted();
    const ticket = await this.ask(start);
    try {
      for (;;) {
        const step = (await this.ask((service) => service.step(ticket))) as Step<T>;
        signal?.throwIfAborted();
        if (!("progress" in step)) return unwrap(step);
        onProgress?.(step.progress);
      }
    } catch (error) {
      await this.release(ticket);
      throw error;
    }
  }

  async release(ticket: number): Promise<void> {
    if (this.isAlive) await this.ask((service) => service.release(ticket));
  }

  close(reason: unknown = new DOMException("The planner was closed.", "AbortError")): void {
    this.#end ??= reason;
    this.#thread?.terminate();
    for (const giveUp of this.#waiting) giveUp(this.#end);
  }

  async #start(role: "site" | "decoder"): Promise<Remote<Service>> {
    const [compiled, database] = await Promise.all([compiledModule(), role === "site" ? projDatabase() : undefined]);
    this.#thread = await startThread(assetUrl("route-worker.js"), (reason) => this.#fail(reason));
    if (!this.isAlive) this.#thread.terminate();
    const service = wrap<Service>(this.#thread.endpoint);
    await service.start(compiled, database);
    this.#thread.setBusy(this.#waiting.size > 0);
    return service;
  }

  #fail(cause: unknown): void {
    const message = `Cairn's worker stopped (${cause instanceof Error ? cause.message : cause}). Try again: it will restart.`;
    this.close(cause instanceof CairnError ? cause : new CairnError({ code: "worker_failed", message }));
  }
}
