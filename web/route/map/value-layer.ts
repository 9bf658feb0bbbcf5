import { type LatLng, type LayerGroup, type Map as LeafletMap, layerGroup } from "leaflet";
import type { Position } from "../../api/index.ts";
import type { Projection } from "./projection.ts";

/** Leaves out those whose place is not known. */
export const placesOf = (positions: Position[], projection: Projection): LatLng[] =>
  positions.flatMap((position) => projection.toMap(position) ?? []);

/** A layer of one value, which is drawn again only when that changes. */
export abstract class ValueLayer<Value> {
  readonly #group = layerGroup();
  #shown?: { value?: Value; projection: Projection };

  constructor(map: LeafletMap) {
    this.#group.addTo(map);
  }

  show(value: Value | undefined, projection: Projection): void {
    if (value === this.#shown?.value && projection === this.#shown?.projection) return;
    this.#shown = { value, projection };
    this.#group.clearLayers();
    if (value) this.draw(value, this.#group, projection);
  }

  protected abstract draw(value: Value, group: LayerGroup, projection: Projection): void;
}
