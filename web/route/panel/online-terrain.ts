import { html, nothing, type TemplateResult } from "lit";
import { TILE_SOURCES, type TileSource } from "../../api/index.ts";
import { inputError, inputValue, onSubmit } from "../../ui/parts.ts";
import { Task } from "../../ui/task.ts";
import type { Bounds, RouteMap } from "../map/route-map.ts";
import { sourceAt } from "../state/sources.ts";
import type { SurveySearch } from "../state/survey-search.ts";
import type { Workspace } from "../workspace.ts";

const SOURCE_NAMES = {
  best: "LiDAR, where there is any",
  aws: "AWS Terrain Tiles",
  mapterhorn: "Mapterhorn tiles",
  custom: "Tiles from another server",
};

/** Terrain from public surveys, from tiles anywhere on Earth, or from a file's address. */
export class OnlineTerrainFold {
  /** While the fold is open, the map is for finding terrain. */
  isOpen = false;
  /** Not there until the user first asks for one. */
  search?: SurveySearch;
  #surveys?: typeof import("./surveys.ts");
  readonly #locating: Task;
  #source: keyof typeof SOURCE_NAMES = "best";
  #address = "";
  readonly #custom: TileSource = { url: "", max_zoom: 14 };
  #drawing?: AbortController;

  constructor(
    private readonly workspace: Workspace,
    private readonly map: () => RouteMap | undefined,
  ) {
    this.#locating = new Task(workspace.onChange);
  }

  get isDrawing(): boolean {
    return this.#drawing !== undefined;
  }

  setOpen(isOpen: boolean): void {
    this.isOpen = isOpen;
    if (!isOpen) this.#forgetSearch();
    this.setDrawing(false);
  }

  render(): TemplateResult {
    const chooseSource = (event: Event) => {
      this.#source = inputValue(event) as keyof typeof SOURCE_NAMES;
      this.#forgetSearch();
    };
    const canList = this.#source === "best" && !this.search?.box;
    return html`
      <details .open=${this.isOpen} @toggle=${(event: Event) => this.setOpen((event.target as HTMLDetailsElement).open)}>
        <summary>Get terrain online</summary>
        <div class="stack">
          <form class="row" @submit=${onSubmit((value) => this.#goTo(value("place")))}>
            <input class="grow" name="place" required aria-label="Coordinate to go to" placeholder="38.4064, -110.7919" />
            <button>Go there</button>
          </form>
          ${inputError(this.#locating.error?.message)}
          <select aria-label="Terrain source" @change=${chooseSource}>
            ${Object.entries(SOURCE_NAMES).map(([key, name]) => html`<option value=${key}>${name}</option>`)}
          </select>
          ${this.#source === "custom" ? this.#customFields() : nothing}
          <div class="row">
            <button class="grow primary" aria-pressed=${this.isDrawing} @click=${() => this.setDrawing(!this.isDrawing)}>
              ${this.isDrawing ? "Stop drawing" : "Draw a box"}
            </button>
            <button class="grow" @click=${() => this.#load(this.map()?.viewBounds())}>Use this view</button>
          </div>
          ${canList ? html`<p class="muted"><button class="place" @click=${() => this.#listSurveys()}>Show the surveys in this view</button></p>` : nothing}
          ${this.search && this.#surveys?.searchResults(this.search, this.workspace)}
          <form class="row" @submit=${onSubmit(() => this.#openAddress())}>
            <input class="grow" type="url" required aria-label="Address of a terrain file" placeholder="Or a file: https://…/survey.laz"
              title="A COPC file, an ept.json or a GeoTIFF is read only within the box that you draw"
              @input=${(event: Event) => (this.#address = inputValue(event).trim())} />
            <button>Open</button>
          </form>
        </div>
      </details>`;
  }

  #customFields(): TemplateResult {
    const set = (change: Partial<TileSource>) => Object.assign(this.#custom, change);
    return html`
      <label class="field">Terrarium or Terrain-RGB address
        <input .value=${this.#custom.url} placeholder="https://…/{z}/{x}/{y}.png" @input=${(event: Event) => set({ url: inputValue(event).trim() })} />
      </label>
      <label class="field">Highest zoom
        <input type="number" min="0" max="22" .value=${String(this.#custom.max_zoom)}
          @input=${(event: Event) => set({ max_zoom: Number(inputValue(event)) })} />
      </label>`;
  }

  #goTo(text: string): Promise<void> {
    return this.#locating.run(
      async () => {
        const [place] = (await this.workspace.planner.readWaypoints(text, { frame: "geographic" })).waypoints;
        if (place && "lat" in place) return place;
        throw new Error("Give a latitude and longitude, or UTM with its zone.");
      },
      (place) => {
        this.map()?.goTo(place);
        if (this.#source === "best" && !this.#address) this.#listSurveys();
      },
    );
  }

  #withSearch(act: (search: SurveySearch) => void): void {
    const { workspace } = this;
    void this.#locating.run(
      () => import("./surveys.ts"),
      (surveys) => {
        this.#surveys = surveys;
        this.search ??= new surveys.SurveySearch(workspace.planner, () => workspace.catalogue, workspace.onChange);
        act(this.search);
      },
    );
  }

  #forgetSearch(): void {
    this.#locating.cancel();
    this.search?.clear();
  }

  #listSurveys(): void {
    const view = this.map()?.viewBounds();
    if (view) this.#withSearch((search) => search.listIn(view));
  }

  #openAddress(): void {
    const box = this.search?.box;
    if (box) void this.search?.offerAddress(this.#address, box);
    else void this.workspace.openTerrain({ source: sourceAt(this.#address) });
  }

  setDrawing(isDrawing: boolean): void {
    this.#drawing?.abort();
    this.#drawing = isDrawing ? new AbortController() : undefined;
    if (this.#drawing) this.map()?.drawBox(this.#drawing.signal, (bounds) => this.#load(bounds));
    this.workspace.onChange();
  }

  #load(bounds?: Bounds): void {
    this.setDrawing(false);
    if (!bounds) return;
    if (this.#source === "best") {
      const address = this.#address;
      this.#withSearch((search) => (address ? search.offerAddress(address, bounds) : search.offerBest(bounds)));
    } else {
      const source = this.#source === "custom" ? { ...this.#custom } : TILE_SOURCES[this.#source];
      void this.workspace.openTerrain({ source: { address: { tiles: { bounds, source } } } });
    }
  }
}
