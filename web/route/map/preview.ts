import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import type { TerrainPreview } from "../../api/index.ts";
import { groundPainter, paintOn } from "./palette.ts";

/** A veil that shows on a light page and a dark one. */
const YET_TO_COME = [128, 128, 128, 40];

function canvasOf({ width_px, height_px, pixels }: TerrainPreview): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement("canvas"), { width: width_px, height: height_px });
  const paintGround = groundPainter(true);
  paintOn(canvas, pixels, (shade, height, drivability, out, at) => {
    paintGround(shade, height, drivability, out, at);
    if (out[at + 3] === 0) out.set(YET_TO_COME, at);
  });
  return canvas;
}

/** A survey as it is decoded. It lies over the map, which keeps the old site in case the load fails. */
export function surveyPreview(preview?: TerrainPreview): TemplateResult | typeof nothing {
  if (!preview) return nothing;
  return html`<div class="survey-preview" role="img" aria-label="The terrain read so far">${guard([preview], () => canvasOf(preview))}</div>`;
}
