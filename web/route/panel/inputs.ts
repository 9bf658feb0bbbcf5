// Fields and folds that several sections have.
import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Position } from "../../api/index.ts";
import type { Automatic } from "../../ui/documents/automatic.ts";
import { type Field, numberWithin } from "../../ui/documents/fields.ts";
import { describePosition, positionOf } from "../positions.ts";
import type { Workspace } from "../workspace.ts";

/** A number that may be left empty, for its default. */
export function optionalNumber(
  field: Omit<Field, "onCommit" | "step">,
  [least, most]: [number, number],
  onCommit: (value?: number) => void,
): Field {
  return {
    ...field,
    step: "any",
    onCommit: (text) => onCommit(text === "" ? undefined : numberWithin(text, least, most)),
  };
}

/** In any notation that a list of waypoints may have. */
export async function readPosition({ planner, site }: Workspace, text: string, example?: Position): Promise<Position> {
  const [found] = (await planner.readWaypoints(text).catch(() => undefined))?.waypoints ?? [];
  if (found) return positionOf(found);
  throw new Error(`Give a position, such as ${describePosition(example ?? site?.center ?? { x: 120.5, y: 40 })}.`);
}

export function checkbox(label: string, isChecked: boolean, onChange: (isChecked: boolean) => void): TemplateResult {
  return html`<label class="row"><input type="checkbox" .checked=${live(isChecked)} @change=${() => onChange(!isChecked)} />${label}</label>`;
}

/** One of the Field run's. `gist` shows while it is folded too. */
export function fieldFold(className: string, title: string, gist: unknown, content: unknown): TemplateResult {
  return html`
    <details class=${className}>
      <summary><span>${title}</span>${gist ? html` <span class="muted">${gist}</span>` : nothing}</summary>
      <div class="stack">${content}</div>
    </details>`;
}

export function retryButton(result: Automatic<unknown>, label: string): TemplateResult | typeof nothing {
  return result.isCancelled ? html`<button @click=${() => result.clear()}>${label}</button>` : nothing;
}
