import { html, nothing, type TemplateResult } from "lit";

const HINT_MS = 1500;

interface Host extends HTMLElement {
  gestures?: string;
  requestUpdate(): void;
}

const isOn = (event: Event, selector: string) =>
  event.composedPath().some((target) => target instanceof Element && target.matches(selector));

/**
 * Shares the wheel, touch and keys with the page around an element. A map or a 3D view, marked `zoomable`, hears only
 * what is clearly meant for it. layout.css lets the browser scroll with the rest.
 */
export class Gestures {
  #hint?: string;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly host: Host) {
    const early = { capture: true, passive: true };
    host.addEventListener("wheel", (event) => this.#onWheel(event), early);
    host.addEventListener("touchstart", (event) => this.#onTouch(event), early);
    host.addEventListener("keydown", (event) => {
      // A page cannot see that the focus is in a text box in here, and MkDocs turns the page at a typed "n".
      const isTyping = event.key.length === 1 && !event.ctrlKey && !event.metaKey;
      if (isTyping && isOn(event, "input, textarea, select, [contenteditable]")) event.stopPropagation();
    });
  }

  render(): TemplateResult | typeof nothing {
    return this.#hint ? html`<p class="hint" aria-hidden="true">${this.#hint}</p>` : nothing;
  }

  /** Pinching a trackpad also sets `ctrlKey`. */
  #onWheel(event: WheelEvent): void {
    if (event.ctrlKey || event.metaKey || !isOn(event, ".zoomable")) return;
    this.#leaveToPage(event, `Hold ${navigator.platform.startsWith("Mac") ? "⌘" : "Ctrl"} and scroll to zoom`);
  }

  #onTouch(event: TouchEvent): void {
    const isOnBareMap = isOn(event, ".map:not(.drawing)") && !isOn(event, ".leaflet-marker-icon, .leaflet-control");
    if (event.touches.length === 1 && isOnBareMap) this.#leaveToPage(event, "Move the map with two fingers");
  }

  #leaveToPage(event: Event, hint: string): void {
    if (this.host.gestures === "greedy") return;
    event.stopPropagation();
    this.#show(hint);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#show(undefined), HINT_MS);
  }

  #show(hint: string | undefined): void {
    if (hint !== this.#hint) this.host.requestUpdate();
    this.#hint = hint;
  }
}
