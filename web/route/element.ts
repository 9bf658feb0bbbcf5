import leafletCss from "leaflet/dist/leaflet.css?inline";
import { html, nothing, type PropertyValues, type TemplateResult, unsafeCSS } from "lit";
import uplotCss from "uplot/dist/uPlot.min.css?inline";
import type { CairnError, Ground, Mission, Route, SiteInfo } from "../api/index.ts";
import { DropTarget } from "../ui/files.ts";
import sharedLayoutCss from "../ui/layout.css?inline";
import { errorNotice, progressCard, viewSwitch } from "../ui/parts.ts";
import type { Shared } from "../ui/share.ts";
import themeCss from "../ui/theme.css?inline";
import { type Parts, WorkspaceElement } from "../ui/workspace-element.ts";
import layoutCss from "./layout.css?inline";
import type { Layers } from "./map/layers.ts";
import mapCss from "./map/map.css?inline";
import { surveyPreview } from "./map/preview.ts";
import { RouteMap } from "./map/route-map.ts";
import { TOOL_HINTS, type Tool } from "./map/tools.ts";
import { downloadBar } from "./panel/downloads.ts";
import { auditSection, type GoTo } from "./panel/findings.ts";
import { layersCard } from "./panel/layers.ts";
import { OfflineSection } from "./panel/offline.ts";
import { OnlineTerrainFold } from "./panel/online-terrain.ts";
import { ResumeFold } from "./panel/resume.ts";
import { routeSection } from "./panel/route.ts";
import { roverSection } from "./panel/rover.ts";
import stressCss from "./panel/stress.css?inline";
import { stressSection } from "./panel/stress.ts";
import { terrainSection } from "./panel/terrain.ts";
import { TerrainOptionsFold } from "./panel/terrain-options.ts";
import { WaypointsSection } from "./panel/waypoints.ts";
import { zonesSection } from "./panel/zones.ts";
import { Profile } from "./profile.ts";
import sceneCss from "./scene/scene.css?inline";
import { SceneView } from "./scene/scene-view.ts";
import { Autosave } from "./state/autosave.ts";
import { Workspace } from "./workspace.ts";

/** The Route workspace. It fires `routechange` and `statechange` when those change. See docs/embedding.md. */
export class CairnRoute extends WorkspaceElement {
  static override styles = [
    leafletCss,
    uplotCss,
    themeCss,
    sharedLayoutCss,
    layoutCss,
    mapCss,
    sceneCss,
    stressCss,
  ].map(unsafeCSS);

