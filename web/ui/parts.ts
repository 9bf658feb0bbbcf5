import { html, nothing, svg, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { live } from "lit/directives/live.js";
import { ref } from "lit/directives/ref.js";
import type { Progress } from "../api/index.ts";
import { formatBytes } from "./format.ts";

const ICONS = {
  check: "M3 8.5l3.5 3.5L13 4.5",
  chevron: "M4.5 6.5L8 10l3.5-3.5",
  circle: "M8 2.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11z",
  close: "M4 4l8 8M12 4l-8 8",
  code: "M5 4.5L1.5 8 5 11.5M11 4.5L14.5 8 11 11.5",
  down: "M8 3v10M4 9l4 4 4-4",
  download: "M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10",
  edit: "M3 13l.7-3L11 2.7 13.3 5 6 12.3z",
  frame: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  link: "M6.5 9.5l3-3M7 4.5l1-1a3.2 3.2 0 014.5 4.5l-1 1M9 11.5l-1 1A3.2 3.2 0 013.5 8l1-1",
  open: "M2 12.5v-9h4l1.5 1.5H14v7.5z",
  polygon: "M8 2.2l5.8 4.2-2.2 6.9H4.4L2.2 6.4z",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 000 7h3",
  undo: "M5.5 3l-3 3 3 3M2.5 6H10a3.5 3.5 0 010 7H7",
  up: "M8 13V3M4 7l4-4 4 4",
  warning: "M8 2.2l6.3 11H1.7zM8 6.5v3M8 11.4v.1",
};

export function icon(name: keyof typeof ICONS): TemplateResult {
  return html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true">${svg`<path d=${ICONS[name]} />`}</svg>`;
}

export function iconButton(
  name: keyof typeof ICONS,
  label: string,
  onClick: () => void,
  isEnabled = true,
): TemplateResult {
  return html`<button type="button" class="quiet" aria-label=${label} title=${label} ?disabled=${!isEnabled} @click=${onClick}>${icon(name)}</button>`;
}

/** A labelled menu of `choices`, which maps each value to what it is called. */
export function menuField<Value extends string>(
  label: string,
  choices: Partial<Record<Value, string>>,
  chosen: Value,
  onChoose: (value: Value) => void,
): TemplateResult {
  return html`
    <label class="field">${label}
      <select @change=${(event: Event) => onChoose(inputValue(event) as Value)}>
        ${Object.entries(choices).map(([value, name]) => html`<option value=${value} .selected=${live(value === chosen)}>${name}</option>`)}
      </select>
    </label>`;
}

/** Opens every fold that hides it. */
export function unfold(part: Element | null): void {
  for (let fold = part?.closest("details"); fold; fold = fold.parentElement?.closest("details")) fold.open = true;
}

/** For `@invalid` on a form that has a fold. A browser cannot point to a field that is hidden. */
export const unfoldInvalid = { capture: true, handleEvent: (event: Event) => unfold(event.target as Element) };

/** Scrolls to the element that has it, when that first appears. */
export const broughtIntoSight: unknown = ref((element) =>
  queueMicrotask(() => element?.scrollIntoView({ block: "nearest" })),
);

/** What is wrong with what has just been typed, right below it. */
export function inputError(message: string | undefined, id?: string): TemplateResult | typeof nothing {
  if (message === undefined) return nothing;
  return html`${keyed(message, html`<p class="fault" id=${id ?? nothing} role="alert" ${broughtIntoSight}>${message}</p>`)}`;
}

/**
 * A menu of things to do. Browsers step through a closed one at each key, which would do them all, so those keys open it.
 */
export function actionMenu(
  label: string,
  className: string,
  options: unknown,
  onChoose: (value: string) => void,
  isEnabled = true,
): TemplateResult {
  const choose = (event: Event) => {
    onChoose(inputValue(event));
    (event.target as HTMLSelectElement).value = "";
  };
  const open = (event: KeyboardEvent) => {
    if (event.altKey || event.ctrlKey || event.metaKey || !/^(\S|Arrow.*|Page.*|Home|End)$/.test(event.key)) return;
    event.preventDefault();
    try {
      (event.target as HTMLSelectElement).showPicker();
    } catch {
      // Not every browser or frame allows it. The space bar still opens the menu.
    }
  };
  return html`
    <select class=${className} aria-label=${label} ?disabled=${!isEnabled} @change=${choose} @keydown=${open}>
      <option value="" hidden selected>${label}</option>${options}
    </select>`;
}

export function warningNotices(warnings: string[] = []): TemplateResult[] {
  return warnings.map((warning) => html`<p class="notice">${icon("warning")}<span>${warning}</span></p>`);
}

/** Shown once the work has lasted long enough to be noticed. */
export function progressCard(progress: Progress | undefined, title: string, onCancel: () => void): TemplateResult {
  const { stage = title, fraction, bytes, total_bytes } = progress ?? {};
  const amounts = [bytes, total_bytes].flatMap((amount) =>
    bytes && amount ? formatBytes(Math.max(amount, bytes)) : [],
  );
  return html`
    <div class="card status busy row" role="status">
      <label class="grow">${stage} <span class="muted" aria-hidden="true">${amounts.join(" of ")}</span><progress value=${(bytes && !total_bytes ? undefined : fraction) ?? nothing}></progress></label>
      <button @click=${onCancel}>Cancel</button>
    </div>`;
}

/** Switches a stage between its map and its 3D view. */
export function viewSwitch(is3d: boolean, onChoose: (wants3d: boolean) => void): TemplateResult {
  const choice = (name: string, wants3d: boolean) =>
    html`<button aria-pressed=${is3d === wants3d} @click=${() => is3d !== wants3d && onChoose(wants3d)}>${name}</button>`;
  return html`<div class="views" role="group" aria-label="View">${choice("Map", false)}${choice("3D", true)}</div>`;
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
