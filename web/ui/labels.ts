// The core names a setting by its key or its flag. The page names it by the label of its field.
import { CairnError } from "../api/index.ts";

/** Labels by key or flag. */
export type Labels = Record<string, string | undefined>;

/** Such as max_step_m, maze.obstacles[0].radius or --cell-m. An ordinary word is never taken for one. */
const NAME = /--[a-z-]+|\b[a-z]+(?:[._]\w+|\[\d+\])+/g;

const IN_FULL = new Intl.NumberFormat("en", { maximumSignificantDigits: 16 });

/** “Climb”, for "Climb (°)". */
export const quoted = (label: string) => `“${label.replace(/ \(.*?\)/, "")}”`;

/** Puts labels in place of names, and changes nothing else. */
export function withLabels(text: string, labels: Labels): string {
  return text.replace(NAME, (name) => (labels[name] ? quoted(labels[name]) : name));
}

/** The keys of the settings that an error is about. */
export function settingsOf(error: unknown): string[] {
  return (error instanceof CairnError && error.settings) || [];
}

export function isOutOfMemory(error: Error): boolean {
  return error instanceof CairnError && error.out_of_memory === true;
}

/** What the page says of an error. */
export function describeError(error: Error, labels: Labels): string {
  const [key = ""] = settingsOf(error);
  if (!(error instanceof CairnError && error.range && labels[key])) return withLabels(error.message, labels);
  const { min, max, whole } = error.range;
  const given = error.value === undefined ? "not a number" : IN_FULL.format(error.value);
  const wanted = `${whole ? "a whole number " : ""}from ${IN_FULL.format(min)} to ${IN_FULL.format(max)}`;
  return `${quoted(labels[key])} is ${given}; it must be ${wanted}.`;
}
