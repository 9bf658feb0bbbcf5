import { type Remote, wrap } from "comlink";
import { CairnError, unwrap } from "./errors.ts";
import { type AssetName, assetUrl, readAsset, startThread, type Thread } from "./platform.ts";
import type { CallOptions, WorkerHooks } from "./types.ts";
import type { Engine, Job, Step, Ticket } from "./worker/engine.ts";

export type ModuleName = "route" | "grids" | "maze";

type ArgumentsOf<Call> = Call extends (...args: infer Arguments) => unknown ? Arguments : never;
type ResultOf<Call> = Call extends (...args: never[]) => infer Result ? Result : never;
type JobResultOf<Call> = ResultOf<Call> extends Job<infer Result> ? Result : never;

const assets = new Map<string, Promise<unknown>>();

/** Fetches on first use, shares the result with everything on the page, and forgets a failure. */
export function sharedAsset<T>(name: AssetName, convert: (blob: Blob) => T | Promise<T>): Promise<T> {
  if (!assets.has(name)) {
    const asset = readAsset(name).then(convert);
    asset.catch(() => assets.delete(name));
    assets.set(name, asset);
  }
  return assets.get(name) as Promise<T>;
}

const abandoned = new FinalizationRegistry<Thread>((thread) => thread.terminate());

/**
 * A worker running one of the core's modules, whose functions `Module` lists. Once it has died, or been closed, every
 * call fails. One that nothing refers to any more, not even a call under way, ends its worker when it is collected.
 */
export class Core<Module, Service extends Pick<Engine, keyof Engine> = Engine> {
  #thread?: Thread;
  #end?: unknown;
  readonly #waiting = new Set<(reason: unknown) => void>();
  readonly #service: Promise<Remote<Service>>;

  constructor(
    name: ModuleName,
    private readonly hooks: WorkerHooks,
    prepare?: (service: Remote<Service>) => Promise<void>,
  ) {
    this.#service = this.#start(name, prepare);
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

  /** Calls a function of the module that answers at once. */
  call<Name extends keyof Module & string>(
    name: Name,
    ...args: ArgumentsOf<Module[Name]>
  ): Promise<ResultOf<Module[Name]>> {
    return this.#askEngine((engine) => engine.call(name, ...args)) as Promise<ResultOf<Module[Name]>>;
  }

  /** Calls one that returns a job, and steps that to its end. */
  job<Name extends keyof Module & string>(
    name: Name,
    args: ArgumentsOf<Module[Name]>,
    options: CallOptions = {},
  ): Promise<JobResultOf<Module[Name]>> {
    return this.run((service) => (service as Remote<Engine>).begin(name, ...args), options);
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
        const step = (await this.#askEngine((engine) => engine.step(ticket))) as Step<T>;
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
    if (this.isAlive) await this.#askEngine((engine) => engine.release(ticket));
  }

  close(reason: unknown = new DOMException("The worker was closed.", "AbortError")): void {
    this.#end ??= reason;
    this.#thread?.terminate();
    for (const giveUp of this.#waiting) giveUp(this.#end);
  }

  #askEngine<Reply>(request: (engine: Remote<Engine>) => Reply): Promise<Awaited<Reply>> {
    return this.ask((service) => request(service as Remote<Engine>));
  }

  async #start(name: ModuleName, prepare?: (service: Remote<Service>) => Promise<void>): Promise<Remote<Service>> {
    const compiled = await sharedAsset(`${name}.wasm`, async (blob) => WebAssembly.compile(await blob.arrayBuffer()));
    this.#thread = await startThread(assetUrl(`${name}-worker.js`), Core.#reportTo(new WeakRef(this)));
    abandoned.register(this, this.#thread);
    if (!this.isAlive) this.#thread.terminate();
    const service = wrap<Service>(this.#thread.endpoint);
    await (service as Remote<Engine>).start(compiled);
    await prepare?.(service);
    this.#thread.setBusy(this.#waiting.size > 0);
    return service;
  }

  /** A running worker keeps its listeners alive, so they must not hold the core. */
  static #reportTo<Module, Service extends Pick<Engine, keyof Engine>>(core: WeakRef<Core<Module, Service>>) {
    return (reason: string) => {
      const held = core.deref();
      if (held) held.#fail(reason);
    };
  }

  #fail(cause: unknown): void {
    const message = `Cairn's worker stopped (${cause instanceof Error ? cause.message : cause}). Try again: it will restart.`;
    const error = cause instanceof CairnError ? cause : new CairnError({ code: "worker_failed", message });
    const isNews = this.isAlive && error.code === "worker_failed";
    this.close(error);
    if (isNews) this.hooks.onWorkerFailure?.(error);
  }
}
