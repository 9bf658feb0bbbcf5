import { Core } from "./core.ts";
import { type Answer, CairnError, unwrap } from "./errors.ts";
import { bytesOf } from "./files.ts";
import type * as Data from "./obstacles-types.ts";
import { plain, typed } from "./plain.ts";
import type { Bytes, CallOptions, WorkerHooks } from "./types.ts";
import type { Job } from "./worker/engine.ts";

export interface ExportScenesOptions extends Data.SceneOptions {
  /** How many scenes, from `index` on: 1 by default. */
  count?: number;
}

export interface ExportScenesCall extends CallOptions {
  /** Hears of what could spoil an experiment, such as flat scenes. */
  onWarning?: (warning: string) => void;
}

/** A ZIP archive, or each file's content by its path. */
export type SceneFiles = Bytes | Record<string, Bytes | string>;

type FileBytes = Uint8Array | Record<string, Uint8Array>;

async function fileBytes(name: string, files: SceneFiles): Promise<FileBytes> {
  if (files instanceof Uint8Array || files instanceof Blob) return bytesOf(files);
  if (typeof files !== "object" || files === null || Symbol.iterator in files) {
    throw new CairnError({ code: "bad_usage", message: `${name} must be a ZIP archive, or files by their paths.` });
  }
  plain({ [name]: Object.keys(files) });
  const read = async ([path, data]: [string, Bytes | string]) => [path.replaceAll("\\", "/"), await bytesOf(data)];
  return Object.fromEntries(await Promise.all(Object.entries(files).map(read)));
}

/** cpp/bindings/grids/obstacles.cpp and obstacle_score.cpp */
interface ObstaclesModule {
  obstacleTerrain(terrain: Data.HeightGrid | undefined): Answer<Data.SceneTerrain>;
  obstacleScene(options: Data.SceneOptions): Job<Data.ObstacleScene>;
  obstacleArchive(options: ExportScenesOptions): Job<{ data: Uint8Array<ArrayBuffer>; warnings: string[] }>;
  obstacleScore(scenes: FileBytes, routes: FileBytes, options: Data.ScoreOptions): Job<Data.PlannerScore>;
  obstacleRouteFile(file: Uint8Array): Answer<Data.RowCol[]>;
  obstacleRouteScore(given: { route: Data.RowCol[] }, options: Data.SceneOptions): Job<Data.RouteScore[]>;
  obstacleRoute(grid: Data.HeightGrid & Pick<Data.GridProblem, "mask">, options: object): Job<Data.SolvedRoute>;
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
    const terrain =
      grid && plain({ cells: grid.cells, height_m: grid.height_m, cell_m: grid.cell_m }, { nonFinite: true });
    const facts = unwrap(await this.#liveCore().call("obstacleTerrain", terrain));
    this.#terrain = terrain;
    return facts;
  }

  /** The same terrain and options always give the same scene, which is the one that `cairn scenes` writes. */
  async scene(options: Data.SceneOptions = {}, call?: CallOptions): Promise<Data.ObstacleScene> {
    return this.#liveCore().job("obstacleScene", [plain({ options }).options], call);
  }

  /** A ZIP archive of scenes in PASSAGE's files. */
  async exportScenes(options: ExportScenesOptions = {}, call?: ExportScenesCall): Promise<Uint8Array<ArrayBuffer>> {
    const { data, warnings } = await this.#liveCore().job("obstacleArchive", [plain({ options }).options], call);
    for (const warning of warnings) call?.onWarning?.(warning);
    return data;
  }

  /** Scores a planner's routes, which are filed as the scenes' own are under `paths/`. */
  async score(
    scenes: SceneFiles,
    routes: SceneFiles,
    options: Data.ScoreOptions = {},
    call?: CallOptions,
  ): Promise<Data.PlannerScore> {
    const files = await Promise.all([fileBytes("scenes", scenes), fileBytes("routes", routes)]);
    return this.#liveCore().job("obstacleScore", [...files, plain({ options }).options], call);
  }

  /** Reads a route's CSV. */
  async readRoute(file: Bytes | string): Promise<Data.RowCol[]> {
    return unwrap(await this.#liveCore().call("obstacleRouteFile", await bytesOf(file)));
  }

  /** Scores one route against each exact route of the scene that `options` make. */
  async scoreRoute(
    route: Data.RowCol[],
    options: Data.SceneOptions = {},
    call?: CallOptions,
  ): Promise<Data.RouteScore[]> {
    return this.#liveCore().job("obstacleRouteScore", [plain({ route }), plain({ options }).options], call);
  }

  /** The cheapest route across any grid. */
  async solve(
    { cells, height_m, cell_m, mask, ...options }: Data.GridProblem,
    call?: CallOptions,
  ): Promise<Data.SolvedRoute> {
    const grid = plain({ cells, height_m, cell_m, mask }, { nonFinite: true });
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
