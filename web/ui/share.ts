import { html, nothing, type TemplateResult } from "lit";
import { icon, warningNotices } from "./parts.ts";

const NOTE_MS = 2500;
/** Scripts in a release's folder belong to a copy of the site. Those of the package have no page to link to. */
const [RELEASE, PAGE] = /^(.*\/)lib\/[0-9a-f]{12}\//.exec(import.meta.url) ?? [];

/** The state and attributes that reproduce a view, and what they leave out. Or else why it cannot be shared. */
export type Shared = { state: string; attributes?: Record<string, string>; caveat?: string } | { obstacle: string };

interface Host extends HTMLElement {
  theme?: string;
  readOnly?: boolean;
  requestUpdate(): void;
}

/** "Copy link" and "Copy embed code". web/site/index.ts reads what they write. */
export class ShareBar {
  #copied?: string;
  #warning?: string;
  /** What the clipboard refused, for the user to copy. */
  #text?: string;

  constructor(
    private readonly host: Host,
    private readonly describe: () => Promise<Shared>,
  ) {}

  render(): TemplateResult | typeof nothing {
    if (!PAGE) return nothing;
    const button = (what: "link" | "embed code") =>
      html`<button class="quiet" @click=${() => this.#copy(what)} @blur=${() => this.#forgetWarning()}>${icon(this.#copied === what ? "check" : what === "link" ? "link" : "code")}Copy ${what}</button>`;
    return html`
      <div class="share">
        <div class="row">
          ${button("link")} ${button("embed code")}
          <span class="grow muted" aria-live="polite">${this.#copied ? "Copied" : nothing}</span>
          <a class="muted" ?hidden=${Boolean(this.#copied)} href="${RELEASE}THIRD-PARTY-NOTICES.txt" target="_blank">Licences</a>
        </div>
        <div aria-live="polite">${warningNotices(this.#warning ? [this.#warning] : [])}</div>
        ${this.#text ? html`<input readonly aria-label="Text to copy" .value=${this.#text} @focus=${selectAll} />` : nothing}
      </div>`;
  }

  #forgetWarning(): void {
    // Not at once, or what was clicked would move from under the pointer.
    const warning = this.#warning;
    setTimeout(() => {
      if (this.#warning === warning && !this.#text) this.#warning = undefined;
      this.host.requestUpdate();
    }, NOTE_MS);
  }

  async #copy(what: "link" | "embed code"): Promise<void> {
    const shared = await this.describe();
    this.#copied = this.#text = undefined;
    this.#warning = "obstacle" in shared ? shared.obstacle : shared.caveat;
    if ("state" in shared) {
      const text = what === "link" ? this.#address(shared) : this.#embedCode(shared);
      try {
        await navigator.clipboard.writeText(text);
        this.#copied = what;
        setTimeout(() => {
          this.#copied = undefined;
          this.host.requestUpdate();
        }, NOTE_MS);
      } catch {
        this.#text = text;
        this.#warning = `The clipboard is closed to this page, so copy it from here. ${this.#warning ?? ""}`;
      }
    }
    this.host.requestUpdate();
  }

  #address({ state, attributes }: Extract<Shared, { state: string }>, flags: string[] = []): string {
    const address = new URL(PAGE as string);
    address.search = [...flags, new URLSearchParams(attributes).toString()].filter(Boolean).join("&");
    address.hash = this.host.localName.replace("cairn-", "") + (state && `?${state}`);
    return address.href;
  }

  /** A frame, since that works from any server and in pages that allow no scripts. */
  #embedCode(shared: Extract<Shared, { state: string }>): string {
    const { theme, readOnly, localName } = this.host;
    const src = this.#address(shared, ["embed", readOnly ? "readonly" : "", theme ? `theme=${theme}` : ""]);
    const frame = Object.assign(document.createElement("iframe"), {
      src,
      title: localName.replace("cairn-", "Cairn: "),
    });
    // For the live position. A browser still asks the user for a location or a port.
    const live = localName === "cairn-route" && !readOnly ? "; geolocation; serial; screen-wake-lock" : "";
    const layout = { width: "100%", height: "640", frameborder: "0", loading: "lazy", allow: `clipboard-write${live}` };
    for (const [name, value] of Object.entries(layout)) frame.setAttribute(name, value);
    return frame.outerHTML;
  }
}

function selectAll(event: Event): void {
  (event.target as HTMLInputElement).select();
}
