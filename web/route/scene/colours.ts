import type { Rgb } from "../map/palette.ts";

export type Colouring = "height" | "class" | "drivability" | "none";

/** The ASPRS classes that surveys commonly use. */
export const LAS_CLASSES: { name: string; codes: number[]; colour: Rgb }[] = [
  { name: "Ground", codes: [2, 8, 11], colour: [168, 124, 76] },
  { name: "Low vegetation", codes: [3], colour: [132, 190, 70] },
  { name: "Higher vegetation", codes: [4, 5], colour: [22, 118, 62] },
  { name: "Building", codes: [6], colour: [214, 72, 54] },
  { name: "Water", codes: [9], colour: [40, 122, 214] },
  { name: "Other", codes: [], colour: [124, 128, 138] },
];

/** From low to high, and ever lighter, so that it reads without colour vision. */
export const HEIGHT_RAMP: Rgb[] = [
  [52, 44, 118],
  [36, 112, 150],
  [52, 168, 128],
  [190, 204, 78],
  [252, 236, 168],
];
