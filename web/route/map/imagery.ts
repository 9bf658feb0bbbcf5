import { type TileLayer, tileLayer } from "leaflet";
import { textElement } from "../../ui/parts.ts";

export const MAX_ZOOM = 23;

export interface Imagery {
  name: string;
  url: string;
  /** Beyond it servers send a placeholder or an error, so the map enlarges these tiles. */
  nativeZoom: number;
  credit: string;
}

export const IMAGERY: Record<string, Imagery> = {
  esri: {
    name: "Esri imagery",
    url: "https://server.arcgisonline.com/ArcGIS/rest/services/World_Imagery/MapServer/tile/{z}/{y}/{x}",
    nativeZoom: 19,
    credit:
      "Imagery © Esri, i-cubed, USDA, USGS, AEX, GeoEye, Getmapping, Aerogrid, IGN, IGP, UPR-EGP and the GIS User Community",
  },
  usgs: {
    name: "USGS imagery",
    url: "https://basemap.nationalmap.gov/arcgis/rest/services/USGSImageryOnly/MapServer/tile/{z}/{y}/{x}",
    nativeZoom: 16,
    credit: "Imagery courtesy of the U.S. Geological Survey",
  },
};

export function imageryLayer({ url, nativeZoom, credit }: Imagery): TileLayer {
  return tileLayer(url, {
    maxNativeZoom: nativeZoom,
    maxZoom: MAX_ZOOM,
    zIndex: 2,
    attribution: textElement(credit).outerHTML,
  });
}
