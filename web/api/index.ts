export { CairnError, ERROR_CODES, type ErrorCode } from "./errors.ts";
export { type ExportScenesOptions, Obstacles } from "./obstacles.ts";
export type * from "./obstacles-types.ts";
export { type LoadOptions, Planner, type PlannerOptions, type ReadOptions, type TileOptions } from "./planner.ts";
export { Scenarios } from "./scenarios.ts";
export * from "./scenarios-types.ts";
export type * from "./stress-types.ts";
export { TILE_SOURCES } from "./tiles.ts";
export * from "./types.ts";
