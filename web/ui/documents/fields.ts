import { html, noChange, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { formatDuration } from "../format.ts";
import { quoted } from "../labels.ts";
import { inputError } from "../parts.ts";

export interface Field {
  name: string;
  /** The setting that it is a part of, where that takes several inputs. */
  group?: { name: string; label: string };
  label: string;
  value: string | number | null | undefined;
  /** Makes it a number's field, with this step for the arrow keys. */
  step?: number | "any";
  title?: string;
  placeholder?: string;
  className?: string;
  /** Edits the document. To refuse what the document cannot hold, it throws. */
  onCommit(text: string): unknown;
}

/** Messages by the name of the field that each is about. */
export type Faults = Record<string, string>;

/** For `onCommit`. */
export function numberWithin(text: string, least: number, most: number): number {
  const value = text === "" ? Number.NaN : Number(text);
  if (value >= least && value <= most) return value;
  throw new Error(`Give a number from ${least.toLocaleString("en")} to ${most.toLocaleString("en")}.`);
}

/** For `onCommit`: the seconds in "30", which is minutes, or in "22:50" or "1:04:05". */
export function durationWithin(text: string, leastS: number, mostS: number): number {
  const parts = /^(\d+(:[0-5]\d){1,2}|\d*\.?\d+)$/.test(text) ? text.split(":").map(Number) : [Number.NaN];
  const seconds = Math.round(parts.reduce((sum, part) => 60 * sum + part) * (parts.length === 1 ? 60 : 1));
  if (seconds >= leastS && seconds <= mostS) return seconds;
  throw new Error(`Give minutes or m:ss, from ${formatDuration(leastS)} to ${formatDuration(mostS)}.`);
}

const groupOf = (field: Field) => field.group ?? field;
const textOf = ({ value }: Field) => String(value ?? "");

/** The inputs that edit a document. Each shows the document, unless it is being typed in or marks what was refused. */
export class Fields {
  #typing?: { input: HTMLInputElement; field: Field };
  #lastUsed?: string;
  readonly #refused = new Map<string, { input: HTMLInputElement; field: Field; message: string }>();
  readonly #commits = new Map<string, Promise<void>>();
  readonly #labels = new Map<string, string>();

  /** `documentFaults` gives what the core finds wrong with values that the document does hold. */
  constructor(
    private readonly documentFaults: () => Faults,
    private readonly onChange: () => void,
  ) {}

  /** Whether something typed has yet to reach the document. */
  get isTyping(): boolean {
    return this.#typing !== undefined || this.#commits.size > 0;
  }

  get hasRefusal(): boolean {
    return this.#refused.size > 0;
  }

  get faults(): Faults {
    const refused = Array.from(this.#refused.values(), ({ field, message }) => [groupOf(field).name, message]);
    return { ...this.documentFaults(), ...Object.fromEntries(refused) };
  }

  get firstFault(): { name: string; label: string } | undefined {
    const [name] = Object.keys(this.faults);
    return name === undefined ? undefined : { name, label: quoted(this.#labels.get(name) ?? name) };
  }

  /** Whether the field that the user has just left says what is wrong, so that nothing else need. */
  get isFaultInView(): boolean {
    return this.#lastUsed !== undefined && this.#lastUsed in this.faults;
  }

  /** With its label, and below it its fault. */
  labelled(field: Field): TemplateResult {
    return html`<label class="field ${field.className ?? ""}" title=${field.title ?? nothing}>${field.label}${this.input({ ...field, className: "" }, false)}</label>${this.fault(field.name)}`;
  }

  input(field: Field, needsLabel = true): TemplateResult {
    const { name, label, step, placeholder, className } = field;
    const group = groupOf(field).name;
    this.#labels.set(group, groupOf(field).label);
    if (textOf(this.#refused.get(name)?.field ?? field) !== textOf(field)) this.#refused.delete(name);
    const isHeld = this.#typing?.field.name === name || this.#refused.has(name) || this.#commits.has(name);
    const isFaulty = group in this.faults;
    const type = (event: Event) => {
      this.#typing = { input: event.target as HTMLInputElement, field };
      this.onChange();
    };
    const leave = (event: Event) => {
      if (event.type === "change") type(event);
      void this.commit();
    };
    // The browser counts steps from the value attribute, so setting that makes any number valid.
    return html`<input name=${name} data-field=${group} class=${className || nothing} type=${step ? "number" : "text"} step=${step ?? nothing}
      value=${step ? textOf(field) : nothing} .value=${isHeld ? noChange : live(textOf(field))} placeholder=${placeholder ?? nothing} autocomplete="off"
      aria-label=${needsLabel ? label : nothing} aria-invalid=${isFaulty} aria-describedby=${isFaulty ? `fault-${group}` : nothing}
      @input=${type} @change=${leave} @blur=${leave} />`;
  }

  fault(name: string): TemplateResult | typeof nothing {
    const message = this.faults[name];
    if (message === undefined) return nothing;
    return name === this.#lastUsed
      ? inputError(message, `fault-${name}`)
      : html`<p class="fault" id="fault-${name}">${message}</p>`;
  }

  /** Puts what is being typed into the document, at once if the field can. A touch on a button does not do that. */
  async commit(): Promise<void> {
    const typing = this.#typing;
    this.#typing = undefined;
    if (typing) this.#take(typing.input, typing.field);
    await Promise.all(this.#commits.values());
  }

  /** Every field goes back to what the document holds. */
  reset(): void {
    this.#typing = this.#lastUsed = undefined;
    this.#refused.clear();
    this.onChange();
  }

  /** Call it after rendering. It forgets the refused values of fields that are no longer on the page. */
  prune(): void {
    for (const [name, { input }] of this.#refused) {
      if (input.isConnected) continue;
      this.#refused.delete(name);
      this.onChange();
    }
  }

  #take(input: HTMLInputElement, field: Field): void {
    const { name } = field;
    const text = input.value.trim();
    const refuse = ({ message }: Error) => void this.#refused.set(name, { input, field, message });
    this.#lastUsed = groupOf(field).name;
    this.#refused.delete(name);
    try {
      if (input.validity.badInput) throw new Error("Give a number.");
      const outcome = text === textOf(field) ? undefined : field.onCommit(text);
      if (outcome instanceof Promise) {
        const commit = outcome.catch(refuse).then(() => {
          if (this.#commits.get(name) === commit) this.#commits.delete(name);
          this.onChange();
        });
        this.#commits.set(name, commit);
      }
    } catch (error) {
      refuse(error as Error);
    }
    this.onChange();
  }
}
