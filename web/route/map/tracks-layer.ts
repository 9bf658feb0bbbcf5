import { circleMarker, type Map as LeafletMap, layerGroup, polyline } from "leaflet";
import type { Simulation } from "../../api/index.ts";
import { formatShare } from "../../ui/format.ts";
import { textElement } from "../../ui/parts.ts";
import { withSettingLabels } from "../settings.ts";
import type { Projection } from "./projection.ts";

const MOST_BREACHES = 500;

/** Where the rover went in a rehearsal, and where it broke a limit. */
export class TracksLayer {
  readonly #group = layerGroup();
  #shown?: Simulation;

  constructor(map: LeafletMap) {
    this.#group.addTo(map);
  }

  show(simulation: Simulation | undefined, projection: Projection): void {
    if (simulation === this.#shown) return;
    this.#shown = simulation;
    this.#group.clearLayers();
    // Those with a breach go on top.
    for (const { has_breach, points } of simulation?.tracks.toSorted((a, b) => +a.has_breach - +b.has_breach) ?? []) {
      const places = points.flatMap((point) => projection.toMap(point) ?? []);
      const className = has_breach ? "track breach" : "track";
      polyline(places, { className, interactive: false, smoothFactor: 0.3 }).addTo(this.#group);
    }
    for (const breach of simulation?.breaches.slice(0, MOST_BREACHES) ?? []) {
      const place = projection.toMap(breach);
      if (!place) continue;
      circleMarker(place, { className: "violation", radius: 4 + 4 * breach.share, bubblingMouseEvents: false })
        .bindTooltip(textElement(`In ${formatShare(breach.share)} of the runs: ${withSettingLabels(breach.message)}`))
        .addTo(this.#group);
    }
  }
}
