import { type Coords, type DoneCallback, TileLayer } from "leaflet";
import { textElement } from "../../ui/parts.ts";
import { CAN_STORE, storedTile } from "./tile-store.ts";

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

export function isStorable({ url }: Imagery): boolean {
  return !/arcgis(online)?\.com/i.test(url);
}

/** Shows a tile that has been kept without asking the network. */
class KeptTileLayer extends TileLayer {
  protected override createTile(coords: Coords, done: DoneCallback): HTMLElement {
    const address = this.getTileUrl(coords);
    const tile = Object.assign(new Image(), { alt: "" });
    const settle = (error?: Error) => {
      URL.revokeObjectURL(tile.src);
      done(error, tile);
    };
    tile.addEventListener("load", () => settle(), { once: true });
    tile.addEventListener("error", () => settle(new Error(`${address} could not be loaded.`)), { once: true });
    const show = (kept?: Blob) => {
      tile.src = kept ? URL.createObjectURL(kept) : address;
    };
    storedTile(address).then(show, () => show());
    return tile;
  }
}

export function imageryLayer(imagery: Imagery): TileLayer {
  const { url, nativeZoom, credit } = imagery;
  return new (CAN_STORE && isStorable(imagery) ? KeptTileLayer : TileLayer)(url, {
    maxNativeZoom: nativeZoom,
    maxZoom: MAX_ZOOM,
    zIndex: 2,
    attribution: textElement(credit).outerHTML,
  });
}
