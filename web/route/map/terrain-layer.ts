import { type Coords, CRS, type DoneCallback, GridLayer, type LatLngBounds, type TileEvent } from "leaflet";
import type { View } from "../../api/index.ts";
import { MAX_ZOOM } from "./imagery.ts";
import { type Painter, paintOn } from "./palette.ts";
import type { Projection } from "./projection.ts";

export interface TerrainStyle {
  draw(view: View, signal: AbortSignal): Promise<Uint8Array>;
  paint: Painter;
}

/** Tiles that the core draws on request, in the map's own projection, so they are sharp and true at any zoom. */
export class TerrainLayer extends GridLayer {
  readonly #tiles = new Map<HTMLElement, { view: View; request?: AbortController; done?: () => void }>();

  constructor(
    bounds: LatLngBounds,
    zIndex: number,
    private readonly projection: Projection,
    private look: TerrainStyle,
  ) {
    super({ bounds, zIndex, minZoom: 5, maxZoom: MAX_ZOOM, updateWhenZooming: false, className: "terrain" });
    this.on("tileunload", ({ tile }: TileEvent) => {
      this.#tiles.get(tile)?.request?.abort();
      this.#tiles.delete(tile);
    });
  }

  /** Repaints in place; Leaflet's own `redraw` would blank the map first. */
  setLook(look: TerrainStyle): void {
    this.look = look;
    for (const canvas of this.#tiles.keys()) void this.#paint(canvas as HTMLCanvasElement);
  }

  protected override createTile(coords: Coords, done: DoneCallback): HTMLElement {
    const size = this.getTileSize();
    const sidePx = size.x * (devicePixelRatio > 1.4 ? 2 : 1);
    const corner = (right: number, down: number) =>
      this.projection.fromMap(CRS.EPSG3857.pointToLatLng(coords.add([right, down]).scaleBy(size), coords.z));
    const canvas = Object.assign(document.createElement("canvas"), { width: sidePx, height: sidePx });
    const view = { south_west: corner(0, 1), north_east: corner(1, 0), width_px: sidePx, height_px: sidePx };
    this.#tiles.set(canvas, { view, done: () => done(undefined, canvas) });
    void this.#paint(canvas);
    return canvas;
  }

  async #paint(canvas: HTMLCanvasElement): Promise<void> {
    const tile = this.#tiles.get(canvas);
    if (!tile) return;
    tile.request?.abort();
    tile.request = new AbortController();
    const { draw, paint } = this.look;
    // Whatever stops a tile from being drawn also stops the plan, which reports it.
    const pixels = await draw(tile.view, tile.request.signal).catch(() => undefined);
    if (!pixels) return;
    paintOn(canvas, pixels, paint);
    tile.done?.();
    tile.done = undefined;
  }
}
