import { type LatLngTuple, type Map as LeafletMap, layerGroup, polygon, rectangle } from "leaflet";
import type { FoundSurveys } from "../../api/index.ts";
import type { Bounds } from "./route-map.ts";

export interface Searched {
  found?: FoundSurveys;
  box?: Bounds;
}

/** The outlines of the surveys that a search found, and the box that was drawn. */
export class SurveyLayer {
  readonly #group = layerGroup();
  #shown: Searched = {};

  constructor(map: LeafletMap) {
    this.#group.addTo(map);
  }

  show({ found, box }: Searched = {}): void {
    if (found === this.#shown.found && box === this.#shown.box) return;
    this.#shown = { found, box };
    this.#group.clearLayers();
    for (const { kind, outline } of found?.surveys ?? []) {
      const places = outline.map((rings) => rings.map((ring) => ring.map(([lon, lat]): LatLngTuple => [lat, lon])));
      // Neighbouring tiles overlap a little, which would show as holes in a single shape.
      for (const rings of places)
        polygon(rings, { className: `survey ${kind}`, interactive: false }).addTo(this.#group);
    }
    if (!box) return;
    const [south, west, north, east] = box;
    const corners: LatLngTuple[] = [
      [south, west],
      [north, east],
    ];
    rectangle(corners, { className: "box", interactive: false }).addTo(this.#group);
  }
}
