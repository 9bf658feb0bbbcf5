// What files that the user gives become: a new project, or more of the open one.
import { CairnError } from "../api/index.ts";
import { plansFiles } from "./examples.ts";
import {
  folderOf,
  isPlan,
  isVast,
  nameOf,
  newProject,
  type Project,
  pathsOf,
  textPathsOf,
  withFiles,
  withLooseFileAt,
} from "./project.ts";

/** A large folder can hold hundreds, and each try takes time. */
const MOST_ENTRIES_TRIED = 20;

/** Expands a project, and gives the failure if there is one. */
export type Trial = (project: Project) => Promise<Error | undefined>;

function missingPath(error?: Error): string | undefined {
  return error instanceof CairnError ? error.missing_file : undefined;
}

/** On the first of its .vast files that expands, or else on the first. */
export async function onSoundEntry(project: Project, attempt: Trial): Promise<Project> {
  const entries = textPathsOf(project).filter(isVast).slice(0, MOST_ENTRIES_TRIED);
  for (const entry of entries.length > 1 ? entries : []) {
    if (!(await attempt({ ...project, entry }))) return { ...project, entry };
  }
  return project;
}

/** A file that comes alone has lost its folders, so it goes wherever the project turns out to look for it. */
async function withAdded(open: Project, files: Project["files"], attempt: Trial): Promise<Project> {
  let project = open;
  for (const [name, id] of Object.entries(files)) {
    const namesakes = pathsOf(open).filter((path) => nameOf(path) === name);
    const [path = folderOf(open) + name] = namesakes.length === 1 ? namesakes : [];
    project = withFiles(project, { [path]: id });
    if (namesakes.length !== 1) project.loose = [...(project.loose ?? []), path];
  }
  for (;;) {
    const missing = missingPath(await attempt(project));
    const found = missing && project.loose?.find((path) => nameOf(path) === nameOf(missing));
    if (!missing || !found) return project;
    project = withLooseFileAt(project, found, missing);
  }
}

/** `files` are ids by path. Floorplans are opened to be looked at, unless the user's own project asks for them. */
export async function take(
  files: Project["files"],
  title: string,
  open: { project: Project; failure?: Error; texts: string[] } | undefined,
  attempt: Trial,
): Promise<{ project: Project; isNew: boolean }> {
  const paths = Object.keys(files);
  if (paths.some(isVast)) return { project: newProject(title, {}, files), isNew: true };
  const isOwn = open && !open.project.example;
  const missing = missingPath(open?.failure);
  const isAskedFor = (path: string) =>
    missing && [missing, ...(open?.texts ?? [])].some((text) => text.includes(nameOf(path)));
  if (paths.some(isPlan) && !(isOwn && paths.some(isAskedFor)))
    return { project: newProject(title, plansFiles(paths), files), isNew: true };
  if (!isOwn || paths.length === 0) {
    const message = "There is no .vast, .fpm or .variation file among these.";
    throw new CairnError({ code: "unsupported_file", message });
  }
  return { project: await withAdded(open.project, files, attempt), isNew: false };
}
