import { circle, circleMarker, divIcon, type LayerGroup, type Map as LeafletMap, marker, polyline } from "leaflet";
import type { DriveLog } from "../../api/index.ts";
import { formatDistance } from "../../ui/format.ts";
import { textElement } from "../../ui/parts.ts";
import { withSettingLabels } from "../settings.ts";
import type { Review } from "../state/field-run.ts";
import type { Live } from "../state/live.ts";
import type { Projection } from "./projection.ts";
import { placesOf, ValueLayer } from "./value-layer.ts";

/** Over the route's line, and under its pins. */
const PANE = { name: "driven", zIndex: "410" };
const MOST_VIOLATIONS = 200;
/** The map moves to keep the rover this far inside it, and twice as far below the cards at its top. */
const EDGE_PX = 48;

/** Where the rover really went. */
export class DrivenLayer extends ValueLayer<DriveLog | Review> {
  constructor(map: LeafletMap) {
    super(map);
    map.createPane(PANE.name).style.zIndex = PANE.zIndex;
  }

  protected draw(track: DriveLog | Review, group: LayerGroup, projection: Projection): void {
    const line = { interactive: false, smoothFactor: 0.3 };
    const places = placesOf(track.points, projection);
    for (const className of ["driven-casing", "driven"])
      polyline(places, { ...line, className, pane: PANE.name }).addTo(group);
    if (!("route" in track)) return;
    // It shows only where the route has changed since.
    polyline(placesOf(track.route.points, projection), { ...line, className: "planned" })
      .addTo(group)
      .bringToBack();
    const dots = [
      ...track.violations
        .slice(0, MOST_VIOLATIONS)
        .map((at) => ({ at, className: "violation", note: withSettingLabels(at.message) })),
      {
        at: track.furthest,
        className: "furthest",
        note: `Furthest off the line: ${formatDistance(track.max_cross_track_m)}`,
      },
    ];
    for (const { at, className, note } of dots) {
      for (const place of placesOf([at], projection))
        circleMarker(place, { className, radius: 5, pane: PANE.name, bubblingMouseEvents: false })
          .bindTooltip(textElement(note))
          .addTo(group);
    }
  }
}

/** The rover's latest fix, and its accuracy to scale. */
export class FixLayer {
  readonly #accuracy = circle([0, 0], { className: "accuracy", radius: 0, interactive: false, pane: PANE.name });
  readonly #dot = marker([0, 0], {
    icon: divIcon({ className: "fix", iconSize: [22, 22] }),
    interactive: false,
    keyboard: false,
    zIndexOffset: 2000,
  });

  constructor(private readonly map: LeafletMap) {}

  show({ fix, freshFix, isOnSite }: Live): void {
    if (!fix) {
      for (const part of [this.#accuracy, this.#dot]) part.remove();
      return;
    }
    const before = this.map.hasLayer(this.#dot) ? this.#dot.getLatLng() : undefined;
    const place = { lat: fix.lat, lng: fix.lon };
    if (!before?.equals(place) || this.#accuracy.getRadius() !== (fix.accuracy_m ?? 0)) {
      this.#accuracy
        .setLatLng(place)
        .setRadius(fix.accuracy_m ?? 0)
        .addTo(this.map);
      this.#dot.setLatLng(place).addTo(this.map);
      // Someone who has moved the map off the rover is looking at something else.
      if (isOnSite && (!before || this.map.getBounds().contains(before)))
        this.map.panInside(place, {
          paddingTopLeft: [EDGE_PX, 2 * EDGE_PX],
          paddingBottomRight: [EDGE_PX, EDGE_PX],
          animate: false,
        });
    }
    for (const part of [this.#accuracy, this.#dot]) part.getElement()?.classList.toggle("stale", !freshFix);
  }
}
