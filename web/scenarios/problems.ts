import { CairnError, type Remark } from "../api/index.ts";
import { isOutOfMemory } from "../ui/labels.ts";

export interface Problem {
  message: string;
  severity: "error" | "warning";
  /** Lines and columns count from 1. */
  place?: { path: string; line: number; column: number; text: string };
}

export function problemOf(remark: Remark, severity: Problem["severity"]): Problem {
  // YAML's own errors have no column.
  const { message, file, line, column = 1, summary = message } = remark;
  return { message, severity, place: file && line ? { path: file, line, column, text: summary } : undefined };
}

/** Bytes that are not UTF-8 are read as U+FFFD, which an edit then keeps in their place. */
export function garbledTextProblems(path: string, text: string, isEdited: boolean): Problem[] {
  const at = text.indexOf("\uFFFD");
  if (at < 0) return [];
  const lines = text.slice(0, at).split(/\r\n?|\n/);
  const summary = isEdited
    ? "Characters that were not UTF-8 are now saved as \uFFFD. Type them again, or press Revert."
    : "Characters that are not UTF-8 are shown as \uFFFD, and an edit would lose them. Save the file as UTF-8 and open it again.";
  const place = { file: path, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
  return [problemOf({ message: `${path}: ${summary}`, summary, ...place }, "warning")];
}

export function problemOfError(error: Error): Problem {
  if (isOutOfMemory(error)) return { message: "Out of memory. Ask for fewer or smaller maps.", severity: "error" };
  return error instanceof CairnError ? problemOf(error, "error") : { message: error.message, severity: "error" };
}
