// See docs/finding-lidar.md.
import type { CallOptions, SiteSource } from "./types.ts";

export type SurveyKind = "point_cloud" | "terrain_model";

/** A survey as its catalogue describes it. */
export interface ListedSurvey {
  name: string;
  kind: SurveyKind;
  /** When it was flown, where that is known. */
  year: number | null;
  /** A point cloud's mean over its whole outline. */
  points_per_m2: number | null;
  cell_m: number | null;
  /** Of the box, from 0 to 1, by the outline. */
  covered_share: number;
  /** Of those of its files that touch the box. */
  addresses: string[];
  credit: string;
  /** The polygons that touch the box, as the coordinates of a GeoJSON `MultiPolygon`: longitude first. */
  outline: [lon: number, lat: number][][][];
}

/** Surveys to load together. Each fills in what those before it lack. */
export interface SurveyChoice {
  kind: SurveyKind;
  /** Indices into `FoundSurveys.surveys`. */
  surveys: number[];
  covered_share: number;
  /** One for each file. */
  sources: SiteSource[];
}

export interface FoundSurveys {
  /** Of the box, from west to east and from south to north. */
  size_m: [number, number];
  /** The best first. */
  surveys: ListedSurvey[];
  /** In the order in which to try them. */
  choices: SurveyChoice[];
  /** What could not be read, and so may be missing from the list. */
  warnings: string[];
}

export interface FindOptions extends CallOptions {
  /** The addresses, or in Node the paths, of catalogues to search in place of USGS's services. */
  catalogue?: string | URL | (string | URL)[];
}
