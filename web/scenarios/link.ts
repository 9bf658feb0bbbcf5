// An example and its edits as a query string: `v=1&example=routes&file:routes.vast=…`.
import { EXAMPLES, exampleProject } from "./examples.ts";
import { type Project, textPathsOf, withEdit } from "./project.ts";

const VERSION = "1";
const EDIT_PREFIX = "file:";

/** Files of the user's own stay out of links. */
export function writeLink({ example, edits }: Project): string {
  if (!example) return "";
  const query = new URLSearchParams({ v: VERSION, example });
  for (const [path, text] of Object.entries(edits)) query.set(EDIT_PREFIX + path, text);
  return query.toString();
}

export function readLink(state: string): Project {
  const query = new URLSearchParams(state);
  const example = query.get("example") ?? "";
  if ((query.get("v") ?? VERSION) !== VERSION) throw new Error("This link is from a newer Cairn.");
  if (!Object.hasOwn(EXAMPLES, example)) throw new Error("This link is damaged at example. Was it cut short?");
  const project = exampleProject(example);
  return textPathsOf(project).reduce(
    (edited, path) => withEdit(edited, path, query.get(EDIT_PREFIX + path) ?? undefined),
    project,
  );
}
