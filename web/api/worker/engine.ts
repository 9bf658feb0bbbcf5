// The JavaScript side of cpp/bindings/boundary.hpp, for any of the modules.
import { expose, transfer } from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import type { Answer } from "../errors.ts";
import type { Progress } from "../types.ts";

/** Short enough that a cancel feels immediate, long enough that the messages in between cost little. */
const STEP_MS = 30;

export interface Handle {
  delete(): void;
}

export interface Job<T> extends Handle {
  step(budgetMs: number): boolean;
  progress(): Progress;
  finish(): Answer<T>;
}

export type CreateModule<Module> = (hooks: {
  instantiateWasm(imports: WebAssembly.Imports, ready: (instance: WebAssembly.Instance) => void): void;
  preRun: ((module: Module) => void)[];
  printErr(text: string): void;
}) => Promise<Module>;

/** Names a job or a load that lives in the worker, and carries the type of its result. */
export type Ticket<T> = number & { result?: T };

export type Step<T> = { progress: Progress } | Answer<T>;

/** One instance of a module. Its handles stay here, and its caller drives each job a step at a time. */
export class Engine<Module = unknown> {
  protected module!: Module;
  #tickets = 0;
  readonly #jobs = new Map<number, { job: Job<unknown>; stepMs: number }>();

  constructor(
    private readonly create: CreateModule<Module>,
    private readonly beforeRun: (module: Module) => void = () => {},
  ) {}

  async start(compiled: WebAssembly.Module): Promise<void> {
    this.module = await new Promise((resolve, reject) => {
      this.create({
        instantiateWasm: (imports, ready) => void WebAssembly.instantiate(compiled, imports).then(ready, reject),
        preRun: [this.beforeRun],
        // LASzip prints what it also returns as an error.
        printErr: () => {},
      }).then(resolve, reject);
    });
  }

  /** Calls a function of the module that answers at once with plain data. */
  call(name: string, ...args: unknown[]): unknown {
    return (this.module[name as keyof Module] as (...args: unknown[]) => unknown)(...args);
  }

  /** Calls one that returns a job. */
  begin(name: string, ...args: unknown[]): number {
    return this.register(this.call(name, ...args) as Job<unknown>);
  }

  step(ticket: number): Step<unknown> {
    const { job, stepMs } = required(this.#jobs.get(ticket));
    if (!job.step(stepMs)) return { progress: job.progress() };
    const answer = job.finish();
    this.release(ticket);
    return "value" in answer && answer.value instanceof Uint8Array ? transfer(answer, [answer.value.buffer]) : answer;
  }

  /** Cancels a job. */
  release(ticket: number): void {
    this.#jobs.get(ticket)?.job.delete();
    this.#jobs.delete(ticket);
  }

  protected newTicket(): number {
    return ++this.#tickets;
  }

  protected register<T>(job: Job<T>, stepMs = STEP_MS): Ticket<T> {
    const ticket = this.newTicket();
    this.#jobs.set(ticket, { job, stepMs });
    return ticket;
  }
}

export function required<T>(handle: T | undefined): T {
  if (handle === undefined) throw new Error("The worker was asked about something that it does not hold.");
  return handle;
}

/** A worker that the browser ends fires no event, but it does let go of its locks. Only secure pages have them. */
function holdLifeLock(): void {
  const lifeLock = `cairn worker ${Math.random()}`;
  const holdForEver = () => new Promise(() => postMessage({ lifeLock }));
  navigator.locks?.request(lifeLock, holdForEver).catch(() => {});
}

/** Answers the thread that started this one. */
export function serve(engine: object): void {
  if ("WorkerGlobalScope" in globalThis) {
    expose(engine);
    holdLifeLock();
  } else {
    // Node holds messages until there is a listener.
    import("node:worker_threads").then(({ parentPort }) => parentPort && expose(engine, nodeEndpoint(parentPort)));
  }
}
