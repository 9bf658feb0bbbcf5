import { circleMarker, imageOverlay, type Map as LeafletMap, latLngBounds, layerGroup } from "leaflet";
import type { Position } from "../../api/index.ts";
import type { StressTest } from "../state/stress.ts";
import { pictureOf } from "./picture.ts";
import type { Projection } from "./projection.ts";

type Result = StressTest["current"];

/** More only pile up on the same few places. */
const MOST_CUTS = 300;

/** From faint cyan to navy, since drivability has the warm colours. The root spreads out the many cool cells. */
export function heatColour(share: number): [red: number, green: number, blue: number, alpha: number] {
  const depth = Math.sqrt(share);
  return [
    Math.max(130 - 300 * depth, 10),
    Math.max(245 - 300 * depth, 8),
    Math.min(480 - 420 * depth, 255),
    Math.min(90 + 380 * depth, 255),
  ];
}

/** Where the routes of a stress test go, and where its missions were cut. */
export class HeatLayer {
  readonly #group = layerGroup();
  #shown: Result;

  constructor(map: LeafletMap) {
    this.#group.addTo(map);
  }

  show(result: Result, projection: Projection): void {
    if (result === this.#shown) return;
    this.#shown = result;
    this.#group.clearLayers();
    if (!result?.heat) return;
    const { heat, view, outcomes } = result;
    const place = (position: Position) => [projection.toMap(position) ?? []].flat();
    const picture = pictureOf(view, heat, (level) => heatColour(level / 255));
    const bounds = latLngBounds([view.south_west, view.north_east].flatMap(place));
    imageOverlay(picture, bounds, { className: "heat", alt: "Where the replanned routes go" })
      .addTo(this.#group)
      .bringToBack();
    for (const cut of outcomes
      .flatMap(({ cuts }) => cuts)
      .slice(0, MOST_CUTS)
      .flatMap(place)) {
      circleMarker(cut, { className: "cut", radius: 4.5, interactive: false }).addTo(this.#group);
    }
  }
}
