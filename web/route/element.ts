import leafletCss from "leaflet/dist/leaflet.css?inline";
import { html, LitElement, nothing, type PropertyValues, type TemplateResult, unsafeCSS } from "lit";
import uplotCss from "uplot/dist/uPlot.min.css?inline";
import type { Route, SiteInfo } from "../api/index.ts";
import { droppedFiles } from "../ui/files.ts";
import sharedLayoutCss from "../ui/layout.css?inline";
import themeCss from "../ui/theme.css?inline";
import layoutCss from "./layout.css?inline";
import { IMAGERY, type Imagery } from "./map/imagery.ts";
import mapCss from "./map/map.css?inline";
import { RouteMap } from "./map/route-map.ts";
import { type Layers, layersCard } from "./panel/layers.ts";
import { OnlineTerrainFold } from "./panel/online-terrain.ts";
import { downloadBar, routeSection } from "./panel/route.ts";
import { roverSection } from "./panel/rover.ts";
import { terrainSection } from "./panel/terrain.ts";
import { TerrainOptionsFold } from "./panel/terrain-options.ts";
import { WaypointsSection } from "./panel/waypoints.ts";
import { Profile } from "./profile.ts";
import { Workspace } from "./workspace.ts";

/** The Route workspace. It fires `routechange` when `route` does. See docs/embedding.md. */
export class CairnRoute extends LitElement {
  static override styles = [leafletCss, uplotCss, themeCss, sharedLayoutCss, layoutCss, mapCss].map(unsafeCSS);

  static override properties = {
    src: {},
    waypoints: {},
    imagery: {},
    imageryCredit: { attribute: "imagery-credit" },
    imageryZoom: { attribute: "imagery-zoom", type: Number },
  };

  /** The address of a terrain file. Without it, the element opens on the synthetic site. */
  declare src?: string;
  /** As they would be pasted, one a line. */
  declare waypoints?: string;
  /** "esri", "usgs", "none", or an address with `{z}`, `{x}` and `{y}`, which then replaces the other two. */
  declare imagery?: string;
  declare imageryCredit?: string;
  /** The highest zoom at which that address has tiles. */
  declare imageryZoom?: number;

  readonly #workspace = new Workspace(() => this.requestUpdate());
  readonly #online = new OnlineTerrainFold(this.#workspace, () => this.#map);
  readonly #options = new TerrainOptionsFold(this.#workspace);
  readonly #waypoints = new WaypointsSection(this.#workspace);
  readonly #layers: Layers = { imagery: "esri", hillshade: true, drivability: true };
  #map?: RouteMap;
  #profile?: Profile;
  #isDropTarget = false;
  #seen: { site?: SiteInfo; route?: Route } = {};

  get site(): SiteInfo | undefined {
    return this.#workspace.site;
  }

  /** The route through the waypoints now shown, if there is one. */
  get route(): Route | undefined {
    return this.#workspace.planning.isRunning ? undefined : this.#workspace.route;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    if (!this.hasUpdated) return;
    // It was moved or put back: its workers start again, and take up where they were.
    const { attempt, site } = this.#workspace;
    void (site ? this.#workspace.replan() : attempt && this.#open());
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#map?.remove();
    this.#profile?.remove();
    this.#map = this.#profile = undefined;
    this.#workspace.planner.close();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has("imagery")) this.#layers.imagery = this.imagery?.includes("{") ? "host" : (this.imagery ?? "esri");
    if (!this.hasUpdated || changed.has("src")) void this.#open();
    else if (changed.has("waypoints")) void this.#readWaypoints();
    if (this.site !== this.#seen.site) this.#online.setOpen(false);
  }

  protected override render(): TemplateResult {
    const workspace = this.#workspace;
    const hasImagery = this.#online.isOpen || (this.site?.center && !workspace.origin?.isSynthetic);
    const changeLayers = (change: Partial<Layers>) => {
      Object.assign(this.#layers, change);
      this.requestUpdate();
    };
    return html`
      <div class="workspace" @dragover=${this.#onDrag} @dragleave=${this.#onDrag} @drop=${this.#onDrag}>
        <aside class="panel" aria-label="Mission">
          <slot name="header"></slot>
          <div class="sections">
            ${terrainSection(workspace, [this.#online.render(), this.#options.render()])}
            ${this.#waypoints.render()} ${routeSection(workspace)} ${roverSection(workspace)}
          </div>
          ${downloadBar(workspace)}
        </aside>
        <div class="stage" aria-busy=${workspace.planning.isRunning}>
          <div class="map" role="application" aria-label="Map"></div>
          ${this.site ? layersCard(this.#layers, hasImagery ? this.#offeredImagery() : {}, changeLayers) : nothing}
          ${this.#status()}
        </div>
        <div class="profile ${workspace.route ? "" : "empty"}">
          <div class="chart" role="img" aria-label="Height, pitch and side tilt along the route"></div>
          <p class="muted">The route's height and tilt will appear here.</p>
        </div>
        ${this.#isDropTarget ? html`<div class="drop"><p>Drop terrain, waypoints or rover settings</p></div>` : nothing}
      </div>`;
  }

  protected override updated(): void {
    if (!this.isConnected) return;
    const part = (selector: string) => this.renderRoot.querySelector(selector) as HTMLElement;
    this.#map ??= new RouteMap(part(".map"), this.#workspace, (distanceM) => this.#profile?.showCursor(distanceM));
    this.#profile ??= new Profile(part(".chart"), (distanceM) => this.#map?.mission.showCursor(distanceM));
    this.#map.update({
      ...this.#layers,
      imagery: this.#offeredImagery()[this.#layers.imagery],
      isExploring: this.#online.isOpen,
    });
    this.#profile.show(this.#workspace.route);

    const hasNewRoute = this.route !== this.#seen.route;
    this.#seen = { site: this.site, route: this.route };
    if (hasNewRoute) this.dispatchEvent(new Event("routechange"));
  }

  async #open(): Promise<void> {
    await (this.src ? this.#workspace.openTerrain([this.src]) : this.#workspace.openExample());
    await this.#readWaypoints();
  }

  async #readWaypoints(): Promise<void> {
    if (this.waypoints && this.site) await this.#workspace.readWaypoints(this.waypoints);
  }

  #offeredImagery(): Record<string, Imagery> {
    if (!this.imagery?.includes("{")) return IMAGERY;
    return {
      host: {
        name: "Imagery",
        url: this.imagery,
        nativeZoom: this.imageryZoom ?? 19,
        credit: this.imageryCredit ?? "",
      },
    };
  }

  #status(): TemplateResult | typeof nothing {
    const { loading, planning } = this.#workspace;
    const task = [loading, planning].find(({ isRunning }) => isRunning);
    if (task) {
      return html`
        <div class="card status row" role="status">
          <label class="grow">${task.progress?.stage ?? (task === loading ? "Opening the terrain" : "Planning")}
            <progress value=${task.progress?.fraction ?? nothing}></progress>
          </label>
          <button @click=${() => this.#workspace.cancel()}>Cancel</button>
        </div>`;
    }
    if (!this.#online.isOpen) return nothing;
    return html`<p class="card status">${this.#online.isDrawing ? "Drag across the ground that you want." : "Find your site, then draw a box around it."}</p>`;
  }

  async #onDrag(event: DragEvent): Promise<void> {
    const transfer = event.dataTransfer;
    if (!transfer?.types.includes("Files")) return;
    event.preventDefault();
    this.#isDropTarget = event.type === "dragover";
    this.requestUpdate();
    if (event.type === "drop") await this.#workspace.openFiles(await droppedFiles(transfer));
  }
}
