import type { FindOptions, FoundSurveys } from "./survey-types.ts";
import type { TILE_SOURCES } from "./tiles.ts";
import type { CallOptions, TerrainInput, TerrainOptions, TerrainPreview, TileSource } from "./types.ts";

export interface LoadOptions extends TerrainOptions, CallOptions {
  /** A GeoTIFF of cost factors, in any coordinate system, with any sidecars. Null drops a site file's own. */
  friction?: TerrainInput | TerrainInput[] | null;
  /** Called now and then while a large survey is decoded, with what has arrived. */
  onPreview?: (preview: TerrainPreview) => void;
}

export interface SurveyOptions
  extends FindOptions,
    Omit<LoadOptions, "crs" | "bounds" | "encoding" | "zoom" | "sources"> {
  /** What `findSurveys` gave for these bounds, so as not to search again. Its `choices` are tried in order. */
  found?: FoundSurveys;
  /** What to load if no survey can be. It is "aws" by default, or with a `catalogue`, false. */
  tiles?: TileOptions["source"] | false;
}

export interface TileOptions extends CallOptions, Pick<LoadOptions, "zoom" | "cell_m" | "offset_m" | "friction"> {
  source?: keyof typeof TILE_SOURCES | TileSource;
}
