import { html, type TemplateResult } from "lit";
import { inputValue } from "../../ui/parts.ts";
import { type Choices, TYPED, type TypedKey } from "../choices.ts";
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

export function numberField(workspace: Workspace, key: TypedKey, step: 1 | "any" = "any"): TemplateResult {
  const onCommit = (text: string) => {
    if (text === "") throw new Error("Give a number.");
    workspace.choose({ [key]: Number(text) });
  };
  return workspace.fields.labelled({ name: key, label: TYPED[key], value: workspace.choices[key], step, onCommit });
}
