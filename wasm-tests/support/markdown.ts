import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./files.ts";

const FENCED = /^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$/gms;

/** The manual, as paths from the root. */
export const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

const read = (page) => readFileSync(join(ROOT, page), "utf8");

/** A page's fenced blocks, in order. One with a `title` is the file of that name. */
export function codeBlocks(page) {
  return Array.from(read(page).matchAll(FENCED), ([, language, title, code]) => ({ language, title, code }));
}

export function prose(page) {
  return read(page).replace(FENCED, "");
}
