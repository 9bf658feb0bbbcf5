import { CRS, type LatLng, latLng, point } from "leaflet";
import type { LatLon, Position, SiteInfo, XY } from "../../api/index.ts";
import { keyOf } from "../state/places.ts";

/** Between a site's positions and Leaflet's. */
export interface Projection {
  /** Nothing for a position whose place is not known. */
  toMap(position: Position): LatLng | undefined;
  fromMap(place: LatLng): Position;
}

function geographic(places?: Map<string, LatLon>): Projection {
  return {
    toMap: (position) => {
      const place = "lat" in position ? position : places?.get(keyOf(position));
      return place && latLng(place.lat, place.lon);
    },
    fromMap: ({ lat, lng }) => ({ lat, lon: lng }),
  };
}

export const GEOGRAPHIC = geographic();

export function projectionFor(site?: SiteInfo, places?: Map<string, LatLon>): Projection {
  if (!site || site.center) return geographic(places);
  // A local frame is laid out at the equator, where Web Mercator's metres are true and so is the scale bar.
  const [origin, east] = site.outline as [XY, XY];
  const metresPerUnit = (site.cells[0] * site.cell_m[0]) / Math.hypot(east.x - origin.x, east.y - origin.y);
  return {
    toMap: (position) =>
      "x" in position
        ? CRS.EPSG3857.unproject(point(position.x - origin.x, position.y - origin.y).multiplyBy(metresPerUnit))
        : undefined,
    fromMap: (place) => {
      const { x, y } = CRS.EPSG3857.project(place).divideBy(metresPerUnit);
      return { x: origin.x + x, y: origin.y + y };
    },
  };
}
