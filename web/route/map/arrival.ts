import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import type { TerrainPreview } from "../../api/index.ts";
import { groundPainter, paintOn } from "./palette.ts";

function canvasOf({ width_px, height_px, pixels }: TerrainPreview): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement("canvas"), { width: width_px, height: height_px });
  paintOn(canvas, pixels, groundPainter(true));
  return canvas;
}

/** A survey as it is decoded. It lies over the map, which keeps the old site in case the load fails. */
export function arrival(preview?: TerrainPreview): TemplateResult | typeof nothing {
  if (!preview) return nothing;
  return html`<div class="arrival" role="img" aria-label="The terrain read so far">${guard([preview], () => canvasOf(preview))}</div>`;
}
