import { latLngBounds } from "leaflet";
import { html, nothing, type TemplateResult } from "lit";
import type { CallOptions, LatLon, SiteInfo } from "../../api/index.ts";
import { storageFailure } from "../../ui/documents/autosave.ts";
import { isAllSaved } from "../../ui/documents/bar.ts";
import { icon, menuField, onSubmit } from "../../ui/parts.ts";
import { Task } from "../../ui/task.ts";
import { IMAGERY, type Imagery, isStorable } from "../map/imagery.ts";
import { CAN_STORE, type Kept, keepImagery } from "../map/tile-store.ts";
import type { Workspace } from "../workspace.ts";

/** So that the map has no hard edge at the site's. */
const MARGIN_SHARE = 0.1;

function ownImagery(url: string, nativeZoom: number): Imagery {
  if (
    url
      .match(/\{[^}]*\}/g)
      ?.sort()
      .join("") !== "{x}{y}{z}"
  )
    throw new Error("the address needs {z}, {x} and {y}, once each");
  return { name: "Your imagery", url, nativeZoom, credit: "" };
}

function describeKept({ tiles, missing, highestZoom, bytes }: Kept): string {
  const gaps = missing > 0 ? ` ${missing} could not be had; try again to fetch them.` : "";
  return `Kept ${tiles} tiles of imagery, to zoom ${highestZoom} (${(bytes / 1e6).toFixed(1)} MB).${gaps}`;
}

/** Whether the work and the page will still be there in the desert, and the imagery to go with them. */
export class OfflineSection {
  readonly keeping: Task;
  #source: "usgs" | "host" | "own" | "none" = "usgs";
  #kept?: { site: SiteInfo; note: string };
  #hasApp = false;

  constructor(private readonly workspace: Workspace) {
    this.keeping = new Task(workspace.onChange);
    void navigator.serviceWorker?.ready.then(() => {
      this.#hasApp = true;
      workspace.onChange();
    });
  }

  render(): TemplateResult {
    const { site } = this.workspace;
    const fact = (isTrue: boolean, yes: string, no: string) =>
      html`<li class="row ${isTrue ? "done" : ""}">${icon(isTrue ? "check" : "circle")}${isTrue ? yes : no}</li>`;
    return html`
      <section class="stack" aria-labelledby="offline-title">
        <h2 id="offline-title">Offline</h2>
        <ul class="checklist muted">
          ${fact(this.#hasApp, "This page opens with no network.", CAN_STORE ? "This page is not stored yet." : "Only a page served over HTTPS can be stored.")}
          ${fact(isAllSaved(this.workspace), "The site and mission are saved in this browser.", "The latest changes are not saved yet.")}
          ${this.#kept?.site === site && this.#kept ? fact(true, this.#kept.note, "") : nothing}
        </ul>
        ${site && CAN_STORE ? this.#form(site) : nothing}
      </section>`;
  }

  #form(site: SiteInfo): TemplateResult {
    const { layers, isSynthetic, onChange } = this.workspace;
    const hasImagery = Boolean(site.center) && !isSynthetic;
    const sources = {
      ...(layers.host ? { host: "This page's imagery" } : { usgs: "USGS (United States only)" }),
      own: "Your own tile server",
      none: "No imagery",
    };
    const source = this.#source === "usgs" && layers.host ? "host" : this.#source;
    const keep = onSubmit((value) =>
      this.keeping.run(
        (call) =>
          this.#keep(site, hasImagery ? source : "none", value, call).catch((error) =>
            Promise.reject(call.signal.aborted ? error : storageFailure(error, "The imagery could not be kept")),
          ),
        (note) => {
          this.#kept = { site, note };
        },
      ),
    );
    const choose = (chosen: typeof source) => {
      this.#source = chosen;
      onChange();
    };
    return html`
      <form class="stack" @submit=${keep}>
        ${hasImagery ? menuField("Imagery to keep (Esri's may not be stored)", sources, source, choose) : nothing}
        ${
          hasImagery && source === "own"
            ? html`<div class="row">
              <label class="field grow">Tile address<input name="url" required placeholder="https://…/{z}/{x}/{y}.jpg" .value=${layers.own?.url ?? ""} /></label>
              <label class="field zoom">Top zoom<input name="zoom" type="number" required min="1" max="23" .value=${String(layers.own?.nativeZoom ?? 18)} /></label>
            </div>`
            : nothing
        }
        <button ?disabled=${this.keeping.isRunning}>Keep this site offline</button>
      </form>`;
  }

  async #keep(site: SiteInfo, source: string, value: (name: string) => string, call: CallOptions): Promise<string> {
    const { layers } = this.workspace;
    // Firefox asks the user, who may never answer.
    void navigator.storage.persist();
    if (source === "none") return "The map will show its own hillshade.";
    const imagery =
      source === "own" ? ownImagery(value("url"), Number(value("zoom"))) : (layers.host ?? (IMAGERY.usgs as Imagery));
    if (!isStorable(imagery)) throw new Error("Esri's licence does not allow it");
    const bounds = latLngBounds((site.outline as LatLon[]).map(({ lat, lon }) => [lat, lon])).pad(MARGIN_SHARE);
    const kept = await keepImagery(bounds, imagery, call);
    const own_imagery = source === "own" ? { ...imagery, nativeZoom: kept.highestZoom } : layers.own;
    this.workspace.chooseImagery({ imagery: source, own_imagery });
    return describeKept(kept);
  }
}
