import {
  circle,
  circleMarker,
  divIcon,
  type LatLng,
  type Map as LeafletMap,
  type LeafletMouseEvent,
  LineUtil,
  layerGroup,
  type Marker,
  marker,
  polyline,
} from "leaflet";
import type { Position, Route, Waypoint } from "../../api/index.ts";
import { textElement } from "../../ui/parts.ts";
import { positionAlong } from "../positions.ts";
import { GEOGRAPHIC, type Projection } from "./projection.ts";

export interface MissionEvents {
  onMove(index: number, position: Position): void;
  onMoveRover(position: Position): void;
  onDrop(): void;
  /** With the distance along the route, or nothing on leaving it. */
  onHover(distanceM?: number): void;
}

export interface MissionView {
  projection: Projection;
  waypoints: Waypoint[];
  /** Where the rover is now. */
  from?: Position;
  route?: Route;
  /** Indices of the waypoints that a failure is about. */
  faulty: number[];
  /** And of those that a time budget has no room for. */
  dropped: number[];
}

/** The route and its waypoints. */
export class MissionLayer {
  readonly #casing = polyline([], { className: "route-casing", interactive: false, smoothFactor: 0 });
  readonly #line = polyline([], { className: "route-line", interactive: false, smoothFactor: 0 });
  /** Invisible, and wide enough to point at. */
  readonly #target = polyline([], { className: "route-target", smoothFactor: 0 });
  readonly #cursor = circleMarker([0, 0], { className: "route-cursor", radius: 6, interactive: false });
  readonly #markers: Marker[] = [];
  readonly #radii = layerGroup();
  readonly #rover = this.#createPin("R", "pin here", (position) => this.events.onMoveRover(position));
  #dragged?: Marker;
  #view: MissionView = { projection: GEOGRAPHIC, waypoints: [], faulty: [], dropped: [] };

  constructor(
    private readonly map: LeafletMap,
    private readonly events: MissionEvents,
  ) {
    for (const line of [this.#casing, this.#line, this.#target, this.#radii]) line.addTo(map);
    this.#target.on("mousemove", (event) => events.onHover(this.#distanceAt(event)));
    this.#target.on("mouseout", () => events.onHover());
  }

  show(view: MissionView): void {
    const { projection, waypoints, from, route, faulty, dropped } = view;
    if (waypoints !== this.#view.waypoints || projection !== this.#view.projection) this.#showRadii(view);
    if (route !== this.#view.route) {
      const places = route?.points.flatMap((point) => projection.toMap(point) ?? []) ?? [];
      for (const line of [this.#casing, this.#line, this.#target]) line.setLatLngs(places);
      this.#cursor.remove();
    }
    this.#view = view;

    // Markers are kept and moved, since replacing one would end its drag.
    for (const surplus of this.#markers.splice(waypoints.length)) surplus.remove();
    for (const [index, waypoint] of waypoints.entries()) {
      this.#markers[index] ??= this.#createPin(String(index + 1), index === 0 ? "pin start" : "pin", (position) =>
        this.events.onMove(index, position),
      );
      const pin = this.#markers[index];
      this.#put(pin, projection.toMap(waypoint));
      pin.getElement()?.classList.toggle("skipped", Boolean(waypoint.skip));
      pin.getElement()?.classList.toggle("faulty", faulty.includes(index));
      pin.getElement()?.classList.toggle("dropped", dropped.includes(index));
      const name = waypoint.label || `Waypoint ${index + 1}`;
      pin.getElement()?.setAttribute("title", dropped.includes(index) ? `${name}: dropped for time` : name);
    }
    this.#put(this.#rover, from && projection.toMap(from));
  }

  showCursor(distanceM?: number): void {
    const { route, projection } = this.#view;
    const position = route && distanceM !== undefined ? positionAlong(route, distanceM) : undefined;
    const place = position && projection.toMap(position);
    if (place) this.#cursor.setLatLng(place).addTo(this.map);
    else this.#cursor.remove();
  }

  #put(pin: Marker, place?: LatLng): void {
    if (!place) pin.remove();
    else if (pin !== this.#dragged) pin.setLatLng(place).addTo(this.map);
  }

  #showRadii({ waypoints, projection }: MissionView): void {
    this.#radii.clearLayers();
    for (const waypoint of waypoints) {
      const place = projection.toMap(waypoint);
      const radii = { arrival: waypoint.arrival_radius_m, "search-disc": waypoint.search_radius_m };
      for (const [className, radius] of Object.entries(radii)) {
        if (place && radius && !waypoint.skip)
          circle(place, { className, radius, interactive: false }).addTo(this.#radii).bringToBack();
      }
    }
  }

  #createPin(mark: string, className: string, onMove: (position: Position) => void): Marker {
    const icon = divIcon({ html: textElement(mark), className, iconSize: [26, 26] });
    const pin = marker([0, 0], { icon, draggable: true, autoPan: true });
    pin.on("drag", () => {
      this.#dragged = pin;
      onMove(this.#view.projection.fromMap(pin.getLatLng().wrap()));
    });
    pin.on("dragend remove", () => {
      this.#dragged = undefined;
      this.events.onDrop();
    });
    return pin;
  }

  #distanceAt({ layerPoint }: LeafletMouseEvent): number | undefined {
    const points = this.#view.route?.points ?? [];
    const corners = (this.#line.getLatLngs() as LatLng[]).map((place) => this.map.latLngToLayerPoint(place));
    let nearest: { gapPx: number; distanceM?: number } = { gapPx: Number.POSITIVE_INFINITY };
    for (const [index, to] of corners.entries()) {
      const [from, start, end] = [corners[index - 1], points[index - 1], points[index]];
      if (!from || !start || !end) continue;
      const foot = LineUtil.closestPointOnSegment(layerPoint, from, to);
      const share = from.distanceTo(foot) / (from.distanceTo(to) || 1);
      const gapPx = foot.distanceTo(layerPoint);
      if (gapPx < nearest.gapPx)
        nearest = { gapPx, distanceM: start.distance_m + share * (end.distance_m - start.distance_m) };
    }
    return nearest.distanceM;
  }
}