  static override properties = {
    src: {},
    waypoints: {},
    imagery: {},
    imageryCredit: { attribute: "imagery-credit" },
    imageryZoom: { attribute: "imagery-zoom", type: Number },
    autosave: {},
    state: { noAccessor: true },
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
  /** A name under which to keep the work in this browser. Without `src`, the element opens on what was kept. */
  declare autosave?: string;

  readonly #workspace = new Workspace(
    () => this.requestUpdate(),
    (error) => this.onWorkerFailure(error),
  );
  readonly #online = new OnlineTerrainFold(this.#workspace, () => this.#map);
  readonly #options = new TerrainOptionsFold(this.#workspace);
  readonly #waypoints = new WaypointsSection(this.#workspace);
  readonly #resume = new ResumeFold(this.#workspace, (tool) => this.#useTool(tool));
  readonly #offline = new OfflineSection(this.#workspace);
  readonly #threeD = new SceneView(this.#workspace, (distanceM) => this.#profile?.showCursor(distanceM));
  #autosave?: Autosave;
  #tool?: Tool;
  #map?: RouteMap;
  #profile?: Profile;
  readonly #drop = new DropTarget(this, "Drop terrain, waypoints, zones, rover settings or a route to check", (files) =>
    this.#workspace.openFiles(files),
  );
  #seen: { site?: SiteInfo; route?: Route; audited?: unknown; state?: string } = {};
  /** Set, and not yet opened. */
  #givenState?: string;

  constructor() {
    super();
    this.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /** The mission and the address of its terrain, as a query string. It is empty for terrain from this computer. */
  get state(): string {
    return this.#givenState ?? this.#workspace.link ?? "";
  }

  set state(state: string) {
    this.#givenState = state || undefined;
    if (state) this.requestUpdate("state", null);
  }

  get site(): SiteInfo | undefined {
    return this.#workspace.site;
  }

  /** The route through the waypoints now shown, if there is one. */
  get route(): Route | undefined {
    const { isRunning, route } = this.#workspace.planning;
    return isRunning ? undefined : route;
  }

  /** As `Planner.plan` takes it. */
  get mission(): Mission {
    return this.#workspace.mission;
  }

  /** The site now open as plain grids, for this rover and these zones. */
  async readGround(): Promise<Ground | undefined> {
    const { rover, zones } = this.mission;
    return this.site && this.#workspace.planner.ground({ rover, zones });
  }

  protected override resume(): void {
    const { site, attempt, loading } = this.#workspace;
    const hasLostLoad = (loading.error as CairnError | undefined)?.code === "worker_failed";
    if (attempt && hasLostLoad)
      void this.#workspace.open(attempt.origin, attempt.options).then(() => (site ? undefined : this.#readWaypoints()));
    else if (!site) void this.#open();
    if (site) this.#workspace.resume();
    this.#map?.repaint();
  }

  protected override release(): void {
    this.#map?.remove();
    this.#profile?.remove();
    this.#map = this.#profile = undefined;
    this.#threeD.release();
    this.#workspace.close();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    const { layers } = this.#workspace;
    const url = this.imagery?.includes("{") ? this.imagery : undefined;
    layers.host = url
      ? { name: "Imagery", url, nativeZoom: this.imageryZoom ?? 19, credit: this.imageryCredit ?? "" }
      : undefined;
    if (changed.has("imagery")) layers.imagery = url ? "host" : (this.imagery ?? "esri");
    if (!this.hasUpdated && typeof this.autosave === "string")
      this.#autosave = new Autosave(this.autosave || "cairn", this.#workspace);
    if (this.hasUpdated && changed.has("src") && !changed.has("state")) this.#givenState = undefined;
    if (!this.hasUpdated || changed.has("src") || changed.has("state")) void this.#open();
    else if (changed.has("waypoints")) void this.#readWaypoints();
    if (this.site !== this.#seen.site) {
      this.#online.setOpen(false);
      this.#tool = undefined;
    }
    if (this.#online.isOpen && this.#threeD.isOpen) this.#threeD.setOpen(false);
  }

  protected override share(): Shared {
    const obstacle =
      "A link cannot carry terrain that is on this computer. Send the file that Save writes, or put it on a server and open it by its address.";
    // A tile address stays out, since it may hold a key.
    const { imagery } = this.#workspace.layers;
    if (this.state) return { state: this.state, attributes: ["none", "usgs"].includes(imagery) ? { imagery } : {} };
    return { obstacle: this.site ? obstacle : "No terrain is open yet." };
  }

  protected override parts(): Parts {
    const workspace = this.#workspace;
    const goTo: GoTo = (place) => {
      this.#map?.focusOn(place);
      this.#threeD.scene?.focusOn(place.distance_m);
      this.#profile?.showCursor(place.distance_m);
    };
    const forEditors = (render: () => unknown) => (this.readOnly ? nothing : render());
    return {
      label: "Mission",
      drop: this.#drop,
      panel: html`
        <div class="sections">
          ${auditSection(workspace, goTo)}
          ${terrainSection(workspace, [errorNotice(this.#autosave?.error), forEditors(() => [this.#online.render(), this.#options.render()])])}
          ${this.#waypoints.render(Boolean(this.readOnly))} ${routeSection(
            workspace,
            goTo,
            forEditors(() => this.#resume.render()),
          )}
          ${forEditors(() => [
            zonesSection(workspace, this.#tool, (tool) => this.#useTool(tool)),
            roverSection(workspace),
            stressSection(workspace),
            this.#autosave ? this.#offline.render(this.#autosave) : nothing,
          ])}
        </div>
        ${downloadBar(workspace)}`,
      stage: html`
        <div class="stage" aria-busy=${workspace.planning.isRunning}>
          <div class="map zoomable" role="application" aria-label="Map" ?inert=${this.#threeD.isOpen}></div>
          ${this.#threeD.render()} ${this.site ? this.#viewControls() : nothing}
          ${surveyPreview(workspace.preview)} ${this.#status()}
        </div>
        <div class="profile ${workspace.shownRoute && !workspace.preview ? "" : "empty"}">
          <div class="chart" role="img" aria-label="Height, pitch and side tilt along the route"></div>
          <p class="muted">The route's height and tilt will appear here.</p>
        </div>`,
    };
  }

  protected override updated(): void {
    if (!this.isConnected) return;
    this.#map ??= new RouteMap(this.find(".map"), this.#workspace, (distanceM) => this.#profile?.showCursor(distanceM));
    this.#profile ??= new Profile(this.find(".chart"), (distanceM) => {
      this.#map?.mission.showCursor(distanceM);
      if (distanceM !== undefined && !this.#threeD.scene?.isDriving) this.#threeD.scene?.moveRover(distanceM);
    });
    this.#map.update({ isExploring: this.#online.isOpen, tool: this.#tool, isReadOnly: Boolean(this.readOnly) });
    this.#profile.show(this.#workspace.shownRoute);
    this.#threeD.update(this.renderRoot);
    void this.#autosave?.save();

    const audited = this.#workspace.audit.file;
    if (audited && audited !== this.#seen.audited) this.find(".sections").scrollTo(0, 0);
    const before = this.#seen;
    this.#seen = { site: this.site, route: this.route, audited, state: this.state };
    if (this.route !== before.route) this.dispatchEvent(new Event("routechange"));
    if (!this.#givenState && this.#seen.state !== (before.state ?? "")) this.dispatchEvent(new Event("statechange"));
  }

  async #open(): Promise<void> {
    const state = this.#givenState;
    if (state) {
      await this.#workspace.openLink(state);
      if (this.#givenState !== state || !this.isConnected) return;
      this.#givenState = undefined;
      // It is the host's doing, and so fires no `statechange`.
      this.#seen.state = this.state;
      return;
    }
    if (this.src) await this.#workspace.openTerrain([this.src]);
    else await (this.#autosave?.restore(this) ?? this.#workspace.openExample());
    await this.#readWaypoints();
  }

  async #readWaypoints(): Promise<void> {
    if (this.waypoints && this.site && this.isConnected) await this.#workspace.readWaypoints(this.waypoints);
  }

  /** A tool is put down once it has been used. */
  #useTool(tool?: Tool): void {
    const onDone = (result: never) => {
      this.#useTool();
      tool?.onDone(result);
    };
    this.#tool = tool && ({ ...tool, onDone } as Tool);
    if (tool) this.#threeD.setOpen(false);
    if (tool) this.#map?.leaflet.getContainer().focus();
    this.requestUpdate();
  }

  #viewControls(): TemplateResult {
    const { layers, origin } = this.#workspace;
    const is3d = this.#threeD.isOpen;
    const hasImagery = this.#online.isOpen || (Boolean(this.site?.center) && !origin?.isSynthetic);
    const changeLayers = (change: Partial<Layers>) => {
      Object.assign(layers, change);
      this.requestUpdate();
    };
    return html`
      ${viewSwitch(is3d, (wants3d) => this.#threeD.setOpen(wants3d))}
      ${is3d ? nothing : layersCard(layers, hasImagery, changeLayers)}`;
  }

  #status(): TemplateResult | typeof nothing {
    const { loading, planning, audit, saving, stress } = this.#workspace;
    const { keeping } = this.#offline;
    const task = [loading, saving, audit, planning, planning.comparing, stress, keeping].find(
      ({ isRunning }) => isRunning,
    );
    if (this.#tool) {
      return html`<div class="card status row"><span class="grow">${TOOL_HINTS[this.#tool.kind]}</span><button @click=${() => this.#useTool()}>Cancel</button></div>`;
    }
    if (task) {
      const cancel = () => (task === planning ? planning.clear() : task === audit ? audit.close() : task.cancel());
      return progressCard(task.progress, task === loading ? "Opening the terrain" : "Working", cancel);
    }
    if (!this.#online.isOpen) return nothing;
    return html`<p class="card status">${this.#online.isDrawing ? "Drag across the ground that you want." : "Find your site, then draw a box around it."}</p>`;
  }

  #onKey(event: KeyboardEvent): void {
    if (event.key === "Escape") this.#useTool();
    const key = event.key.toLowerCase();
    // A text box has an undo of its own.
    const isTyping = (event.composedPath()[0] as Element).matches("input:not([type=checkbox]), textarea");
    if (this.readOnly || isTyping || !(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) this.#workspace.draft.redo();
    else this.#workspace.draft.undo();
  }
}
