import { html, nothing, type PropertyValues, type TemplateResult, unsafeCSS } from "lit";
import type { Campaign, Ground } from "../api/index.ts";
import { DropTarget } from "../ui/files.ts";
import sharedLayoutCss from "../ui/layout.css?inline";
import { progressCard } from "../ui/parts.ts";
import type { Shared } from "../ui/share.ts";
import themeCss from "../ui/theme.css?inline";
import { type Parts, WorkspaceElement } from "../ui/workspace-element.ts";
import { Detail } from "./detail.ts";
import editorCss from "./editor.css?inline";
import { Editor } from "./editor.ts";
import { Gallery } from "./gallery.ts";
import layoutCss from "./layout.css?inline";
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
  readonly #workspace = new Workspace(this.#update, (error) => this.onWorkerFailure(error));
  readonly #gallery = new Gallery(this.#workspace, this.#update);
  readonly #detail = new Detail(this.#workspace, this.#update);
  #editor?: Editor;
  readonly #drop = new DropTarget(this, "Drop a folder, a zip or floorplans", (files) =>
    this.#workspace.openFiles(files),
  );
  #seen: { campaign?: Campaign; state: string } = { state: this.state };

  /** What the files now shown expand to, if they do. */
  get campaign(): Campaign | undefined {
    return this.#workspace.current?.campaign;
  }

  /** The example shown, with its edits, as a query string. It is empty for files of the user's own. */
  get state(): string {
    return this.#workspace.state;
  }

  set state(text: string | null) {
    this.#workspace.state = text ?? "";
    // Its expansion has not left the page yet, and must not until the element starts.
    if (!this.hasUpdated) this.#workspace.expanding.cancel();
    this.#seen.state = this.state;
  }

  protected override resume(): void {
    if (this.src && !this.#workspace.projects.some(({ src }) => src))
      void this.#workspace.openUrl(this.src, this.entry);
    else void this.#workspace.expand();
  }

  protected override release(): void {
    this.#editor?.remove();
    this.#editor = undefined;
    this.#gallery.detach();
    this.#detail.remove();
    this.#workspace.close();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (this.src && (changed.has("src") || changed.has("entry"))) void this.#workspace.openUrl(this.src, this.entry);
    else if (!this.hasUpdated) void this.#workspace.expand();
  }

  protected override share(): Shared {
    const { key, src, entry, edits } = this.#workspace.project;
    if (key) return { state: this.state };
    if (!src)
      return {
        obstacle:
          "A link cannot carry files from this computer. Download Sources, and send that or put it on a server.",
      };
    const caveat = edits.size > 0 ? "It opens the files as they are on the server, without your edits." : undefined;
    return { state: "", attributes: { src, entry }, caveat };
  }

  protected override parts(): Parts {
    const workspace = this.#workspace;
    const { expanding, current } = workspace;
    return {
      label: "Sources",
      drop: this.#drop,
      panel: html`
        ${projectSection(workspace, this.ground)} ${fileBar(workspace)}
        <div class="editor"></div>
        ${problemList(workspace, (place) => this.#reveal(place))} ${downloadBar(workspace)}`,
      stage: html`
        <div class="stage ${current || expanding.isRunning ? "" : "stale"}" aria-busy=${expanding.isRunning}>
          ${this.#detail.render()} ${this.#gallery.render()} ${this.#status()}
        </div>`,
    };
  }

  protected override updated(): void {
    if (!this.isConnected) return;
    const workspace = this.#workspace;
    this.#editor ??= new Editor(this.find(".editor"), (path, text) => workspace.edit(path, text));
    this.#editor.isReadOnly = Boolean(this.readOnly);
    this.#editor.show(workspace.project, workspace.revision, workspace.problems);
    this.#gallery.attach(this.find(".gallery"));
    this.#detail.updateModel(this.find(".model"));

    const seen = this.#seen;
    this.#seen = { campaign: this.campaign, state: this.state };
    if (seen.campaign !== this.campaign) this.dispatchEvent(new Event("campaignchange"));
    if (seen.state !== this.#seen.state) this.dispatchEvent(new Event("statechange"));
  }

  async #reveal(place: NonNullable<Problem["place"]>): Promise<void> {
    this.#workspace.openPath(place.path);
    await this.updateComplete;
    await this.#editor?.reveal(place);
  }

  #status(): TemplateResult | typeof nothing {
    const { transferring, expanding, current, preview, needsEdit } = this.#workspace;
    const task = [transferring, expanding].find(({ isRunning }) => isRunning);
    if (task) return progressCard(task.progress, task === expanding ? "Expanding" : "Working", () => task.cancel());
    if (current) return nothing;
    const reason = preview ? "This is from before the last edit." : "There is nothing to show yet.";
    return html`
      <div class="card status row spread">
        <span>${reason}</span>
        ${needsEdit ? nothing : html`<button @click=${() => this.#workspace.expand()}>Expand again</button>`}
      </div>`;
  }
}
