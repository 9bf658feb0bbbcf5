import { circle, type LatLng, type Map as LeafletMap, type LeafletMouseEvent, polygon } from "leaflet";
import type { Position, Zone } from "../../api/index.ts";
import type { Projection } from "./projection.ts";

/** What the next clicks on the map are for, in place of adding waypoints. */
export type Tool = { hint?: string } & (
  | { kind: "polygon" | "circle"; onDone(zone: Zone): void }
  | { kind: "position"; onDone(position: Position): void }
);

/** With none, it puts the tool away. */
export type UseTool = (tool?: Tool) => void;

export const TOOL_HINTS: Record<Tool["kind"], string> = {
  polygon: "Click each corner, then the first or the last again.",
  circle: "Click the centre, then the edge.",
  position: "Click where the rover is.",
};

/** Two clicks this near are on the same corner. */
const SAME_PLACE_PX = 9;

/** One use of a tool. */
export class Sketch {
  readonly #corners: LatLng[] = [];
  readonly #outline = polygon([], { className: "zone sketch", interactive: false });
  readonly #ring = circle([0, 0], { className: "zone sketch", interactive: false, radius: 0 });
  readonly #follow = ({ latlng }: LeafletMouseEvent) => this.#preview(latlng);

  constructor(
    readonly tool: Tool,
    private readonly map: LeafletMap,
    private readonly projection: Projection,
  ) {
    map.on("mousemove", this.#follow);
  }

  click(place: LatLng): void {
    const { tool } = this;
    const [first, last] = [this.#corners[0], this.#corners.at(-1)];
    if (tool.kind === "position") {
      tool.onDone(this.#position(place));
    } else if (this.#isAt(place, first) || this.#isAt(place, last)) {
      this.finish();
    } else if (tool.kind === "circle" && first) {
      tool.onDone({ center: this.#position(first), radius_m: Number(first.distanceTo(place).toPrecision(3)) });
    } else {
      this.#corners.push(place);
      this.#preview(place);
    }
  }

  /** Closes a polygon that has enough corners. */
  finish(): void {
    if (this.tool.kind === "polygon" && this.#corners.length >= 3)
      this.tool.onDone({ polygon: this.#corners.map((corner) => this.#position(corner)) });
  }

  remove(): void {
    this.map.off("mousemove", this.#follow);
    this.#outline.remove();
    this.#ring.remove();
  }

  #position(place: LatLng): Position {
    return this.projection.fromMap(place.wrap());
  }

  #isAt(place: LatLng, corner?: LatLng): boolean {
    return Boolean(corner && this.map.project(place).distanceTo(this.map.project(corner)) < SAME_PLACE_PX);
  }

  #preview(pointer: LatLng): void {
    const [first] = this.#corners;
    if (!first) return;
    if (this.tool.kind === "circle") this.#ring.setLatLng(first).setRadius(first.distanceTo(pointer)).addTo(this.map);
    else this.#outline.setLatLngs([...this.#corners, pointer]).addTo(this.map);
  }
}
