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

export function problemOfError(error: Error): Problem {
  if (isOutOfMemory(error)) return { message: "Out of memory. Ask for fewer or smaller maps.", severity: "error" };
  return error instanceof CairnError ? problemOf(error, "error") : { message: error.message, severity: "error" };
}
