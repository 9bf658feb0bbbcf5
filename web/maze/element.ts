import { html, type PropertyValues, unsafeCSS } from "lit";
import { download } from "../api/download.ts";
import type {
  CallOptions,
  CustomPlanner,
  Flight,
  FlightPlanner,
  MazeScene,
  MazeScoreOptions,
  Scores,
} from "../api/index.ts";
import { DropTarget } from "../ui/files.ts";
import layoutCss from "../ui/layout.css?inline";
import type { Shared } from "../ui/share.ts";
import themeCss from "../ui/theme.css?inline";
import { type Parts, WorkspaceElement } from "../ui/workspace-element.ts";
import mazeCss from "./maze.css?inline";
import { depthCard } from "./panel/depth.ts";
import { downloadBar } from "./panel/downloads.ts";
import { flightsSection } from "./panel/flights.ts";
import { sceneSummary, settingsSections } from "./panel/settings.ts";
import { Player } from "./player.ts";
import { EXAMPLE, Workspace } from "./workspace.ts";

type FlightsByPlanner = Partial<Record<FlightPlanner, Flight>> & { custom?: Flight<"custom"> };

/** As in ui/layout.css. */
const NARROW_PX = 660;
const NO_WEBGL = new Error("This browser gives no WebGL 2, so the maze cannot be drawn. Its flights still work.");

/** The Maze workspace. It fires `statechange`, `flightschange` and `scoreschange`. See docs/embedding.md. */
export class CairnMaze extends WorkspaceElement {
  static override styles = [themeCss, layoutCss, mazeCss].map(unsafeCSS);

  static override properties = {
    src: {},
    seed: {},
    state: { noAccessor: true },
    planner: { attribute: false, noAccessor: true },
    time: { attribute: false, noAccessor: true },
  };

  /** The address of a scene file, such as Peng's quad.yaml. Without it or `state`, the element opens on an example. */
  declare src?: string;
  /** Replaces the seed of whichever scene is opened. */
  declare seed?: string;

