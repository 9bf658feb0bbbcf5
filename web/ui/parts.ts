import { html, nothing, svg, type TemplateResult } from "lit";
import { withoutFlags } from "./format.ts";

const ICONS = {
  close: "M4 4l8 8M12 4l-8 8",
  download: "M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10",
  open: "M2 12.5v-9h4l1.5 1.5H14v7.5z",
  warning: "M8 2.2l6.3 11H1.7zM8 6.5v3M8 11.4v.1",
};

export function icon(name: keyof typeof ICONS): TemplateResult {
  return html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true">${svg`<path d=${ICONS[name]} />`}</svg>`;
}

export function errorNotice(error: Error | undefined, reword = withoutFlags): TemplateResult | typeof nothing {
  if (!error) return nothing;
  return html`<p class="notice error" role="alert">${icon("warning")}<span>${reword(error.message)}</span></p>`;
}

export function warningNotices(warnings: string[] = []): TemplateResult[] {
  return warnings.map((warning) => html`<p class="notice">${icon("warning")}<span>${withoutFlags(warning)}</span></p>`);
}

/** A submit handler that gets the form's values as trimmed text, by name. */
export function onSubmit(handle: (value: (name: string) => string) => void): (event: SubmitEvent) => void {
  return (event) => {
    event.preventDefault();
    const data = new FormData(event.target as HTMLFormElement, event.submitter);
    handle((name) => String(data.get(name) ?? "").trim());
  };
}

export function inputValue(event: Event): string {
  return (event.target as HTMLInputElement).value;
}

/** For libraries that would take a string as HTML. */
export function textElement(text: string): HTMLElement {
  return Object.assign(document.createElement("span"), { textContent: text });
}
