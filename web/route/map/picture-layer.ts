import { imageOverlay, type LayerGroup, type Map as LeafletMap, latLngBounds } from "leaflet";
import type { Picture } from "../state/field-run.ts";
import { pictureOf } from "./picture.ts";
import type { Projection } from "./projection.ts";
import { placesOf, ValueLayer } from "./value-layer.ts";

/** Between the terrain and the route's corridor. */
const PANE = { name: "pictures", zIndex: "380" };

export interface PictureStyle {
  className: string;
  alt: string;
  rgbaOf(level: number): number[];
}

/** A level is 1 + 32 log2 of the friction. */
export const frictionLevel = (factor: number) => 1 + 32 * Math.log2(factor);

export const FRICTION: PictureStyle = {
  className: "friction",
  alt: "Friction",
  rgbaOf: (level) => [104, 58, 12, Math.min(40 + 1.5 * level, 210)],
};

/** A level is the loss in dB. */
export const SHADOW: PictureStyle = {
  className: "radio-shadow",
  alt: "Ground that is out of radio contact",
  rgbaOf: (level) => [24, 22, 66, Math.min(60 + 2.2 * level, 150)],
};

/** Something that every cell of the site has, as shades of one colour. */
export class PictureLayer extends ValueLayer<Picture> {
  constructor(
    map: LeafletMap,
    private readonly style: PictureStyle,
  ) {
    super(map);
    (map.getPane(PANE.name) ?? map.createPane(PANE.name)).style.zIndex = PANE.zIndex;
  }

  protected draw({ view, picture }: Picture, group: LayerGroup, projection: Projection): void {
    if (!picture) return;
    const { className, alt, rgbaOf } = this.style;
    const bounds = latLngBounds(placesOf([view.south_west, view.north_east], projection));
    imageOverlay(pictureOf(view, picture, rgbaOf), bounds, { className, alt, pane: PANE.name }).addTo(group);
  }
}