  /** @internal */
  protected readonly workspace = new Workspace(
    () => this.requestUpdate(),
    () => this.onWorkerFailure(),
  );
  readonly #darkScheme = matchMedia("(prefers-color-scheme: dark)");
  readonly #redraw = () => this.requestUpdate();
  #player?: Player;
  #hasWebGl = true;
  readonly #drop = new DropTarget(
    this,
    "Drop Peng's quad.yaml, or a saved scene",
    ([file]) => file && this.workspace.openScene(() => file.data),
  );
  /** Set, and not yet opened. */
  #givenState?: string;
  /** The latest opening, while it lasts. It is the host's doing, and so fires no `statechange`. */
  #opening?: symbol;
  #opened?: Promise<void>;
  #seen: { state?: string; flights?: CairnMaze["flights"]; scores?: Scores } = {};

  /** All that reproduces the scene, as a query string. */
  get state(): string {
    return this.#givenState ?? this.workspace.link ?? "";
  }

  set state(state: string) {
    this.#givenState = state || undefined;
    this.requestUpdate("state", null);
  }

  get scene(): MazeScene | undefined {
    return this.workspace.scene;
  }

  /** The flights through the scene now shown, once every planner has answered. */
  get flights(): FlightsByPlanner | undefined {
    return this.workspace.loading.current && !this.workspace.isBusy
      ? (this.workspace.flights as FlightsByPlanner)
      : undefined;
  }

  /** A planner of the host's own, which flies and is scored beside the built-in ones. */
  get planner(): CustomPlanner | undefined {
    return this.workspace.custom;
  }

  set planner(planner: CustomPlanner | null | undefined) {
    if (planner && typeof planner !== "function") throw new TypeError("planner must be a function.");
    this.workspace.custom = planner || undefined;
  }

  /** Of the scene and the planner as they now are, if they have been scored. */
  get scores(): Scores | undefined {
    return this.workspace.scoring.current;
  }

  /** Does what the Score button does. Gives nothing if that fails, or is cancelled by the user or by a change. */
  async score(seeds?: MazeScoreOptions["seeds"]): Promise<Scores | undefined> {
    await this.updateComplete;
    await this.#opened;
    this.find<HTMLElement | null>("details.scores")?.setAttribute("open", "");
    return this.workspace.score(seeds);
  }

  /** The moment shown, in seconds. Setting it pauses there. */
  get time(): number {
    return this.workspace.playback.timeS;
  }

  set time(timeS: number) {
    this.workspace.playback.pauseAt(timeS || 0);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#darkScheme.addEventListener("change", this.#redraw);
  }

  protected override resume(): void {
    this.#player?.refresh();
    if (this.workspace.draft && !this.#opening) this.workspace.follow();
    else this.#opened = this.#open();
  }

  protected override release(): void {
    this.#darkScheme.removeEventListener("change", this.#redraw);
    this.#player?.remove();
    this.#player = undefined;
    this.workspace.close();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (!this.isConnected) return;
    if (!this.hasUpdated || changed.has("src") || changed.has("state")) this.#opened = this.#open(this.hasUpdated);
    else if (changed.has("seed")) this.#useSeed();
  }

  protected override share(): Shared {
    return { state: this.state };
  }

  protected override parts(): Parts {
    const workspace = this.workspace;
    const { loading, flying, scoring } = workspace;
    const stopFlying = () => workspace.stopFlying();
    return {
      label: "Maze settings",
      drop: this.#drop,
      panel: html`
        <div class="sections">${flightsSection(workspace)} ${this.readOnly ? sceneSummary(workspace) : settingsSections(workspace)}</div>`,
      footer: downloadBar(workspace),
      footnote: loading.failure && "The faded maze is from before the last change.",
      messages: [this.#player?.error, this.#hasWebGl ? undefined : NO_WEBGL],
      tasks: [
        ["Flying", flying.safe, stopFlying],
        ["Flying", flying.field, stopFlying],
        ["Flying", flying.custom, stopFlying],
        ["Scoring", scoring],
      ],
      stage: html`
        <div class="stage ${loading.failure ? "stale" : ""}" aria-busy=${workspace.isBusy}>
          <div class="view" role="application" aria-label="The maze in three dimensions" tabindex="0"></div>
          ${depthCard(workspace, this.#hasWebGl, this.clientWidth < NARROW_PX)}
          <div class="transport"></div>
        </div>`,
    };
  }

  protected override updated(): void {
    if (!this.isConnected) return;
    if (!this.#player && this.#hasWebGl) this.#startPlayer();
    this.#player?.update(this.theme ? this.theme === "dark" : this.#darkScheme.matches);
    this.find<HTMLElement | null>(".handles")?.toggleAttribute("inert", Boolean(this.readOnly));

    const before = this.#seen;
    this.#seen = { state: this.#opening ? before.state : this.state, flights: this.flights, scores: this.scores };
    if (this.#seen.state !== before.state) this.dispatchEvent(new Event("statechange"));
    if (this.flights !== before.flights) this.dispatchEvent(new Event("flightschange"));
    if (this.scores !== before.scores) this.dispatchEvent(new Event("scoreschange"));
  }

  #startPlayer(): void {
    try {
      this.#player = new Player(this.workspace, {
        view: this.find(".view"),
        depth: this.find(".depth canvas"),
        transport: this.find(".transport"),
      });
    } catch {
      this.#hasWebGl = false;
      queueMicrotask(this.#redraw);
    }
  }

  async #open(isChange = false): Promise<void> {
    const { src, seed, workspace } = this;
    const state = this.#givenState;
    const opening = Symbol();
    this.#opening = opening;
    const source = (call: CallOptions) => (src ? download(new URL(src, location.href), call) : EXAMPLE);
    const isAsked = Boolean(src || seed || isChange);
    if (state) await workspace.openLink(state, seed);
    else if (isAsked) await workspace.openScene(source, { from: "link", seed });
    else if (workspace.draft) workspace.follow();
    // If the first scene is refused, there is still one to work on, under the message.
    await workspace.restoreOr();
    await workspace.loading.settled();
    if (this.#opening !== opening || !this.isConnected) return;
    this.#opening = this.#givenState = undefined;
    this.#seen.state = this.state;
    this.requestUpdate();
  }

  #useSeed(): void {
    const { seed } = this;
    if (seed) this.workspace.edit((draft) => Object.assign(draft.maze, { seed }));
  }
}
