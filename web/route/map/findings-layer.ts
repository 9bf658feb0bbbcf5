import {
  canvas,
  circleMarker,
  imageOverlay,
  type LatLng,
  type Map as LeafletMap,
  latLngBounds,
  layerGroup,
  polyline,
} from "leaflet";
import type { Blockage, Position, Route, View } from "../../api/index.ts";
import { textElement } from "../../ui/parts.ts";
import { stretchOf } from "../positions.ts";
import { withSettingLabels } from "../settings.ts";
import { describeSpot, HAZARDS } from "../words.ts";
import { pictureOf } from "./picture.ts";
import type { Projection } from "./projection.ts";

export interface Findings {
  route?: Route;
  /** The other model's route. */
  rival?: Route;
  blockage?: Blockage & { view: View };
}

const REACHABLE_RGBA = [0, 140, 255, 80];
/** A page slows down with many more shapes. The panel gives the count. */
const MOST_VIOLATIONS = 500;

/** What planning found: a route's worst spots and violations, or how far the rover gets where there is none. */
export class FindingsLayer {
  readonly #group = layerGroup();
  #shown: Findings = {};
  #place: (position: Position) => LatLng[] = () => [];

  constructor(map: LeafletMap) {
    this.#group.addTo(map);
  }

  show(findings: Findings, projection: Projection): void {
    const { route, rival, blockage } = findings;
    if (route === this.#shown.route && rival === this.#shown.rival && blockage === this.#shown.blockage) return;
    this.#shown = findings;
    this.#place = (position) => [projection.toMap(position) ?? []].flat();
    this.#group.clearLayers();
    if (blockage) this.#showBlockage(blockage);
    if (rival)
      polyline(rival.points.flatMap(this.#place), { className: "rival-line", interactive: false }).addTo(this.#group);
    for (const each of [rival, route]) if (each) this.#showViolations(each);
    for (const spot of route?.worst ?? []) this.#dot(spot, "spot", describeSpot(spot));
  }

  /** A click on it shows its note, and does not reach the map, where it would add a waypoint. */
  #dot(position: Position, className: string, note: string): void {
    for (const place of this.#place(position))
      circleMarker(place, { className, radius: 5, bubblingMouseEvents: false })
        .bindTooltip(textElement(note))
        .addTo(this.#group);
  }

  #showViolations(route: Route): void {
    for (const violation of route.violations.slice(0, MOST_VIOLATIONS)) {
      const stretch = stretchOf(route, violation.distance_m, violation.end_distance_m).flatMap(this.#place);
      polyline(stretch, { className: "violation-line", interactive: false }).addTo(this.#group);
      this.#dot(violation, "violation", withSettingLabels(violation.message));
    }
  }

  #showBlockage(blockage: Blockage & { view: View }): void {
    const { south_west, north_east } = blockage.view;
    const bounds = latLngBounds([south_west, north_east].flatMap(this.#place));
    imageOverlay(
      pictureOf(blockage.view, blockage.reachable, () => REACHABLE_RGBA),
      bounds,
      {
        className: "reachable",
        alt: "Where the rover can get to",
      },
    ).addTo(this.#group);
    const renderer = canvas().addTo(this.#group);
    for (const point of blockage.edge) {
      const style = {
        renderer,
        radius: 2.5,
        stroke: false,
        fillColor: HAZARDS[point.kind].colour,
        fillOpacity: 1,
        interactive: false,
      };
      for (const place of this.#place(point)) circleMarker(place, style).addTo(this.#group);
    }
    this.#dot(blockage.closest, "spot", "As near as the rover can get");
  }
}
