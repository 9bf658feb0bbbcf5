import { plainWords } from "../ui/format.ts";

export interface Problem {
  message: string;
  severity: "error" | "warning";
  /** Lines and columns count from 1. */
  place?: { path: string; line: number; column: number; text: string };
}

/** How the core starts a message about a place in a file. YAML's own errors have no column. */
const PLACE = /^(.+?)(?:, line|: Line) (\d+)(?:, column (\d+))?: (.*)$/s;

export function problemOf(message: string, severity: Problem["severity"]): Problem {
  const [, path, line, column = 1, text = ""] = PLACE.exec(plainWords(message)) ?? [];
  const reworded = plainWords(message).replace(/^(Out of memory\.).*/, "$1 Ask for fewer or smaller maps.");
  return {
    message: reworded,
    severity,
    place: path ? { path, line: Number(line), column: Number(column), text } : undefined,
  };
}
