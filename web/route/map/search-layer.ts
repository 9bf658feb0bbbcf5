import { type LayerGroup, latLng, polygon } from "leaflet";
import type { Route } from "../../api/index.ts";
import { formatCover } from "../words.ts";
import { mapLabel } from "./label.ts";
import type { Projection } from "./projection.ts";
import { placesOf, ValueLayer } from "./value-layer.ts";

/** What each of a route's searches covers, and the ground that it does not. */
export class SearchLayer extends ValueLayer<Route> {
  protected draw({ stops }: Route, group: LayerGroup, projection: Projection): void {
    for (const { center, radius_m, covered_share, uncovered } of stops.flatMap(({ search }) => search ?? [])) {
      const rings = uncovered.map((ring) => placesOf(ring, projection));
      if (rings.length > 0)
        polygon(rings, { className: "uncovered", interactive: false, fillRule: "evenodd", smoothFactor: 0 }).addTo(
          group,
        );
      for (const place of placesOf([center], projection)) {
        const top = latLng(place.toBounds(2 * radius_m).getNorth(), place.lng);
        mapLabel(top, formatCover(covered_share), "cover-label").addTo(group);
      }
    }
  }
}
