import { html, type TemplateResult } from "lit";
import { inputValue } from "../../ui/parts.ts";
import type { Choices } from "../choices.ts";
import type { Workspace } from "../workspace.ts";

type KeyOf<Value> = { [Key in keyof Choices]: Choices[Key] extends Value ? Key : never }[keyof Choices];
export type NumberKey = KeyOf<number>;

/** How a slider's positions stand for values. */
export interface Scale {
  min: number;
  max: number;
  step: number;
  show(value: number): string;
  isLogarithmic?: boolean;
}

/** Each doubling takes the same length, and the round numbers between are easy to hit. */
export const EXPONENTS: Scale = { min: -1, max: 7, step: 0.125, show: String, isLogarithmic: true };

export function slider(label: string, value: number, scale: Scale, onInput: (value: number) => void): TemplateResult {
  const moved = (event: Event) => {
    const position = Number(inputValue(event));
    onInput(scale.isLogarithmic ? Number((2 ** position).toPrecision(2)) : position);
  };
  return html`
    <label class="field slider"><span>${label}</span><b aria-hidden="true">${scale.show(value)}</b>
      <input type="range" min=${scale.min} max=${scale.max} step=${scale.step} aria-valuetext=${scale.show(value)}
        .value=${String(scale.isLogarithmic ? Math.log2(value) : value)} @input=${moved} />
    </label>`;
}

export function numberField(workspace: Workspace, label: string, key: NumberKey, step = "any"): TemplateResult {
  const typed = (event: Event) => inputValue(event) && workspace.choose({ [key]: Number(inputValue(event)) });
  return html`
    <label class="field">${label}
      <input type="number" min="0" step=${step} .value=${String(workspace.choices[key])} @change=${typed} />
    </label>`;
}
