// What cpp/bindings/grids/scenarios.cpp exports, besides the two jobs that read files.
import type { Answer } from "./errors.ts";
import type { Configuration, ScenarioMap } from "./scenarios-types.ts";
import type { Job } from "./worker/engine.ts";

export type FileEntries = [path: string, bytes: Uint8Array<ArrayBuffer>][];

export interface ScenariosModule {
  forgetScenariosBefore(id: number): void;
  scenarioConfigurations(id: number, first: number, count: number): Answer<Configuration[]>;
  scenarioMap(id: number, mapId: number): Answer<ScenarioMap>;
  scenarioMesh(id: number, mapId: number): Answer<Float32Array>;
  zipScenarios(id: number): Job<Uint8Array<ArrayBuffer>>;
  unzipScenarioSources(archive: Uint8Array): Job<FileEntries>;
  scenarioGroundMap(name: string, greys: Uint8Array, cols: number, cellXM: number, cellYM: number): Answer<FileEntries>;
}
