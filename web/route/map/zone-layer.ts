import {
  circle,
  divIcon,
  type LatLng,
  type Layer,
  type Map as LeafletMap,
  layerGroup,
  marker,
  polygon,
  polyline,
} from "leaflet";
import type { Position, Zone } from "../../api/index.ts";
import { textElement } from "../../ui/parts.ts";
import { cornersOf } from "../positions.ts";
import type { ZoneKind } from "../state/draft.ts";
import { zoneName } from "../words.ts";
import type { Projection } from "./projection.ts";

/** Beyond this, handles would hide the shapes. */
const MOST_HANDLES = 80;

function withCorner(zone: Zone, index: number, position: Position): Zone {
  if ("center" in zone) return { ...zone, center: position };
  return "fence" in zone
    ? { ...zone, fence: zone.fence.with(index, position) }
    : { ...zone, polygon: zone.polygon.with(index, position) };
}

/** The zones of one kind, with a handle on each corner. */
export class ZoneLayer {
  readonly #group = layerGroup();
  #shown?: { zones: Zone[]; projection: Projection };

  constructor(
    map: LeafletMap,
    private readonly kind: ZoneKind,
    private readonly onReshape: (index: number, zone: Zone) => void,
  ) {
    this.#group.addTo(map);
  }

  show(zones: Zone[], projection: Projection): void {
    if (zones === this.#shown?.zones && projection === this.#shown.projection) return;
    this.#shown = { zones, projection };
    this.#group.clearLayers();
    const hasHandles = zones.flatMap(cornersOf).length <= MOST_HANDLES;
    for (const [index, zone] of zones.entries()) {
      const places = cornersOf(zone).flatMap((corner) => projection.toMap(corner) ?? []);
      if (places.length === 0) continue;
      let shape = this.#add(zone, projection);
      for (const [corner, place] of hasHandles ? places.entries() : []) {
        const icon = divIcon({ className: `handle ${this.#modifier}`, iconSize: [11, 11] });
        const handle = marker(place, { icon, draggable: true, keyboard: false, zIndexOffset: -1000 }).addTo(
          this.#group,
        );
        const reshaped = () => withCorner(zone, corner, projection.fromMap(handle.getLatLng().wrap()));
        handle.bindTooltip(textElement(zone.name || zoneName(this.kind, index)));
        handle.on("drag", () => {
          this.#group.removeLayer(shape);
          shape = this.#add(reshaped(), projection);
        });
        handle.on("dragend", () => this.onReshape(index, reshaped()));
      }
    }
  }

  get #modifier(): string {
    return this.kind === "soft_zones" ? "soft" : "";
  }

  #add(zone: Zone, projection: Projection): Layer {
    const placed = (ring: Position[]) => ring.flatMap((corner) => projection.toMap(corner) ?? []);
    const style = { className: `zone ${zone.keep_in ? "keep-in" : this.#modifier}`, interactive: false };
    if ("center" in zone)
      return circle(placed([zone.center])[0] as LatLng, { ...style, radius: zone.radius_m }).addTo(this.#group);
    if ("fence" in zone) return polyline(placed(zone.fence), { ...style, className: "zone fence" }).addTo(this.#group);
    return polygon([zone.polygon, ...(zone.holes ?? [])].map(placed), style).addTo(this.#group);
  }
}
