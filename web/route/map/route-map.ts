import {
  Control,
  control,
  DomEvent,
  type LatLngBounds,
  Map as LeafletMap,
  latLngBounds,
  polygon,
  type TileLayer,
} from "leaflet";
import { html, render } from "lit";
import type { LatLon, Position, Rover, SiteInfo } from "../../api/index.ts";
import { icon, textElement } from "../../ui/parts.ts";
import { NO_PLAN, type Terrain } from "../state/document.ts";
import type { ZoneKind } from "../state/draft.ts";
import { creditsOf, droppedFrom } from "../words.ts";
import type { Workspace } from "../workspace.ts";
import { drawBox } from "./box-tool.ts";
import { CorridorLayer } from "./corridor-layer.ts";
import { FieldLayers } from "./field-layers.ts";
import { FindingsLayer } from "./findings-layer.ts";
import { HeatLayer } from "./heat-layer.ts";
import { type Imagery, imageryLayer, MAX_ZOOM } from "./imagery.ts";
import { MissionLayer } from "./mission-layer.ts";
import { groundPainter, overlayPainter, type Painter } from "./palette.ts";
import { GEOGRAPHIC, projectionFor } from "./projection.ts";
import { type Searched, SurveyLayer } from "./survey-layer.ts";
import { TerrainLayer, type TerrainStyle } from "./terrain-layer.ts";
import { Sketch, type Tool } from "./tools.ts";
import { TracksLayer } from "./tracks-layer.ts";
import { ZoneLayer } from "./zone-layer.ts";

export type Bounds = [south: number, west: number, north: number, east: number];

export interface MapSettings {
  /** The user is looking for new terrain, so the map shows the world and clicks add no waypoints. */
  isExploring: boolean;
  searched?: Searched;
  tool?: Tool;
  isReadOnly: boolean;
}

function toBounds(box: LatLngBounds): Bounds {
  const [southWest, northEast] = [box.getSouthWest().wrap(), box.getNorthEast().wrap()];
  return [southWest.lat, southWest.lng, northEast.lat, northEast.lng];
}

function creditHtml(credit: Terrain["credit"]): string {
  if (!credit?.text) return "";
  if (!credit.url) return textElement(credit.text).outerHTML;
  return Object.assign(document.createElement("a"), { href: credit.url, target: "_blank", textContent: credit.text })
    .outerHTML;
}

function buttonControl(label: string, onClick: () => void): Control {
  const bar = Object.assign(document.createElement("div"), { className: "leaflet-bar" });
  render(html`<button aria-label=${label} title=${label} @click=${onClick}>${icon("frame")}</button>`, bar);
  DomEvent.disableClickPropagation(bar);
  return Object.assign(new Control({ position: "topleft" }), { onAdd: () => bar });
}

/** Keeps a Leaflet map in step with the workspace. */
export class RouteMap {
  readonly leaflet: LeafletMap;
  readonly mission: MissionLayer;
  readonly #outline = polygon([], { className: "outline", interactive: false });
  readonly #zones: ZoneLayer;
  readonly #softZones: ZoneLayer;
  readonly #field: FieldLayers;
  readonly #findings: FindingsLayer;
  readonly #corridor: CorridorLayer;
  readonly #tracks: TracksLayer;
  readonly #heat: HeatLayer;
  readonly #surveys: SurveyLayer;
  readonly #resizing: ResizeObserver;
  #sketch?: Sketch;
  #projection = GEOGRAPHIC;
  #imagery?: TileLayer;
  #ground?: TerrainLayer;
  #overlay?: TerrainLayer;
  #credit = "";
  #hasGoneToPlace = false;
  /** The view is still the one that shows the whole site. */
  #isFitted = false;
  #addsWaypoints = false;
  /** What the layers show now, so that only what has changed is redrawn. */
  #shown: { site?: SiteInfo; imagery?: Imagery; rover?: Rover; look?: string; places?: unknown } = {};

