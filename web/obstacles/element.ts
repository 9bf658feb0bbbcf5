import { html, nothing, type PropertyValues, unsafeCSS } from "lit";
import uplotCss from "uplot/dist/uPlot.min.css?inline";
import { download } from "../api/download.ts";
import type { Ground, ObstacleScene } from "../api/index.ts";
import { DropTarget } from "../ui/files.ts";
import layoutCss from "../ui/layout.css?inline";
import type { Shared } from "../ui/share.ts";
import themeCss from "../ui/theme.css?inline";
import { type Parts, WorkspaceElement } from "../ui/workspace-element.ts";
import { toLink } from "./choices.ts";
import { ShapeExplorer } from "./panel/explorer.ts";
import { obstaclesSection } from "./panel/obstacles.ts";
import { ownRouteSection } from "./panel/own-route.ts";
import { routesSection } from "./panel/routes.ts";
import { downloadBar, sceneSection } from "./panel/scene.ts";
import { Profiles } from "./stage/profiles.ts";
import { Replay } from "./stage/replay.ts";
import { SceneView } from "./stage/scene-view.ts";
import styleCss from "./style.css?inline";
import { Workspace } from "./workspace.ts";

/** The Obstacles workspace. It fires `statechange` and `scenechange`. See docs/embedding.md. */
export class CairnObstacles extends WorkspaceElement {
  static override styles = [uplotCss, themeCss, layoutCss, styleCss].map(unsafeCSS);

  static override properties = { src: {}, seed: {}, state: { noAccessor: true }, ground: { attribute: false } };

  /** The address of a PASSAGE configuration, whose obstacle settings replace those of `state`. */
  declare src?: string;
  /** Replaces that of `state`. */
  declare seed?: string;
  /** Gives other terrain to offer, such as the site open in Route. */
  declare ground?: () => Promise<Ground | undefined>;

  readonly #update = () => this.requestUpdate();
  /** @internal */
  protected readonly workspace = new Workspace({
    onChange: this.#update,
    onWorkerFailure: () => this.onWorkerFailure(),
    ground: () => this.ground?.(),
  });
  readonly #replay = new Replay(this.#update);
  readonly #view = new SceneView(this.workspace, this.#replay);
  readonly #explorer = new ShapeExplorer(this.workspace.obstacles, this.#update);
  readonly #drop = new DropTarget(this, "Drop a route to score, or a PASSAGE configuration", (files) =>
    this.workspace.openFiles(files),
  );
  #profiles?: Profiles;
  #seen: { scene?: ObstacleScene; state: string } = { state: this.state };

  /** All that reproduces the scene, as a query string. */
  get state(): string {
    return toLink(this.workspace.choices);
  }

  set state(link: string | null) {
    this.workspace.openLink(link ?? "");
    // It is the host's doing, and so fires no `statechange`.
    this.#seen.state = this.state;
  }

  /** The scene of the present `state`, once it has been made. */
  get scene(): ObstacleScene | undefined {
    return this.workspace.opening.isRunning ? undefined : this.workspace.making.current?.scene;
  }

  protected override resume(): void {
    this.#explorer.redraw();
    this.#start();
  }

  protected override release(): void {
    this.#replay.pause();
    this.#profiles?.remove();
    this.#profiles = undefined;
    this.workspace.close();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    const { src, seed } = this;
    const workspace = this.workspace;
    if (seed && changed.has("seed")) workspace.impose({ seed: Number(seed) });
    if (src && changed.has("src")) void workspace.readConfig((call) => download(src, call), true);
    if (!this.hasUpdated) this.#start();
  }

  protected override share(): Shared {
    const caveat = "A link cannot carry the site from Route. Whoever opens it needs the same site open there.";
    return { state: this.state, caveat: this.workspace.choices.site ? caveat : undefined };
  }

  protected override parts(): Parts {
    const workspace = this.workspace;
    const { making } = workspace;
    const stale = workspace.isStale ? "stale" : "";
    this.#replay.follow(workspace.shown?.scene);
    return {
      label: "Scene settings",
      drop: this.#drop,
      panel: html`
        <div class="sections ${stale}" ?inert=${!workspace.work.document}>
          ${sceneSection(workspace, this.ground !== undefined)} ${routesSection(workspace, this.#update)}
          ${this.readOnly ? nothing : [ownRouteSection(workspace), obstaclesSection(workspace), this.#explorer.render()]}
        </div>`,
      footer: downloadBar(workspace),
      footnote: workspace.isStale && workspace.shown ? "The faded scene is from before the last change." : undefined,
      messages: [this.#explorer.drawing.error, workspace.scoring.failure],
      tasks: [["Making the scene", making]],
      stage: html`
        <div class="stage ${stale}" aria-busy=${making.isPending}>
          ${this.#view.render(Boolean(this.readOnly))}
        </div>
        ${this.#replay.render()}
        <div class="profiles" role="img" aria-label="Height along each route"></div>`,
    };
  }

  protected override updated(): void {
    if (!this.isConnected) return;
    this.#profiles ??= new Profiles(this.find(".profiles"), (distanceM) => {
      this.#view.cursorM = distanceM;
      this.requestUpdate();
    });
    this.#profiles.show(this.workspace.shown?.scene, this.workspace.hiddenObjectives);

    const before = this.#seen;
    this.#seen = { scene: this.scene, state: this.state };
    if (this.state !== before.state) this.dispatchEvent(new Event("statechange"));
    if (this.scene !== before.scene) this.dispatchEvent(new Event("scenechange"));
  }

  #start(): void {
    const { workspace } = this;
    if (workspace.work.document) void workspace.make();
    else void workspace.restoreOr();
  }
}
