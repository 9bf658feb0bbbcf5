import type { ScenarioFile } from "../api/index.ts";

export type Content = Blob | string;

export const isVast = (path: string) => /\.vast$/i.test(path);
export const isPlan = (path: string) => /\.(fpm|variation|floorplan)$/i.test(path);
const isText = (path: string) => isVast(path) || isPlan(path) || /\.(ya?ml|osc)$/i.test(path);

/** A set of source files, with the user's edits. */
export class Project {
  readonly edits = new Map<string, string>();
  /** The .vast file that is expanded. */
  entry: string;
  /** The file in the editor. */
  openPath: string;
  /** The address that it came from, if it did. */
  src?: string;

  constructor(
    readonly title: string,
    private readonly files: Map<string, Content>,
    /** Of a built-in example. */
    readonly key?: string,
  ) {
    this.entry = this.openPath = this.textPaths[0] ?? "";
  }

  /** The .vast files first, and of those the least deep. */
  get textPaths(): string[] {
    const rank = (path: string) => (isVast(path) ? path.split("/").length : Number.MAX_SAFE_INTEGER);
    return [...this.files.keys()].filter(isText).sort((a, b) => rank(a) - rank(b) || a.localeCompare(b, "en"));
  }

  get sources(): ScenarioFile[] {
    return [...this.files].map(([name, data]) => ({ name, data: this.edits.get(name) ?? data }));
  }

  /** What paths in the entry are relative to, with its closing slash. */
  get folder(): string {
    return this.entry.slice(0, this.entry.lastIndexOf("/") + 1);
  }

  has(path: string): boolean {
    return this.files.has(path);
  }

  async text(path: string): Promise<string> {
    const content = this.edits.get(path) ?? this.files.get(path) ?? "";
    return typeof content === "string" ? content : content.text();
  }

  edit(path: string, text: string): void {
    if (text === this.files.get(path)) this.edits.delete(path);
    else this.edits.set(path, text);
  }

  /** Puts files beside the entry. */
  add(files: Map<string, Content>): void {
    for (const [name, content] of files) {
      this.files.set(this.folder + name, content);
      this.edits.delete(this.folder + name);
    }
  }
}
