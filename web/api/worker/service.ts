import { transfer } from "comlink";
import createModule from "#route-module";
import type { Answer } from "../errors.ts";
import type { FileData, Files } from "../files.ts";
import type { Progress, Route, SiteInfo, TerrainOptions, View, Waypoint } from "../types.ts";
import type { Job, Loading, Part, RouteModule, Workspace } from "./module.ts";
import { sourceOf } from "./sources.ts";

/** Short enough that a cancel feels immediate, long enough that the messages in between cost little. */
const STEP_MS = 30;

/** Names a job or a load that lives in the worker, and carries the type of its result. */
export type Ticket<T> = number & { result?: T };

export type Step<T> = { progress: Progress } | Answer<T>;

/** One instance of the core. Its handles stay here, and its caller drives each job a step at a time. */
export class Service {
  #core!: RouteModule;
  #workspace?: Workspace;
  #tickets = 0;
  readonly #jobs = new Map<number, Job<unknown>>();
  readonly #loadings = new Map<number, Loading>();
  /** By load. They wait to be adopted, since the caller may have been cancelled during the last step. */
  readonly #built = new Map<number, Workspace>();

  /** Only the worker that georeferences needs PROJ's database. */
  async start(compiled: WebAssembly.Module, gzippedDatabase?: Blob): Promise<void> {
    this.#core = await new Promise((resolve, reject) => {
      createModule({
        instantiateWasm: (imports, ready) => void WebAssembly.instantiate(compiled, imports).then(ready, reject),
        preRun: [(module) => Object.assign(module.ENV, { PROJ_DATA: "/" })],
        // LASzip prints what it also returns as an error.
        printErr: () => {},
      }).then(resolve, reject);
    });
    if (!gzippedDatabase) return;
    const database = await new Response(
      gzippedDatabase.stream().pipeThrough(new DecompressionStream("gzip")),
    ).arrayBuffer();
    this.#core.FS.writeFile("/proj.db", new Uint8Array(database), { canOwn: true });
  }

  /** Calls a function of the core that answers at once with plain data. */
  call(name: PlainCall, ...args: unknown[]): unknown {
    return (this.#core[name] as (...args: unknown[]) => unknown)(...args);
  }

  async open(files: Files, options: TerrainOptions): Promise<Answer<{ loading: number; parts: Part[] }>> {
    const sources = await Promise.all(Object.entries(files).map(async ([path, data]) => [path, await sourceOf(data)]));
    const opened = this.#core.openTerrain(Object.fromEntries(sources), options);
    if ("error" in opened) return opened;
    this.#loadings.set(++this.#tickets, opened.value);
    return { value: { loading: this.#tickets, parts: opened.value.parts() } };
  }

  async decode({ path, task }: Part, file: FileData): Promise<Ticket<Uint8Array>> {
    return this.#register(this.#core.decodePart(path, await sourceOf(file), task));
  }

  merge(loading: number, part: number, bins: Uint8Array): Answer<undefined> {
    return required(this.#loadings.get(loading)).merge(part, bins);
  }

  build(loading: number): Ticket<SiteInfo> {
    const job = required(this.#loadings.get(loading)).finish();
    return this.#register({
      step: (budgetMs) => job.step(budgetMs),
      progress: () => job.progress(),
      delete: () => job.delete(),
      finish: () => {
        const built = job.finish();
        if ("error" in built) return built;
        this.#built.set(loading, built.value);
        return { value: built.value.info() };
      },
    });
  }

  /** Makes a load's site the one to plan on. */
  adopt(loading: number): void {
    this.#workspace?.delete();
    this.#workspace = required(this.#built.get(loading));
    this.#built.delete(loading);
  }

  plan(waypoints: Waypoint[], rover: string): Ticket<Route> {
    return this.#register(required(this.#workspace).plan(waypoints, rover));
  }

  draw(view: View, rover: string): Ticket<Uint8Array> {
    return this.#register(required(this.#workspace).draw(view, rover));
  }

  step(ticket: number): Step<unknown> {
    const job = required(this.#jobs.get(ticket));
    if (!job.step(STEP_MS)) return { progress: job.progress() };
    const answer = job.finish();
    this.release(ticket);
    return "value" in answer && answer.value instanceof Uint8Array ? transfer(answer, [answer.value.buffer]) : answer;
  }

  /** Cancels a job, or frees a load. */
  release(ticket: number): void {
    for (const handles of [this.#jobs, this.#loadings, this.#built]) {
      handles.get(ticket)?.delete();
      handles.delete(ticket);
    }
  }

  #register<T>(job: Job<T>): Ticket<T> {
    this.#jobs.set(++this.#tickets, job);
    return this.#tickets;
  }
}

export type PlainCall =
  "parseWaypoints" | "parseRover" | "exportRoute" | "findCrs" | "listTiles" | "example" | "heapBytes";

function required<T>(handle: T | undefined): T {
  if (handle === undefined) throw new Error("The worker was asked about something that it does not hold.");
  return handle;
}
