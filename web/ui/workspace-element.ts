import { html, LitElement, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import { DEFAULTS } from "./defaults.ts";
import { isAllSaved, WorkBar } from "./documents/bar.ts";
import type { BaseWorkspace } from "./documents/workspace.ts";
import type { DropTarget } from "./files.ts";
import { Gestures } from "./gestures.ts";
import { listenForKeys, undoDirectionOf } from "./keys.ts";
import { type Message, Messages } from "./messages.ts";
import { progressCard, unfold } from "./parts.ts";
import { ShareBar, type Shared } from "./share.ts";
import type { Task } from "./task.ts";

/** So that an element is ready by the time that it is reached. */
const START_MARGIN = "200px";

declare global {
  interface HTMLElementEventMap {
    /** A Cairn element's `state` has changed. */
    statechange: Event & { target: WorkspaceElement };
    /** Its `saved` has changed. */
    savedchange: Event & { target: WorkspaceElement };
  }
}

export type RunningTask = [title: string, task: Task, cancel?: () => void];

/** What each workspace puts into the frame. */
export interface Parts {
  /** Of the panel, for a screen reader. */
  label: string;
  panel: unknown;
  /** The download buttons, and why they are off where no field is to blame. */
  footer: unknown;
  footnote?: string;
  stage: unknown;
  /** Besides the failures of opening, saving and the document itself. */
  messages?: (Message | Error | undefined)[];
  /** What else may be running, by what to call it. The first that is gets a progress bar. */
  tasks?: RunningTask[];
  drop?: DropTarget;
}

/** The base of the four elements: their layout, when they start and stop, and how they behave on another's page. */
export abstract class WorkspaceElement extends LitElement {
  static override properties: PropertyDeclarations = {
    theme: { reflect: true },
    readOnly: { attribute: "readonly", type: Boolean, reflect: true },
    gestures: { reflect: true },
    loading: {},
    autosave: {},
  };

  /** By default, the system's. */
  declare theme?: "light" | "dark";
  /** The user can look and download, but not change what is shown. A program still can. */
  declare readOnly?: boolean;
  /** With "greedy", the wheel and one finger move the view instead of the page. */
  declare gestures?: "cooperative" | "greedy";
  /** With "lazy", nothing is fetched or computed until the element is nearly in view. */
  declare loading?: "eager" | "lazy";
  /** A name under which to keep the work in this browser. Unless told what to open, the element opens on what was kept. */
  declare autosave?: string;

  /** All that reproduces what is shown, as a query string. */
  abstract state: string;

  /** @internal Its type would make users of the package install the types of every library behind it. */
  protected abstract readonly workspace: BaseWorkspace<unknown>;

  readonly #bar = new WorkBar();
  readonly #messages = new Messages();
  readonly #gestures = new Gestures(this);
  readonly #share = new ShareBar(this, () => this.#describe());
  readonly #visibility = new IntersectionObserver((entries) => this.#onSeen(entries), { rootMargin: START_MARGIN });
  #hasBeenSeen = false;
  #reconsider = () => {};
  #failure?: { isRepeated: boolean };
  #listening?: AbortController;
  #wasSaved = false;

  /** Whether all that is shown is in this browser's storage, and nothing is about to replace it. */
  get saved(): boolean {
    return isAllSaved(this.workspace) && !this.workspace.opening.isRunning;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#listen();
    if (this.hasUpdated) {
      this.#resume();
    } else {
      this.#visibility.observe(this);
      this.#reconsider();
    }
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#visibility.disconnect();
    this.#listening?.abort();
    this.workspace.isAwake = false;
    this.workspace.work.autosave?.disconnect();
    this.release();
  }

  override requestUpdate(...args: Parameters<LitElement["requestUpdate"]>): void {
    super.requestUpdate(...args);
    if (args[0] === "loading") queueMicrotask(() => this.#reconsider());
  }

  protected abstract parts(): Parts;
  protected abstract share(): Shared;
  /** Takes up the work where it was, in new workers. */
  protected abstract resume(): void;
  /** Frees the workers and WebGL, and keeps the work. */
  protected abstract release(): void;

  protected onKey(event: KeyboardEvent): void {
    const direction = this.readOnly ? undefined : undoDirectionOf(event, this.workspace.fields.isTyping);
    if (!direction) return;
    event.preventDefault();
    void this.workspace.travel(direction);
  }

  /** Restarts the worker once. After a second failure the user decides, since it may well fail for ever. */
  protected onWorkerFailure(): void {
    this.#failure = { isRepeated: Boolean(this.#failure) };
    // By then, the calls that it cut short have failed.
    if (!this.#failure.isRepeated) setTimeout(() => this.isConnected && this.#resume());
    this.requestUpdate();
  }

  protected find<Part = HTMLElement>(selector: string): Part {
    return this.renderRoot.querySelector(selector) as Part;
  }

  /** All work begins with the first update, so holding that back is all that it takes to be lazy. */
  protected override async scheduleUpdate(): Promise<void> {
    while (!this.hasUpdated && !this.#mayStart) {
      await new Promise<void>((resolve) => {
        this.#reconsider = resolve;
      });
    }
    this.#visibility.disconnect();
    const { work } = this.workspace;
    this.workspace.isAwake = this.isConnected;
    if (!this.hasUpdated && typeof this.autosave === "string") {
      work.keepIn(this.autosave || "cairn");
      work.autosave?.connect();
    }
    super.scheduleUpdate();
    this.workspace.fields.prune();
    if (this.saved === this.#wasSaved) return;
    this.#wasSaved = this.saved;
    this.dispatchEvent(new Event("savedchange"));
  }

  protected override render(): TemplateResult {
    const { label, panel, footer, footnote, stage, messages = [], tasks = [], drop } = this.parts();
    const target = this.readOnly ? undefined : drop;
    return html`
      <div class="frame" @dragover=${target} @dragleave=${target} @drop=${target}>
        <div class="workspace" tabindex="-1">
          <aside class="panel" aria-label=${label}>
            <slot name="header"></slot>
            ${this.#bar.render(this.workspace)} ${panel}
            <div class="dock">
              <div class="messages stack" aria-live="polite">
                ${this.#messages.render(this.workspace, [this.#workerMessage(), ...messages])} ${this.#progress(tasks)}
              </div>
              <footer class="stack">${this.#footnote(footnote)} ${footer}</footer>
            </div>
            ${this.#share.render()}
          </aside>
          ${stage} ${this.#gestures.render()}
        </div>
        ${target?.overlay()}
      </div>`;
  }

  get #mayStart(): boolean {
    return this.isConnected && (this.#hasBeenSeen || (this.loading ?? DEFAULTS.loading) !== "lazy");
  }

  #onSeen(entries: IntersectionObserverEntry[]): void {
    this.#hasBeenSeen ||= entries.some(({ isIntersecting }) => isIntersecting);
    this.#reconsider();
  }

  #resume(): void {
    this.workspace.isAwake = true;
    this.resume();
    this.workspace.work.autosave?.retry();
    this.requestUpdate();
  }

  #listen(): void {
    this.#listening = new AbortController();
    const { signal } = this.#listening;
    const { work, fields } = this.workspace;
    const onPress = (event: Event) => {
      work.history.endGesture();
      // Safari leaves the focus in a field when a button is pressed.
      if (!(event.composedPath()[0] as Element).matches("[data-field]:focus")) void fields.commit();
    };
    const onLeaving = (event: Event) => {
      void fields.commit();
      work.autosave?.writeJournal();
      if (event.type === "beforeunload" && work.autosave?.isAtRisk) event.preventDefault();
    };
    this.addEventListener("pointerdown", onPress, { signal, capture: true });
    listenForKeys(this, signal, (event) => this.onKey(event));
    for (const type of ["beforeunload", "pagehide"]) addEventListener(type, onLeaving, { signal });
    // A phone may end a hidden page with no further word.
    document.addEventListener("visibilitychange", (event) => document.hidden && onLeaving(event), { signal });
    work.autosave?.connect();
  }

  async #describe(): Promise<Shared> {
    await this.workspace.settled();
    const fault = this.workspace.fields.firstFault;
    return fault ? { obstacle: `Correct ${fault.label} first.` } : this.share();
  }

  #footnote(otherwise?: string): TemplateResult | typeof nothing {
    const fault = this.workspace.fields.firstFault;
    if (!fault) return otherwise ? html`<p class="muted footnote">${otherwise}</p>` : nothing;
    const reveal = () => {
      const input = this.find<HTMLElement | null>(`[data-field="${CSS.escape(fault.name)}"]`);
      unfold(input);
      input?.scrollIntoView({ block: "center" });
      input?.focus();
    };
    return html`<p class="muted footnote">Downloads are off until <button class="place" @click=${reveal}>${fault.label}</button> is corrected.</p>`;
  }

  #progress(others: NonNullable<Parts["tasks"]>): TemplateResult | typeof nothing {
    const { opening, saving } = this.workspace;
    const tasks: typeof others = [
      ["Opening", opening, () => this.workspace.cancelOpening()],
      ...others,
      ["Preparing the download", saving],
    ];
    const [title = "", task, cancel] = tasks.find(([, { isRunning }]) => isRunning) ?? [];
    return task ? progressCard(task.progress, title, cancel ?? (() => task.cancel())) : nothing;
  }

  #workerMessage(): Message | undefined {
    const failure = this.#failure;
    if (!failure) return undefined;
    const restart = () => {
      this.#failure = undefined;
      this.#resume();
    };
    const outcome = failure.isRepeated ? "again. It may be short of memory" : "and was restarted";
    return {
      tone: "error",
      text: `Cairn's worker stopped ${outcome}. Your work is kept.`,
      onDismiss: () => (this.#failure = undefined),
      action: failure.isRepeated ? { label: "Restart", run: restart } : undefined,
    };
  }
}
