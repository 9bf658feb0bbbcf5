import type { Kind } from "../ui/documents/work.ts";
import { counted } from "../ui/format.ts";

/** A set of source files, with the user's edits. Each record is by path. */
export interface Project {
  title: string;
  /** The key of a built-in example, or the address that it came from. */
  example?: string;
  src?: string;
  /** Cairn's own files, and the ids of the user's. */
  texts: Record<string, string>;
  files: Record<string, string>;
  edits: Record<string, string>;
  /** The .vast file that is expanded. */
  entry: string;
  /** The paths of the map that was taken from Route. */
  ground?: string[];
  /** Files that were added one by one, and that nothing has asked for yet. */
  loose?: string[];
}

export const SCENARIOS: Kind<Project> = {
  workspace: "scenarios",
  title({ title, edits }) {
    const count = Object.keys(edits).length;
    return count > 0 ? `${title}, ${counted(count, "file")} edited` : title;
  },
  fileIds: ({ files }) => Object.values(files),
};

export const isVast = (path: string) => /\.vast$/i.test(path);
export const isPlan = (path: string) => /\.(fpm|variation|floorplan)$/i.test(path);
const isText = (path: string) => isVast(path) || isPlan(path) || /\.(ya?ml|osc)$/i.test(path);

export const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** What paths in the entry are relative to, with its closing slash. */
export const folderOf = ({ entry }: Project) => entry.slice(0, entry.lastIndexOf("/") + 1);

/** Where a path that is written in the entry leads. */
export function pathFromEntry(project: Project, written: string): string {
  if (written.startsWith("/")) return written;
  const steps: string[] = [];
  for (const step of (folderOf(project) + written).split("/")) {
    if (step === ".." && steps.length > 0 && steps.at(-1) !== "..") steps.pop();
    else steps.push(step);
  }
  return steps.join("/");
}

export const pathsOf = ({ texts, files }: Pick<Project, "texts" | "files">) => Object.keys({ ...texts, ...files });

export const has = ({ texts, files }: Project, path: string) =>
  Object.hasOwn(texts, path) || Object.hasOwn(files, path);

/** The .vast files first, and of those the least deep. */
export function textPathsOf(project: Pick<Project, "texts" | "files">): string[] {
  const rank = (path: string) => (isVast(path) ? path.split("/").length : Number.MAX_SAFE_INTEGER);
  return pathsOf(project)
    .filter(isText)
    .sort((a, b) => rank(a) - rank(b) || a.localeCompare(b, "en"));
}

export function newProject(title: string, texts: Project["texts"], files: Project["files"] = {}): Project {
  const own = without(texts, Object.keys(files));
  return { title, texts: own, files, edits: {}, entry: textPathsOf({ texts: own, files })[0] ?? "" };
}

function without(record: Record<string, string>, paths: string[]): Record<string, string> {
  return Object.fromEntries(Object.entries(record).filter(([path]) => !paths.includes(path)));
}

/** With no text, the file is as it first was. */
export function withEdit(project: Project, path: string, text?: string): Project {
  const isOriginal = text === undefined || text === project.texts[path];
  return { ...project, edits: isOriginal ? without(project.edits, [path]) : { ...project.edits, [path]: text } };
}

/** They replace whatever is at their paths. */
export function withFiles(project: Project, files: Project["files"]): Project {
  const paths = Object.keys(files);
  const [texts, edits] = [without(project.texts, paths), without(project.edits, paths)];
  return { ...project, texts, edits, files: { ...project.files, ...files } };
}

export function withLooseFileAt(project: Project, from: string, to: string): Project {
  const moved = withFiles(
    { ...project, files: without(project.files, [from]) },
    { [to]: project.files[from] as string },
  );
  const edited = withEdit(withEdit(moved, from), to, project.edits[from]);
  return { ...edited, loose: project.loose?.filter((path) => path !== from) };
}
