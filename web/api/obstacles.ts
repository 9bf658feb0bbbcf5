import { Core } from "./core.ts";
import { type Answer, unwrap } from "./errors.ts";
import type * as Data from "./obstacles-types.ts";
import { plain, typed } from "./plain.ts";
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
    const terrain = grid && plain({ cells: grid.cells, height_m: grid.height_m }, { nonFinite: true });
    const facts = unwrap(await this.#liveCore().call("obstacleTerrain", terrain));
    this.#terrain = terrain;
    return facts;
  }

  /** The same terrain and options always give the same scene, which is the one that `cairn scenes` writes. */
  async scene(options: Data.SceneOptions = {}, call?: CallOptions): Promise<Data.ObstacleScene> {
    return this.#liveCore().job("obstacleScene", [plain({ options }).options], call);
  }

  /** A ZIP archive of scenes in PASSAGE's files. */
  async exportScenes(options: ExportScenesOptions = {}, call?: CallOptions): Promise<Uint8Array<ArrayBuffer>> {
    return this.#liveCore().job("obstacleArchive", [plain({ options }).options], call);
  }

  /** The cheapest route across any grid. */
  async solve({ cells, height_m, mask, ...options }: Data.GridProblem, call?: CallOptions): Promise<Data.GridRoute> {
    const grid = plain({ cells, height_m, mask }, { nonFinite: true });
    return this.#liveCore().job("obstacleRoute", [grid, plain({ options }).options], call);
  }

  /** The mask of one shape on a square grid. */
  async rasterize({ center, a, b, angle_deg, n }: Data.Superellipse, size: number): Promise<Uint8Array> {
    const { options } = plain({ options: { center, a, b, angle_deg, n } });
    return unwrap(await this.#liveCore().call("obstacleShape", options, size));
  }

  /** Reads PASSAGE's YAML, and fills in the keys that it leaves out. */
  async readConfig(text: string): Promise<Data.ObstacleSettings> {
    // Programs that read the file without an encoding give its bytes.
    const source = (text as unknown) instanceof Uint8Array ? text : typed("string", "text", text);
    return unwrap(await this.#liveCore().call("obstacleConfig", source));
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
