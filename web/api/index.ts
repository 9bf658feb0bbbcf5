export { CairnError, ERROR_CODES, type ErrorCode, type Failure, type Remark } from "./errors.ts";
export type * from "./field-types.ts";
export { Maze } from "./maze.ts";
export * from "./maze-types.ts";
export { type ExportScenesCall, type ExportScenesOptions, Obstacles, type SceneFiles } from "./obstacles.ts";
export type * from "./obstacles-types.ts";
export {
  type LoadOptions,
  Planner,
  type PlannerOptions,
  type ReadOptions,
  type SurveyOptions,
  type TileOptions,
} from "./planner.ts";
export { Scenarios } from "./scenarios.ts";
export * from "./scenarios-types.ts";
export type * from "./simulation-types.ts";
export type * from "./stress-types.ts";
export type * from "./survey-types.ts";
export { TILE_SOURCES } from "./tiles.ts";
export * from "./types.ts";
