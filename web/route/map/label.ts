import { divIcon, type LatLng, type Marker, marker } from "leaflet";
import { textElement } from "../../ui/parts.ts";

/** Words on the map, centred on their place and under every pin. */
export function mapLabel(place: LatLng, text: string, className: string): Marker {
  const icon = divIcon({ html: textElement(text), className: `map-label ${className}`, iconSize: [0, 0] });
  return marker(place, { icon, interactive: false, keyboard: false, zIndexOffset: -2000 });
}
