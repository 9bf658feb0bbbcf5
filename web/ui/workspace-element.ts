import { html, LitElement, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import { DEFAULTS } from "./defaults.ts";
import type { DropTarget } from "./files.ts";
import { Gestures } from "./gestures.ts";
import { icon, iconButton } from "./parts.ts";
import { ShareBar, type Shared } from "./share.ts";

/** So that an element is ready by the time that it is reached. */
const START_MARGIN = "200px";

declare global {
  interface HTMLElementEventMap {
    /** A Cairn element's `state` has changed. */
    statechange: Event & { target: WorkspaceElement };
  }
}

/** What each workspace puts into the frame. */
export interface Parts {
  /** Of the panel, for a screen reader. */
  label: string;
  panel: unknown;
  stage: unknown;
  drop?: DropTarget;
}

/** What the four elements share: their frame, when they start and stop, and their manners on another's page. */
export abstract class WorkspaceElement extends LitElement {
  static override properties: PropertyDeclarations = {
    theme: { reflect: true },
    readOnly: { attribute: "readonly", type: Boolean, reflect: true },
    gestures: { reflect: true },
    loading: {},
  };

  /** By default, the system's. */
  declare theme?: "light" | "dark";
  /** The user can look and download, but not change what is shown. A program still can. */
  declare readOnly?: boolean;
  /** With "greedy", the wheel and one finger move the view instead of the page. */
  declare gestures?: "cooperative" | "greedy";
  /** With "lazy", nothing is fetched or computed until the element is nearly in view. */
  declare loading?: "eager" | "lazy";

  /** All that reproduces what is shown, as a query string. */
  abstract state: string;

  readonly #gestures = new Gestures(this);
  readonly #share = new ShareBar(this, () => this.share());
  readonly #visibility = new IntersectionObserver((entries) => this.#onSeen(entries), { rootMargin: START_MARGIN });
  #hasBeenSeen = false;
  #reconsider = () => {};
  #failure?: { error: Error; isRepeated: boolean };

  override connectedCallback(): void {
    super.connectedCallback();
    if (this.hasUpdated) {
      this.resume();
      this.requestUpdate();
    } else {
      this.#visibility.observe(this);
      this.#reconsider();
    }
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#visibility.disconnect();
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

  /** Restarts once. Whatever kills a worker twice may well do so for ever, so after that the user decides. */
  protected onWorkerFailure(error: Error): void {
    this.#failure = { error, isRepeated: Boolean(this.#failure) };
    // By then, the calls that it cut short have failed.
    if (!this.#failure.isRepeated) setTimeout(() => this.isConnected && this.resume());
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
    super.scheduleUpdate();
  }

  protected override render(): TemplateResult {
    const { label, panel, stage, drop } = this.parts();
    const target = this.readOnly ? undefined : drop;
    return html`
      <div class="workspace" tabindex="-1" @dragover=${target} @dragleave=${target} @drop=${target}>
        <aside class="panel" aria-label=${label}>
          <slot name="header"></slot>
          ${this.#failureNotice()} ${panel} ${this.#share.render()}
        </aside>
        ${stage} ${this.#gestures.render()} ${target?.overlay()}
      </div>`;
  }

  get #mayStart(): boolean {
    return this.isConnected && (this.#hasBeenSeen || (this.loading ?? DEFAULTS.loading) !== "lazy");
  }

  #onSeen(entries: IntersectionObserverEntry[]): void {
    this.#hasBeenSeen ||= entries.some(({ isIntersecting }) => isIntersecting);
    this.#reconsider();
  }

  #failureNotice(): TemplateResult | typeof nothing {
    if (!this.#failure) return nothing;
    const { error, isRepeated } = this.#failure;
    const dismiss = () => {
      this.#failure = undefined;
      this.requestUpdate();
    };
    const restart = () => {
      dismiss();
      this.resume();
    };
    const outcome = isRepeated ? "again. It may be short of memory" : "and was restarted";
    return html`
      <p class="notice restart" role="alert" title=${error.message}>
        ${icon("warning")}<span class="grow">Cairn's worker stopped ${outcome}. Your work is kept.</span>
        ${isRepeated ? html`<button @click=${restart}>Restart</button>` : iconButton("close", "Dismiss", dismiss)}
      </p>`;
  }
}
