import { Core } from "./core.ts";
import { type Answer, unwrap } from "./errors.ts";
import type * as Data from "./obstacles-types.ts";
import type { CallOptions, WorkerHooks } from "./types.ts";
import type { Job } from "./worker/engine.ts";

export interface ExportScenesOptions extends Data.SceneOptions {
  /** How many scenes, from `index` on: 1 by default. */
  count?: number;
}

/** cpp/bindings/grids/obstacles.cpp */
interface ObstaclesModule {
  obstacleTerrain(terrain: Data.HeightGrid | undefined): Answer<Data.SceneTerrain>;
  obstacleScene(options: Data.SceneOptions): Job<Data.ObstacleScene>;
  obstacleArchive(options: ExportScenesOptions): Job<Uint8Array<ArrayBuffer>>;
  obstacleRoute(grid: Pick<Data.GridProblem, "cells" | "height_m" | "mask">, options: object): Job<Data.GridRoute>;
  obstacleShape(shape: Data.Superellipse, size: number): Answer<Uint8Array>;
  obstacleConfig(text: string): Answer<Data.ObstacleSettings>;
}

/** Makes obstacle scenes and finds exact routes on grids, in a worker that starts when first needed. */
export class Obstacles {
  #core?: Core<ObstaclesModule>;
  /** Kept to fill another worker. */
  #terrain?: Data.HeightGrid;

  constructor(private readonly hooks: WorkerHooks = {}) {}

  /** What scenes are cropped from. Until it is called, or with no argument, that is the built-in terrain. */
  async useTerrain(grid?: Data.HeightGrid): Promise<Data.SceneTerrain> {
    const terrain = grid && { cells: grid.cells, height_m: grid.height_m };
    const facts = unwrap(await this.#liveCore().call("obstacleTerrain", terrain));
    this.#terrain = terrain;
    return facts;
  }

  /** The same terrain and options always give the same scene, which is the one that `cairn scenes` writes. */
  scene(options: Data.SceneOptions = {}, call?: CallOptions): Promise<Data.ObstacleScene> {
    return this.#liveCore().job("obstacleScene", [options], call);
  }

  /** A ZIP archive of scenes in PASSAGE's files. */
  exportScenes(options: ExportScenesOptions = {}, call?: CallOptions): Promise<Uint8Array<ArrayBuffer>> {
    return this.#liveCore().job("obstacleArchive", [options], call);
  }

  /** The cheapest route across any grid. */
  solve({ cells, height_m, mask, ...options }: Data.GridProblem, call?: CallOptions): Promise<Data.GridRoute> {
    return this.#liveCore().job("obstacleRoute", [{ cells, height_m, mask }, options], call);
  }

  /** The mask of one shape on a square grid. */
  async rasterize({ center, a, b, angle_deg, n }: Data.Superellipse, size: number): Promise<Uint8Array> {
    return unwrap(await this.#liveCore().call("obstacleShape", { center, a, b, angle_deg, n }, size));
  }

  /** Reads PASSAGE's YAML, and fills in the keys that it leaves out. */
  async readConfig(text: string): Promise<Data.ObstacleSettings> {
    return unwrap(await this.#liveCore().call("obstacleConfig", text));
  }

  /** Stops the worker. The next call starts another, on the same terrain. */
  close(): void {
    this.#core?.close();
  }

  #liveCore(): Core<ObstaclesModule> {
    if (!this.#core?.isAlive) {
      const terrain = this.#terrain;
      this.#core = new Core<ObstaclesModule>("grids", this.hooks, async (engine) => {
        if (terrain) await engine.call("obstacleTerrain", terrain);
      });
    }
    return this.#core;
  }
}
