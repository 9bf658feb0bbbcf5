import { html, LitElement, nothing, type PropertyValues, type TemplateResult, unsafeCSS } from "lit";
import { download } from "../api/download.ts";
import type { Flight, FlightPlanner, MazeScene } from "../api/index.ts";
import { DropTarget } from "../ui/files.ts";
import layoutCss from "../ui/layout.css?inline";
import { errorNotice } from "../ui/parts.ts";
import themeCss from "../ui/theme.css?inline";
import mazeCss from "./maze.css?inline";
import { depthCard } from "./panel/depth.ts";
import { downloadBar } from "./panel/downloads.ts";
import { withLabels } from "./panel/fields.ts";
import { flightsSection } from "./panel/flights.ts";
import { settingsSections } from "./panel/settings.ts";
import { Player } from "./player.ts";
import { EXAMPLE, Workspace } from "./workspace.ts";

const NO_WEBGL = new Error("This browser gives no WebGL 2, so the maze cannot be drawn. Its flights still work.");

/** The Maze workspace. It fires `statechange` and `flightschange`. See docs/maze.md. */
export class CairnMaze extends LitElement {
  static override styles = [themeCss, layoutCss, mazeCss].map(unsafeCSS);

  static override properties = { src: {}, seed: {}, state: { noAccessor: true }, theme: {} };

  /** The address of a scene file, such as Peng's quad.yaml. Without it or `state`, the element opens on an example. */
  declare src?: string;
  /** Replaces the seed of whichever scene is opened. */
  declare seed?: string;
  declare theme?: "light" | "dark";

  readonly #workspace = new Workspace(() => this.requestUpdate());
  readonly #darkScheme = matchMedia("(prefers-color-scheme: dark)");
  readonly #redraw = () => this.requestUpdate();
  #player?: Player;
  #hasWebGl = true;
  readonly #drop = new DropTarget(this, ([file]) => file && this.#workspace.open(() => file.data));
  /** Set, and not yet opened. */
  #givenState?: string;
  /** The latest opening, while it lasts. It is the host's doing, and so fires no `statechange`. */
  #opening?: symbol;
  #seen: { state?: string; flights?: CairnMaze["flights"] } = {};

  /** All that reproduces the scene, as a query string. */
  get state(): string {
    return this.#givenState ?? this.#workspace.link ?? "";
  }

  set state(state: string) {
    this.#givenState = state || undefined;
    this.requestUpdate("state", null);
  }

  get scene(): MazeScene | undefined {
    return this.#workspace.scene;
  }

  /** The flights through the scene now shown, once both planners have answered. */
  get flights(): Partial<Record<FlightPlanner, Flight>> | undefined {
    return this.scene && !this.#workspace.isBusy ? this.#workspace.flights : undefined;
  }

  /** The moment shown, in seconds. Setting it pauses there. */
  get time(): number {
    return this.#workspace.playback.timeS;
  }

  set time(timeS: number) {
    this.#workspace.playback.pauseAt(timeS || 0);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#darkScheme.addEventListener("change", this.#redraw);
    if (!this.hasUpdated) return;
    // It was moved or put back: its worker starts again, and takes up where it was.
    if (this.scene && !this.#opening) this.#workspace.fly();
    else void this.#open();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#darkScheme.removeEventListener("change", this.#redraw);
    this.#player?.remove();
    this.#player = undefined;
    this.#workspace.cancel();
    this.#workspace.maze.close();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (!this.isConnected) return;
    if (!this.hasUpdated || changed.has("src") || changed.has("state")) void this.#open();
    else if (changed.has("seed")) this.#useSeed();
  }

  protected override render(): TemplateResult {
    const workspace = this.#workspace;
    const error = workspace.loading.error ?? this.#player?.error ?? (this.#hasWebGl ? undefined : NO_WEBGL);
    return html`
      <div class="workspace" @dragover=${this.#drop} @dragleave=${this.#drop} @drop=${this.#drop}>
        <aside class="panel" aria-label="Maze settings">
          <slot name="header"></slot>
          <div class="sections">${flightsSection(workspace)} ${settingsSections(workspace)}</div>
          ${downloadBar(workspace)}
        </aside>
        <div class="stage" aria-busy=${workspace.isBusy}>
          <div class="view" role="application" aria-label="The maze in three dimensions" tabindex="0"></div>
          ${depthCard(workspace, this.#hasWebGl)}
          <div class="messages stack">${errorNotice(error, withLabels)} ${this.#status()}</div>
          <div class="transport"></div>
        </div>
        ${this.#drop.overlay("Drop Peng's quad.yaml, or a saved scene")}
      </div>`;
  }

  protected override updated(): void {
    if (!this.isConnected) return;
    if (!this.#player && this.#hasWebGl) this.#startPlayer();
    this.#player?.update(this.theme ? this.theme === "dark" : this.#darkScheme.matches);

    const before = this.#seen;
    this.#seen = { state: this.#opening ? before.state : this.state, flights: this.flights };
    if (this.#seen.state !== before.state) this.dispatchEvent(new Event("statechange"));
    if (this.flights !== before.flights) this.dispatchEvent(new Event("flightschange"));
  }

  #startPlayer(): void {
    const part = <Part>(selector: string) => this.renderRoot.querySelector(selector) as Part;
    try {
      this.#player = new Player(this.#workspace, {
        view: part(".view"),
        depth: part(".depth canvas"),
        transport: part(".transport"),
      });
    } catch {
      this.#hasWebGl = false;
      queueMicrotask(this.#redraw);
    }
  }

  async #open(): Promise<void> {
    const { src } = this;
    const state = this.#givenState;
    const opening = Symbol();
    this.#opening = opening;
    if (state) await this.#workspace.openLink(state);
    else await this.#workspace.open((call) => (src ? download(new URL(src, location.href), call) : EXAMPLE));
    if (this.#opening !== opening || !this.isConnected) return;
    this.#opening = this.#givenState = undefined;
    this.#seen.state = this.state;
    if (!this.#workspace.loading.error) this.#useSeed();
    this.requestUpdate();
  }

  #useSeed(): void {
    const { seed } = this;
    if (seed) this.#workspace.edit((draft) => Object.assign(draft.maze, { seed }));
  }

  #status(): TemplateResult | typeof nothing {
    const { loading, flying, saving } = this.#workspace;
    const task = [loading, flying.safe, flying.field, saving].find(({ isRunning }) => isRunning);
    if (!task) return nothing;
    return html`
      <div class="card status row" role="status">
        <label class="grow">${task.progress?.stage ?? "Working"}
          <progress value=${task.progress?.fraction ?? nothing}></progress>
        </label>
        <button @click=${() => this.#workspace.cancel()}>Cancel</button>
      </div>`;
  }
}
