import { type LatLng, type Map as LeafletMap, polyline } from "leaflet";
import type { Position, Route } from "../../api/index.ts";
import { stretchOf } from "../positions.ts";
import type { Projection } from "./projection.ts";

/** Between the terrain and the route's line. */
const PANE = { name: "corridor", zIndex: "390" };
/** So that a narrow stretch shows beside the line even on a map of the whole site. */
const LEAST_NARROW_PX = 14;

/** The ground that the rover may really cover, to scale, with the stretches where it lacks that room. */
export class CorridorLayer {
  readonly #style = { pane: PANE.name, interactive: false, smoothFactor: 0 };
  readonly #corridor = polyline([], { ...this.#style, className: "corridor" });
  /** Sets the narrow stretches apart from the slopes, which are amber too. */
  readonly #outline = polyline([], { ...this.#style, className: "narrow-outline" });
  readonly #narrow = polyline([], { ...this.#style, className: "corridor narrow" });
  #route?: Route;

  constructor(private readonly map: LeafletMap) {
    map.createPane(PANE.name).style.zIndex = PANE.zIndex;
    for (const band of [this.#corridor, this.#outline, this.#narrow]) band.addTo(map);
    map.on("zoomend", () => this.#scale());
  }

  show(route: Route | undefined, projection: Projection): void {
    if (route === this.#route) return;
    this.#route = route;
    const placed = (positions: Position[]) => positions.flatMap((position) => projection.toMap(position) ?? []);
    this.#corridor.setLatLngs(placed(route?.points ?? []));
    const stretches = route?.narrow.map(({ distance_m, end_distance_m }) =>
      placed(stretchOf(route, distance_m, end_distance_m)),
    );
    for (const band of [this.#outline, this.#narrow]) band.setLatLngs(stretches ?? []);
    this.#scale();
  }

  #scale(): void {
    const [start] = this.#corridor.getLatLngs() as LatLng[];
    if (!this.#route || !start) return;
    const { width_m, position_error_m, min_margin_m } = this.#route.rover;
    const square = start.toBounds(width_m + 2 * Math.max(position_error_m, min_margin_m));
    const weight = this.map.project(square.getNorthEast()).x - this.map.project(square.getNorthWest()).x;
    this.#corridor.setStyle({ weight });
    this.#narrow.setStyle({ weight: Math.max(weight, LEAST_NARROW_PX) });
    this.#outline.setStyle({ weight: Math.max(weight, LEAST_NARROW_PX) + 3 });
  }
}
