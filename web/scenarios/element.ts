import { html, nothing, type PropertyValues, type TemplateResult, unsafeCSS } from "lit";
import type { Campaign, Ground } from "../api/index.ts";
import { DropTarget } from "../ui/files.ts";
import sharedLayoutCss from "../ui/layout.css?inline";
import type { Shared } from "../ui/share.ts";
import themeCss from "../ui/theme.css?inline";
import { type Parts, WorkspaceElement } from "../ui/workspace-element.ts";
import { Detail } from "./detail.ts";
import editorCss from "./editor.css?inline";
import { Editor } from "./editor.ts";
import { Gallery } from "./gallery.ts";
import layoutCss from "./layout.css?inline";
import { writeLink } from "./link.ts";
import { downloadBar, fileBar, problemList, projectSection } from "./panel.ts";
import type { Problem } from "./problems.ts";
import sceneCss from "./scene.css?inline";
import { Workspace } from "./workspace.ts";

/** The Scenarios workspace. It fires `campaignchange` and `statechange` when those change. See docs/embedding.md. */
export class CairnScenarios extends WorkspaceElement {
  static override styles = [themeCss, sharedLayoutCss, layoutCss, editorCss, sceneCss].map(unsafeCSS);

  static override properties = { src: {}, entry: {}, state: { noAccessor: true }, ground: { attribute: false } };

  /** The address of a zip archive, or of a .vast or .fpm file that needs no other. */
  declare src?: string;
  /** Which .vast file in that archive to expand. */
  declare entry?: string;
  /** Gives outdoor ground, which the user can then take as a map. */
  declare ground?: () => Promise<Ground | undefined>;

  readonly #update = () => this.requestUpdate();
  /** @internal */
  protected readonly workspace = new Workspace(this.#update, () => this.onWorkerFailure());
  readonly #gallery = new Gallery(this.workspace, this.#update);
  readonly #detail = new Detail(this.workspace, this.#update);
  #editor?: Editor;
  readonly #drop = new DropTarget(this, "Drop a folder, a zip or floorplans", (files) =>
    this.workspace.openFiles(files),
  );
  #seen: { campaign?: Campaign; state: string } = { state: this.state };

  /** What the files now shown expand to, if they do. */
  get campaign(): Campaign | undefined {
    return this.workspace.expanding.current?.campaign;
  }

  /** The example shown, with its edits, as a query string. It is empty for files of the user's own. */
  get state(): string {
    return writeLink(this.workspace.project);
  }

  set state(text: string | null) {
    if (text) this.workspace.openLink(text);
    this.#seen.state = this.state;
  }

  protected override resume(): void {
    if (this.src && !this.workspace.work.readable.some(({ document }) => document.src))
      void this.workspace.openUrl(this.src, this.entry);
    this.#start();
  }

  protected override release(): void {
    this.#editor?.remove();
    this.#editor = undefined;
    this.#gallery.detach();
    this.#detail.remove();
    this.workspace.close();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (this.src && (changed.has("src") || changed.has("entry"))) void this.workspace.openUrl(this.src, this.entry);
    if (!this.hasUpdated) this.#start();
  }

  protected override share(): Shared {
    const { example, src, entry, edits } = this.workspace.project;
    if (example) return { state: this.state };
    if (!src)
      return {
        obstacle:
          "A link cannot carry files from this computer. Download Sources, and send that or put it on a server.",
      };
    const caveat =
      Object.keys(edits).length > 0 ? "It opens the files as they are on the server, without your edits." : undefined;
    return { state: "", attributes: { src, entry }, caveat };
  }

  protected override parts(): Parts {
    const workspace = this.workspace;
    const { expanding } = workspace;
    const { current } = expanding;
    return {
      label: "Sources",
      drop: this.#drop,
      panel: html`
        ${projectSection(workspace, this.ground)} ${fileBar(workspace)}
        <div class="editor"></div>
        ${problemList(workspace, (place) => this.#reveal(place))}`,
      footer: downloadBar(workspace),
      footnote:
        workspace.needsEdit && expanding.failure
          ? "There are no configurations until the mistake above is corrected."
          : undefined,
      messages: [this.#detail.error],
      tasks: [["Expanding", expanding]],
      stage: html`
        <div class="stage ${current || expanding.isRunning ? "" : "stale"}" aria-busy=${expanding.isRunning}>
          ${this.#detail.render()} ${this.#gallery.render()} ${this.#status()}
        </div>`,
    };
  }

  protected override updated(): void {
    if (!this.isConnected) return;
    const workspace = this.workspace;
    this.#editor ??= new Editor(this.find(".editor"), (text) => workspace.type(text));
    this.#editor.isReadOnly = Boolean(this.readOnly);
    this.#editor.show(workspace.work.entry, workspace.openPath, workspace.openText, workspace.problems);
    this.#gallery.attach(this.find(".gallery"));
    this.#detail.updateModel(this.find(".model"));

    const seen = this.#seen;
    this.#seen = { campaign: this.campaign, state: this.state };
    if (seen.campaign !== this.campaign) this.dispatchEvent(new Event("campaignchange"));
    if (seen.state !== this.#seen.state) this.dispatchEvent(new Event("statechange"));
  }

  #start(): void {
    const { workspace } = this;
    if (workspace.work.document) workspace.follow();
    else void workspace.restoreOr();
  }

  async #reveal(place: NonNullable<Problem["place"]>): Promise<void> {
    await this.workspace.showFile(place.path);
    await this.updateComplete;
    this.#editor?.reveal(place);
  }

  #status(): TemplateResult | typeof nothing {
    const { opening, expanding, preview, needsEdit, work } = this.workspace;
    if (!work.document || expanding.current || expanding.isPending || opening.isRunning) return nothing;
    const reason = preview ? "This is from before the last edit." : "There is nothing to show yet.";
    return html`
      <div class="card status row spread">
        <span>${reason}</span>
        ${needsEdit ? nothing : html`<button @click=${() => this.workspace.expand()}>Expand again</button>`}
      </div>`;
  }
}
