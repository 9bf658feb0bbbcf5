import type { Map as LeafletMap } from "leaflet";
import { movedTo } from "../positions.ts";
import type { Workspace } from "../workspace.ts";
import { DrivenLayer, FixLayer } from "./drive-layer.ts";
import { FRICTION, PictureLayer, SHADOW } from "./picture-layer.ts";
import type { Projection } from "./projection.ts";
import { DarkLayer, StationLayer, SuggestedRelayLayer } from "./radio-layer.ts";
import { ReachLayer } from "./reach-layer.ts";
import { SearchLayer } from "./search-layer.ts";
import type { ValueLayer } from "./value-layer.ts";

/** All that a field run puts on the map. */
export class FieldLayers {
  readonly #layers: ((projection: Projection, isShown: boolean) => void)[];
  readonly #fix: FixLayer;

  constructor(
    map: LeafletMap,
    private readonly workspace: Workspace,
  ) {
    const { field, layers, draft, track } = workspace;
    const of =
      <Value>(layer: ValueLayer<Value>, value: () => Value | undefined) =>
      (projection: Projection, isShown: boolean) =>
        layer.show(isShown ? value() : undefined, projection);
    const stations = new StationLayer(map, (index, to) =>
      draft.changeStation(index, (station) => movedTo(station, to)),
    );
    this.#layers = [
      of(new PictureLayer(map, FRICTION), () => (layers.friction ? field.friction.current : undefined)),
      of(new PictureLayer(map, SHADOW), () => (layers.shadow ? field.sight.current : undefined)),
      of(new ReachLayer(map), () => field.reach.current),
      of(new DarkLayer(map), () => workspace.shownRoute),
      of(new SearchLayer(map), () => workspace.shownRoute),
      of(stations, () => draft.plan.radio),
      of(new SuggestedRelayLayer(map), () => field.relay.current?.spot),
      of(new DrivenLayer(map), () => field.review.current ?? track.log),
    ];
    this.#fix = new FixLayer(map);
  }

  show(projection: Projection, isShown: boolean): void {
    for (const show of this.#layers) show(projection, isShown);
    this.#fix.show(this.workspace.field.live);
  }
}
