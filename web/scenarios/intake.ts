// What files that the user gives become: a new project, or more of the open one.
import { CairnError, type Campaign } from "../api/index.ts";
import { plansFiles } from "./examples.ts";
import {
  folderOf,
  isPlan,
  isVast,
  nameOf,
  newProject,
  type Project,
  pathFromEntry,
  pathsOf,
  textPathsOf,
  withFiles,
  withLooseFileAt,
} from "./project.ts";

/** A large folder can hold hundreds, and each try takes time. */
const MOST_ENTRIES_TRIED = 20;

/** Expands a project, and gives its campaign or else the failure. */
export type Trial = (project: Project) => Promise<Campaign | Error>;

function missingPath(error?: Error): string | undefined {
  return error instanceof CairnError ? error.missing_file : undefined;
}

/** The paths at which a project looked for a file in vain. */
function wantedPaths(project: Project, outcome: Campaign | Error): string[] {
  if (outcome instanceof Error) return [missingPath(outcome) ?? []].flat();
  return outcome.missing_files.map(({ path }) => pathFromEntry(project, path));
}

/** On the first of its .vast files that expands, or else on the first. */
export async function onSoundEntry(project: Project, attempt: Trial): Promise<Project> {
  const entries = textPathsOf(project).filter(isVast).slice(0, MOST_ENTRIES_TRIED);
  for (const entry of entries.length > 1 ? entries : []) {
    if (!((await attempt({ ...project, entry })) instanceof Error)) return { ...project, entry };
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
    const wanted = wantedPaths(project, await attempt(project));
    const placesFor = (path: string) => wanted.filter((place) => nameOf(place) === nameOf(path));
    // Of several missing files with one name, there is no telling which this is.
    const found = project.loose?.find((path) => placesFor(path).length === 1);
    if (!found) return project;
    project = withLooseFileAt(project, found, placesFor(found)[0] as string);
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
