import leafletCss from "leaflet/dist/leaflet.css?inline";
import { html, nothing, type PropertyValues, type TemplateResult, unsafeCSS } from "lit";
import uplotCss from "uplot/dist/uPlot.min.css?inline";
import type { CairnError, Ground, Mission, Route, SiteInfo } from "../api/index.ts";
import { DropTarget } from "../ui/files.ts";
import sharedLayoutCss from "../ui/layout.css?inline";
import { unfold, viewSwitch } from "../ui/parts.ts";
import type { Shared } from "../ui/share.ts";
import themeCss from "../ui/theme.css?inline";
import { type Parts, WorkspaceElement } from "../ui/workspace-element.ts";
import layoutCss from "./layout.css?inline";
import fieldMapCss from "./map/field.css?inline";
import mapCss from "./map/map.css?inline";
import { surveyPreview } from "./map/preview.ts";
import { RouteMap } from "./map/route-map.ts";
import { TOOL_HINTS, type Tool } from "./map/tools.ts";
import { downloadBar, downloadNote } from "./panel/downloads.ts";
import fieldCss from "./panel/field.css?inline";
import { layersCard } from "./panel/layers.ts";
import { readout } from "./panel/readout.ts";
import { Sections } from "./panel/sections.ts";
import { numbersIn } from "./panel/terrain-options.ts";
import trialsCss from "./panel/trials.css?inline";
import { Profile } from "./profile.ts";
import sceneCss from "./scene/scene.css?inline";
import { SceneView } from "./scene/scene-view.ts";
import { sharedOf } from "./sharing.ts";
import { sourceAt } from "./state/sources.ts";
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
    trialsCss,
    fieldMapCss,
    fieldCss,
  ].map(unsafeCSS);

  static override properties = {
    src: {},
    bounds: {},
    catalogue: {},
    waypoints: {},
    imagery: {},
    imageryCredit: { attribute: "imagery-credit" },
    imageryZoom: { attribute: "imagery-zoom", type: Number },
    state: { noAccessor: true },
  };

  /** The address of a terrain file. Without it, the element opens on the synthetic site. */
  declare src?: string;
  /** Two opposite corners of the part of `src` to read: "lat,lon,lat,lon" or "x,y,x,y". */
  declare bounds?: string;
  /** The address of a catalogue of surveys, which replaces USGS's. Several are separated by spaces. */
  declare catalogue?: string;
  /** As they would be pasted, one a line. */
  declare waypoints?: string;
  /** "esri", "usgs", "none", or an address with `{z}`, `{x}` and `{y}`, which then replaces the other two. */
  declare imagery?: string;
  declare imageryCredit?: string;
  /** The highest zoom at which that address has tiles. */
  declare imageryZoom?: number;

  /** @internal */
  protected readonly workspace = new Workspace(
    () => this.requestUpdate(),
    () => this.onWorkerFailure(),
  );
  readonly #sections = new Sections(this.workspace, {
    map: () => this.#map,
    useTool: (tool) => this.#useTool(tool),
    goTo: (place) => {
      this.#map?.focusOn(place);
      this.#threeD.scene?.focusOn(place.distance_m);
      this.#profile?.showCursor(place.distance_m);
    },
    reveal: (selector) => this.find(selector).closest("section")?.scrollIntoView({ block: "start" }),
  });
  readonly #threeD = new SceneView(this.workspace, (distanceM) => this.#profile?.showCursor(distanceM));
  #tool?: Tool;
  #map?: RouteMap;
  #profile?: Profile;
  readonly #drop = new DropTarget(
    this,
    "Drop terrain, waypoints, zones, rover settings, a route to check or a driven track",
    (files) => this.workspace.openFiles(files),
  );
  #seen: { site?: SiteInfo; route?: Route; audited?: unknown; log?: unknown; isLive?: boolean; state?: string } = {};
  /** Set, and not yet opened. */
  #givenState?: string;
  /** The latest opening that the host asked for, or the first. */
  #opening?: Promise<void>;

  /** The mission and the address of its terrain, as a query string. It is empty for terrain from this computer. */
  get state(): string {
    return this.#givenState ?? this.workspace.link ?? "";
  }

  set state(state: string) {
    this.#givenState = state || undefined;
    if (state) this.requestUpdate("state", null);
  }

  get site(): SiteInfo | undefined {
    return this.workspace.site;
  }

  /** The route through the waypoints now shown, if there is one. */
  get route(): Route | undefined {
    return this.workspace.planning.current;
  }

  /** As `Planner.plan` takes it. */
  get mission(): Mission {
    return this.workspace.mission;
  }

  /** The site as plain grids, for this rover and these zones. It waits for one that is being opened. */
  async readGround(): Promise<Ground | undefined> {
    await this.#opening;
    await this.workspace.opened();
    if (!this.site) return undefined;
    const { rover, zones } = await this.workspace.acceptedMission().catch((error) => {
      throw new Error(`Correct Route's rover first. ${this.workspace.describe(error)}`);
    });
    return this.workspace.planner.ground({ rover, zones });
  }

  protected override resume(): void {
    const { site, attempt, opening } = this.workspace;
    const hasLostLoad = (opening.error as CairnError | undefined)?.code === "worker_failed";
    this.workspace.resume();
    if (attempt && hasLostLoad) void this.workspace.openTerrain(attempt);
    else if (!site) this.#opening = this.#open();
    this.#map?.repaint();
  }

  protected override release(): void {
    this.#map?.remove();
    this.#profile?.remove();
    this.#map = this.#profile = undefined;
    this.#threeD.release();
    this.#sections.online.search?.clear();
    this.workspace.close();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    const { layers } = this.workspace;
    const url = this.imagery?.includes("{") ? this.imagery : undefined;
    layers.host = url
      ? { name: "Imagery", url, nativeZoom: this.imageryZoom ?? 19, credit: this.imageryCredit ?? "" }
      : undefined;
    if (changed.has("imagery")) {
      layers.usual = url ? "host" : (this.imagery ?? "esri");
      this.workspace.chooseImagery({ imagery: undefined });
    }
    this.workspace.catalogue = this.catalogue?.match(/\S+/g) ?? undefined;
    const hasNewSource = changed.has("src") || (changed.has("bounds") && Boolean(this.src));
    if (this.hasUpdated && hasNewSource && !changed.has("state")) this.#givenState = undefined;
    if (!this.hasUpdated || hasNewSource || changed.has("state")) this.#opening = this.#open();
    else if (changed.has("waypoints")) void this.#readWaypoints();
    if (this.site !== this.#seen.site) {
      // The opening example must not interrupt someone who is already looking for terrain.
      if (this.#seen.site || !this.workspace.isSynthetic) this.#sections.online.setOpen(false);
      this.#tool = undefined;
    }
    if (this.#sections.online.isOpen && this.#threeD.isOpen) this.#threeD.setOpen(false);
  }

  protected override share(): Shared {
    return sharedOf(this.workspace, this.state);
  }

  protected override parts(): Parts {
    const workspace = this.workspace;
    return {
      label: "Mission",
      drop: this.#drop,
      panel: this.#sections.render(Boolean(this.readOnly), this.#tool),
      footer: downloadBar(workspace),
      footnote: downloadNote(workspace),
      messages: [...this.#sections.messages, this.#threeD.error],
      tasks: this.#sections.tasks,
      stage: html`
        <div class="stage" aria-busy=${workspace.planning.isPending}>
          <div class="map zoomable" role="application" aria-label="Map" ?inert=${this.#threeD.isOpen}></div>
          ${this.#threeD.render()} ${this.site ? this.#viewControls() : nothing}
          ${surveyPreview(workspace.preview)} ${this.#hint()}
        </div>
        <div class="profile ${workspace.shownRoute && !workspace.preview ? "" : "empty"}">
          <div class="chart" role="img" aria-label="Height, pitch, side tilt and margin along the route"></div>
          <p class="muted">The route's height and tilt will appear here.</p>
        </div>
        ${readout(workspace)}`,
    };
  }

  protected override updated(): void {
    if (!this.isConnected) return;
    this.#map ??= new RouteMap(this.find(".map"), this.workspace, (distanceM) => this.#profile?.showCursor(distanceM));
    this.#profile ??= new Profile(this.find(".chart"), (distanceM) => {
      this.#map?.mission.showCursor(distanceM);
      if (distanceM !== undefined && !this.#threeD.scene?.isDriving) this.#threeD.scene?.moveRover(distanceM);
    });
    const { isOpen: isExploring, search: searched } = this.#sections.online;
    this.#map.update({ isExploring, searched, tool: this.#tool, isReadOnly: Boolean(this.readOnly) });
    this.#profile.show(this.workspace.shownRoute);
    this.#threeD.update(this.renderRoot);

    const audited = this.workspace.audit.file;
    if (audited && audited !== this.#seen.audited) this.find(".sections").scrollTo(0, 0);
    const before = this.#seen;
    const [log, isLive] = [this.workspace.track.opened, this.workspace.field.live.isOn];
    this.#seen = { site: this.site, route: this.route, audited, log, isLive, state: this.state };
    if (isLive && !before.isLive) this.#showMap();
    if ((log && log !== before.log) || (before.isLive && !isLive && this.workspace.track.file)) this.#showTrack();
    if (this.route !== before.route) this.dispatchEvent(new Event("routechange"));
    if (!this.#givenState && this.#seen.state !== (before.state ?? "")) this.dispatchEvent(new Event("statechange"));
  }

  protected override onKey(event: KeyboardEvent): void {
    super.onKey(event);
    if (event.key !== "Escape") return;
    this.#useTool();
    this.#sections.online.setDrawing(false);
  }

  async #open(): Promise<void> {
    const state = this.#givenState;
    if (state) {
      await this.workspace.openLink(state);
      await this.workspace.limits.settled();
      if (this.#givenState !== state || !this.isConnected) return;
      this.#givenState = undefined;
      // The host page made this change, so it fires no `statechange`.
      this.#seen.state = this.state;
      return;
    }
    const { src, waypoints, workspace } = this;
    // An empty `src` asks for the synthetic site, whatever was autosaved.
    const isAsked = typeof src === "string" || Boolean(this.site);
    if (!isAsked && (await workspace.restore())) return this.#readWaypoints();
    await workspace.openTerrain({
      source: src ? sourceAt(src) : { address: {} },
      options: src && this.bounds ? { bounds: numbersIn(this.bounds) } : undefined,
      files: { waypoints: waypoints ? [{ data: waypoints }] : [] },
      from: isAsked ? "link" : "starter",
    });
  }

  async #readWaypoints(): Promise<void> {
    if (this.waypoints && this.isConnected) await this.workspace.read({ waypoints: [{ data: this.waypoints }] });
  }

  /** Chooses a drawing tool, which is deselected after one use. */
  #useTool(tool?: Tool): void {
    const onDone = (result: never) => {
      this.#useTool();
      tool?.onDone(result);
    };
    this.#tool = tool && ({ ...tool, onDone } as Tool);
    if (tool) {
      this.#showMap();
      this.#map?.leaflet.getContainer().focus();
    }
    this.requestUpdate();
  }

  #showMap(): void {
    this.#threeD.setOpen(false);
    this.#map?.reveal();
  }

  #showTrack(): void {
    const fold = this.find<HTMLElement | null>(".driven-track");
    unfold(fold);
    fold?.scrollIntoView({ block: "start" });
  }

  #viewControls(): TemplateResult {
    const is3d = this.#threeD.isOpen;
    return html`
      ${viewSwitch(is3d, (wants3d) => this.#threeD.setOpen(wants3d))}
      ${is3d ? nothing : layersCard(this.workspace, this.#sections.online.isOpen)}`;
  }

  #hint(): TemplateResult | typeof nothing {
    if (this.#tool) {
      return html`<div class="card status row"><span class="grow">${this.#tool.hint ?? TOOL_HINTS[this.#tool.kind]}</span><button @click=${() => this.#useTool()}>Cancel</button></div>`;
    }
    if (!this.#sections.online.isOpen || (this.#sections.online.search?.box && !this.#sections.online.isDrawing))
      return nothing;
    return html`<p class="card status">${this.#sections.online.isDrawing ? "Drag across the ground that you want." : "Find your site, then draw a box around it."}</p>`;
  }
}
