import { divIcon, type LayerGroup, type Map as LeafletMap, marker, polyline } from "leaflet";
import type { Position, Radio, RelaySpot, Route } from "../../api/index.ts";
import { textElement } from "../../ui/parts.ts";
import { stretchOf } from "../positions.ts";
import { stationsOf } from "../state/draft.ts";
import { stationMark, stationName } from "../words.ts";
import type { Projection } from "./projection.ts";
import { placesOf, ValueLayer } from "./value-layer.ts";

/** It stands on its place like a mast, and so does not hide a waypoint there. */
const mastIcon = (mark: string, className = "") =>
  divIcon({ html: textElement(mark), className: `station ${className}`, iconSize: [26, 20], iconAnchor: [13, 36] });

/** The base and the relays. */
export class StationLayer extends ValueLayer<Radio> {
  constructor(
    map: LeafletMap,
    private readonly onMove: (index: number, position: Position) => void,
  ) {
    super(map);
  }

  protected draw(radio: Radio, group: LayerGroup, projection: Projection): void {
    for (const [index, station] of stationsOf(radio).entries()) {
      for (const place of placesOf([station], projection)) {
        const icon = mastIcon(stationMark(index));
        const mast = marker(place, {
          icon,
          title: stationName(index),
          draggable: true,
          autoPan: true,
          zIndexOffset: -500,
        });
        mast.on("dragend", () => this.onMove(index, projection.fromMap(mast.getLatLng().wrap()))).addTo(group);
      }
    }
  }
}

export class SuggestedRelayLayer extends ValueLayer<RelaySpot> {
  protected draw(spot: RelaySpot, group: LayerGroup, projection: Projection): void {
    for (const place of placesOf([spot], projection))
      marker(place, { icon: mastIcon("?", "suggested"), title: "Suggested relay", keyboard: false }).addTo(group);
  }
}

/** The stretches of a route that are out of contact. */
export class DarkLayer extends ValueLayer<Route> {
  protected draw(route: Route, group: LayerGroup, projection: Projection): void {
    const stretches = (route.contact?.dark ?? []).map(({ distance_m, end_distance_m }) =>
      placesOf(stretchOf(route, distance_m, end_distance_m), projection),
    );
    if (stretches.length === 0) return;
    for (const className of ["dark-line", "dark-dashes"])
      polyline(stretches, { className, interactive: false, smoothFactor: 0 }).addTo(group);
  }
}
