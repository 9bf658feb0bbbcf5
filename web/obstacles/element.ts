import { html, LitElement, nothing, type TemplateResult, unsafeCSS } from "lit";
import uplotCss from "uplot/dist/uPlot.min.css?inline";
import type { Ground, ObstacleScene } from "../api/index.ts";
import layoutCss from "../ui/layout.css?inline";
import themeCss from "../ui/theme.css?inline";
import { toLink } from "./choices.ts";
import { ShapeExplorer } from "./panel/explorer.ts";
import { obstaclesSection } from "./panel/obstacles.ts";
import { routesSection } from "./panel/routes.ts";
import { downloadBar, sceneSection } from "./panel/scene.ts";
import { Profiles } from "./stage/profiles.ts";
import { Replay } from "./stage/replay.ts";
import { SceneView } from "./stage/scene-view.ts";
import styleCss from "./style.css?inline";
import { Workspace } from "./workspace.ts";

/** The Obstacles workspace. It fires `statechange` and `scenechange`. See docs/obstacles.md. */
export class CairnObstacles extends LitElement {
  static override styles = [uplotCss, themeCss, layoutCss, styleCss].map(unsafeCSS);

  static override properties = { state: { noAccessor: true }, ground: { attribute: false } };

  /** Gives other terrain to offer, such as the site open in Route. */
  declare ground?: () => Promise<Ground | undefined>;

  readonly #update = () => this.requestUpdate();
  readonly #workspace = new Workspace({
    onChange: this.#update,
    onChoice: () => this.dispatchEvent(new Event("statechange")),
    ground: () => this.ground?.(),
  });
  readonly #replay = new Replay(this.#update);
  readonly #view = new SceneView(this.#workspace, this.#replay);
  readonly #explorer = new ShapeExplorer(this.#workspace.obstacles, this.#update);
  #profiles?: Profiles;
  #seen?: ObstacleScene;

  /** All that reproduces the scene, as a query string. */
  get state(): string {
    return toLink(this.#workspace.choices);
  }

  set state(link: string | null) {
    this.#workspace.openLink(link ?? "");
    if (this.hasUpdated && this.isConnected) void this.#workspace.make();
  }

  /** The scene of the present `state`, once it has been made. */
  get scene(): ObstacleScene | undefined {
    return this.#workspace.isCurrent ? this.#workspace.shown?.scene : undefined;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    // By then, whoever made the element has set its properties.
    void this.updateComplete.then(() => (this.isConnected ? this.#workspace.make() : undefined));
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#replay.pause();
    this.#profiles?.remove();
    this.#profiles = undefined;
    this.#workspace.cancel();
    this.#workspace.obstacles.close();
  }

  protected override render(): TemplateResult {
    const workspace = this.#workspace;
    this.#replay.follow(workspace.shown?.scene);
    return html`
      <div class="workspace">
        <aside class="panel" aria-label="Scene settings">
          <slot name="header"></slot>
          <div class="sections">
            ${sceneSection(workspace, this.ground !== undefined)} ${routesSection(workspace, this.#update)}
            ${obstaclesSection(workspace)} ${this.#explorer.render()}
          </div>
          ${downloadBar(workspace)}
        </aside>
        <div class="stage" aria-busy=${workspace.making.isRunning}>${this.#view.render()} ${this.#status()}</div>
        ${this.#replay.render()}
        <div class="profiles" role="img" aria-label="Height along each route"></div>
      </div>`;
  }

  protected override updated(): void {
    if (!this.isConnected) return;
    const container = this.renderRoot.querySelector(".profiles") as HTMLElement;
    this.#profiles ??= new Profiles(container, (distanceM) => {
      this.#view.cursorM = distanceM;
      this.requestUpdate();
    });
    this.#profiles.show(this.#workspace.shown?.scene, this.#workspace.hiddenObjectives);

    const hasNewScene = this.scene !== this.#seen;
    this.#seen = this.scene;
    if (hasNewScene) this.dispatchEvent(new Event("scenechange"));
  }

  #status(): TemplateResult | typeof nothing {
    const { making } = this.#workspace;
    if (!making.isRunning) return nothing;
    return html`
      <div class="card status row">
        <label class="grow">${making.progress?.stage ?? "Making the scene"}
          <progress value=${making.progress?.fraction ?? nothing}></progress>
        </label>
        <button @click=${() => this.#workspace.cancel()}>Cancel</button>
      </div>`;
  }
}
