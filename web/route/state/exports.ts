import type { CallOptions, DriveLog, Route } from "../../api/index.ts";
import type { BaseWorkspace } from "../../ui/documents/workspace.ts";
import type { Layers } from "../map/layers.ts";
import type { RouteDocument } from "./document.ts";
import type { FieldInputs } from "./field-inputs.ts";
import type { FieldRun } from "./field-run.ts";
import type { Limits } from "./limits.ts";

interface ExportInputs extends FieldInputs, Pick<BaseWorkspace<RouteDocument>, "export" | "download"> {
  readonly limits: Limits;
  readonly layers: Layers;
  readonly field: FieldRun;
  readonly isSynthetic: boolean;
}

function csvOf({ points }: DriveLog): string {
  const rows = points.flatMap((point) =>
    "lat" in point ? `${new Date(1000 * (point.time_s ?? 0)).toISOString()},${point.lat},${point.lon}\n` : [],
  );
  return `time,lat,lon\n${rows.join("")}`;
}

const fileOf = (name: string, data: Uint8Array<ArrayBuffer> | undefined, warnings?: string[]) =>
  data ? [{ name, data, warnings }] : [];

/** Everything that Route downloads. Each waits for the edit in progress. */
export class Exports {
  constructor(private readonly inputs: ExportInputs) {}

  /** A file about the route that is shown. `name` gives the format. */
  route(name: string): Promise<void> {
    const { inputs } = this;
    return inputs.export(
      () => inputs.shown,
      async (route, call) => {
        const relay = inputs.field.relay.current?.spot;
        const withRelay = route.contact && relay ? { ...route, contact: { ...route.contact, relay } } : route;
        const log = name.endsWith(".html") ? await inputs.track.read() : undefined;
        return this.#write(name, withRelay, log && log.points.length > 1 ? log : undefined, call);
      },
    );
  }

  /** A file that needs no route. */
  site(name: string): Promise<void> {
    return this.#ofMission(async (call) =>
      this.#write(name, undefined, name.endsWith(".cairn") ? await this.inputs.track.read() : undefined, call),
    );
  }

  zones(): Promise<void> {
    return this.#ofMission(async () => {
      const { zones, soft_zones } = this.inputs.plan;
      return fileOf("zones.geojson", await this.inputs.planner.exportZones(zones, soft_zones));
    });
  }

  reach(format: "geotiff" | "geojson"): Promise<void> {
    return this.#ofMission(async (call) => {
      const reach = await this.inputs.planner.reach(this.inputs.mission, { [format]: true }, call);
      return fileOf(format === "geotiff" ? "reach.tif" : "reach.geojson", reach[format]);
    });
  }

  sight(): Promise<void> {
    return this.#ofMission(async (call) => {
      const { plan, planner } = this.inputs;
      return fileOf("sight.tif", plan.radio && (await planner.sight(plan.radio, { geotiff: true }, call)).geotiff);
    });
  }

  /** It needs no valid mission, since it is the only record of a run. */
  recording(): Promise<void> {
    return this.inputs.download(async () => {
      const log = await this.inputs.track.read();
      return fileOf("track.csv", log && new TextEncoder().encode(csvOf(log)));
    });
  }

  #ofMission(write: Parameters<ExportInputs["download"]>[0]): Promise<void> {
    return this.inputs.export(
      () => this.inputs.limits,
      (_, call) => write(call),
    );
  }

  #write(name: string, route: Route | undefined, track: DriveLog | undefined, call: CallOptions) {
    const { isSynthetic, layers, planner, mission } = this.inputs;
    const source = isSynthetic ? undefined : layers.source;
    const imagery = { url: source?.url ?? "", max_zoom: source?.nativeZoom, credit: source?.credit };
    return planner.exportFiles({ name, route, mission, track, imagery }, call);
  }
}