  constructor(
    container: HTMLElement,
    private readonly workspace: Workspace,
    onHover: (distanceM?: number) => void,
  ) {
    this.leaflet = new LeafletMap(container, {
      maxZoom: MAX_ZOOM,
      minZoom: 2,
      zoomSnap: 0.1,
      doubleClickZoom: false,
      worldCopyJump: true,
      // The observer below does that. Leaflet's own would count as a move by the user.
      trackResize: false,
    });
    this.leaflet.setView([0, 0], 2).attributionControl.setPrefix(false);
    control.scale({ imperial: false }).addTo(this.leaflet);
    buttonControl("Show the whole site", () => this.#fitSite()).addTo(this.leaflet);
    // A long credit is cut to one line until it has the focus.
    this.leaflet.attributionControl.getContainer()?.setAttribute("tabindex", "-1");
    this.#outline.addTo(this.leaflet);
    const { draft, work } = workspace;
    const zoneLayer = (kind: ZoneKind) =>
      new ZoneLayer(this.leaflet, kind, (index, zone) => draft.changeZone(kind, index, zone));
    [this.#softZones, this.#zones] = [zoneLayer("soft_zones"), zoneLayer("zones")];
    this.mission = new MissionLayer(this.leaflet, {
      onMove: (index, position) => draft.moveWaypoint(index, position, `waypoint ${index}`),
      onMoveRover: (from) => draft.edit({ from }, "rover"),
      onDrop: () => {
        work.history.endGesture();
        workspace.planning.drop();
      },
      onHover,
    });
    this.#findings = new FindingsLayer(this.leaflet);
    this.#corridor = new CorridorLayer(this.leaflet);
    this.#tracks = new TracksLayer(this.leaflet);
    this.#heat = new HeatLayer(this.leaflet);
    this.#field = new FieldLayers(this.leaflet, workspace);
    this.#surveys = new SurveyLayer(this.leaflet);
    this.leaflet.on("click", ({ latlng, originalEvent }) => {
      if (this.#sketch) this.#sketch.click(latlng);
      // The second click of a double click that closed a zone is not a waypoint.
      else if (this.#shown.site && this.#addsWaypoints && originalEvent.detail < 2)
        draft.addWaypoint(this.#projection.fromMap(latlng.wrap()));
    });
    this.leaflet.on("keydown", ({ originalEvent }) => originalEvent.key === "Enter" && this.#sketch?.finish());
    this.leaflet.on("moveend", () => {
      this.#isFitted = false;
    });
    this.#resizing = new ResizeObserver(() => {
      // Hidden behind another tab, it keeps its view.
      if (container.clientHeight === 0) return;
      const followsSize = this.leaflet.getSize().y === 0 || this.#isFitted;
      this.leaflet.invalidateSize();
      if (followsSize) this.#fitSite();
    });
    this.#resizing.observe(container);
  }

  update({ isExploring, searched, tool, isReadOnly }: MapSettings): void {
    const { site, isSynthetic, rover, layers, places } = this.workspace;
    const { source: imagery, hillshade, drivability } = layers;
    const isOnEarth = Boolean(site?.center) && !isSynthetic;
    // A made-up or unplaced site must not be seen against real imagery.
    const next = {
      site: isExploring && !isOnEarth ? undefined : site,
      imagery: isExploring || isOnEarth ? imagery : undefined,
      rover,
      places: places.last,
    };
    const look = JSON.stringify([hillshade, drivability, Boolean(next.imagery)]);
    const ground = () => this.#look(groundPainter(hillshade));
    const overlay = () => this.#look(overlayPainter(hillshade && Boolean(next.imagery), drivability));

    if (next.site !== this.#shown.site || next.places !== this.#shown.places)
      this.#projection = projectionFor(next.site, next.places);
    if (next.site !== this.#shown.site) {
      this.#showSite(next.site, ground(), overlay());
      if (!isExploring || !this.#hasGoneToPlace) this.#fitSite();
    } else {
      if (look !== this.#shown.look) this.#ground?.setLook(ground());
      if (look !== this.#shown.look || rover !== this.#shown.rover) this.#overlay?.setLook(overlay());
    }
    if (JSON.stringify(next.imagery) !== JSON.stringify(this.#shown.imagery)) {
      this.#imagery?.remove();
      this.#imagery = next.imagery && imageryLayer(next.imagery).addTo(this.leaflet);
    }
    this.#shown = { ...next, look };
    const isListening = this.workspace.field.live.isOn;
    this.#addsWaypoints = !isExploring && !isReadOnly && !isListening;
    this.leaflet.getContainer().classList.toggle("listening", isListening);
    if (tool !== this.#sketch?.tool) {
      this.#sketch?.remove();
      this.#sketch = tool && new Sketch(tool, this.leaflet, this.#projection);
      this.leaflet.getContainer().classList.toggle("sketching", Boolean(tool));
    }
    this.#showMission();
    this.#surveys.show(searched);
  }

  /** At the next update, for tiles that a dead worker did not draw. */
  repaint(): void {
    this.#shown.look = undefined;
  }

  /** On a phone, the panel can push the map off the screen. */
  reveal(): void {
    this.leaflet.getContainer().scrollIntoView({ block: "nearest" });
  }

  /** Brings a place on the site into the middle, near enough to see a rock. */
  focusOn(position: Position): void {
    const place = this.#projection.toMap(position);
    this.reveal();
    if (place) this.leaflet.setView(place, Math.max(this.leaflet.getZoom(), 19), { animate: false });
  }

  goTo({ lat, lon }: LatLon): void {
    this.reveal();
    this.#hasGoneToPlace = true;
    this.leaflet.setView([lat, lon], 15, { animate: false });
  }

  viewBounds(): Bounds {
    return toBounds(this.leaflet.getBounds());
  }

  drawBox(signal: AbortSignal, onDrawn: (bounds: Bounds) => void): void {
    this.reveal();
    drawBox(this.leaflet, signal, (box) => onDrawn(toBounds(box)));
  }

  remove(): void {
    this.#resizing.disconnect();
    this.leaflet.remove();
  }

  #showMission(): void {
    const { draft, planning, audit, shownRoute } = this.workspace;
    const projection = this.#projection;
    const { waypoints, zones, soft_zones = NO_PLAN.zones, from } = this.#shown.site ? draft.plan : NO_PLAN;
    const route = this.#shown.site && shownRoute;
    const isOfPlan = this.#shown.site && !audit.file;
    const [rival, blockage] = isOfPlan ? [planning.rival.current, planning.blockage] : [];
    this.#softZones.show(soft_zones, projection);
    this.#zones.show(zones, projection);
    this.mission.show({ projection, waypoints, from, route, faulty: planning.faulty, dropped: droppedFrom(route) });
    this.#field.show(projection, Boolean(this.#shown.site));
    this.#findings.show({ route, rival, blockage }, projection);
    this.#corridor.show(route, projection);
    this.#tracks.show(this.#shown.site && this.workspace.rehearsal.current, projection);
    this.#heat.show(this.#shown.site && this.workspace.stress.current, projection);
  }

  #look(paint: Painter): TerrainStyle {
    const { planner, limits } = this.workspace;
    return { paint, draw: async (view, signal) => planner.draw(view, (await limits.settled())?.rover, { signal }) };
  }

  #showSite(site: SiteInfo | undefined, ground: TerrainStyle, overlay: TerrainStyle): void {
    this.#ground?.remove();
    this.#overlay?.remove();
    this.#ground = this.#overlay = undefined;
    this.leaflet.attributionControl.removeAttribution(this.#credit);
    const corners = site?.outline.flatMap((corner) => this.#projection.toMap(corner) ?? []) ?? [];
    this.#outline.setLatLngs(corners);
    if (!site) return;
    this.#ground = new TerrainLayer(latLngBounds(corners), 1, this.#projection, ground).addTo(this.leaflet);
    this.#overlay = new TerrainLayer(latLngBounds(corners), 3, this.#projection, overlay).addTo(this.leaflet);
    this.#credit = creditHtml(this.workspace.terrain?.credit ?? { text: creditsOf(site) });
    this.leaflet.attributionControl.addAttribution(this.#credit);
  }

  #fitSite(): void {
    if (this.#outline.isEmpty()) return;
    this.leaflet.fitBounds(this.#outline.getBounds(), { padding: [12, 18], animate: false });
    this.#isFitted = true;
  }
}
