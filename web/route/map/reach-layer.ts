import { circleMarker, type LayerGroup, polyline } from "leaflet";
import type { Reach } from "../../api/index.ts";
import { formatLevel } from "../words.ts";
import { mapLabel } from "./label.ts";
import type { Projection } from "./projection.ts";
import { placesOf, ValueLayer } from "./value-layer.ts";

/** Rough ground breaks a contour into many lines, and only its longest are labelled. */
const MOST_LABELS_A_LEVEL = 2;
const MOST_LABELLED_LEVELS = 12;

/** The contours of how far the rover can get. */
export class ReachLayer extends ValueLayer<Reach> {
  protected draw({ contours, by, from }: Reach, group: LayerGroup, projection: Projection): void {
    const labelEvery = Math.ceil(contours.length / MOST_LABELLED_LEVELS);
    for (const [index, { level, lines }] of contours.entries()) {
      const placed = lines.map((line) => placesOf(line, projection)).sort((a, b) => b.length - a.length);
      for (const className of ["contour", "contour-casing"])
        polyline(placed, { className, interactive: false }).addTo(group).bringToBack();
      if ((index + 1) % labelEvery !== 0) continue;
      for (const line of placed.slice(0, MOST_LABELS_A_LEVEL)) {
        const middle = line[line.length >> 1];
        if (middle && 3 * line.length >= (placed[0]?.length ?? 0))
          mapLabel(middle, formatLevel(level, by), "contour-label").addTo(group);
      }
    }
    for (const place of placesOf([from], projection))
      circleMarker(place, { className: "reach-origin", radius: 5, interactive: false }).addTo(group);
  }
}
