// Inputs for the settings of a scene, each named by its key.
import { html, type TemplateResult } from "lit";
import type { MazeScene } from "../../api/index.ts";
import type { Field } from "../../ui/documents/fields.ts";
import { SETTINGS, type Setting, SPHERE_SETTINGS } from "../settings.ts";
import type { Workspace } from "../workspace.ts";

type Tree = Record<string, unknown>;

function find(scene: MazeScene | undefined, path: string[]): unknown {
  return path.reduce<unknown>((node, key) => (node as Tree | undefined)?.[key], scene);
}

/** For the value at a dotted path. What is typed stays text, which the core reads, and in which a seed keeps its digits. */
export function fieldAt(workspace: Workspace, name: string, label: string, step?: number): Field {
  const path = name.split(".");
  const onCommit = (text: string) =>
    workspace.edit((draft) => {
      (find(draft, path.slice(0, -1)) as Tree)[path.at(-1) as string] = text;
    });
  return { name, label, step, value: find(workspace.draft, path) as Field["value"], onCommit };
}

function labelled(workspace: Workspace, key: string, { label, step, parts }: Setting): TemplateResult {
  const { fields } = workspace;
  if (!parts) return fields.labelled({ ...fieldAt(workspace, key, label, step), title: key });
  const input = (part: string, index: number) => {
    const field = fieldAt(workspace, `${key}.${index}`, `${label} ${part}`, step);
    return html`<label class="part" data-part=${part}>${fields.input({ ...field, group: { name: key, label } })}</label>`;
  };
  return html`
    <div class="field span-${parts.length}" title=${key}>${label}
      <div class="parts">${parts.map(input)}</div>
    </div>
    ${fields.fault(key)}`;
}

export function fields(workspace: Workspace, ...keys: (keyof typeof SETTINGS)[]): TemplateResult[] {
  return keys.map((key) => labelled(workspace, key, SETTINGS[key]));
}

export function sphereFields(workspace: Workspace, index: number): TemplateResult[] {
  return Object.entries(SPHERE_SETTINGS).map(([name, setting]) =>
    labelled(workspace, `maze.obstacles.${index}.${name}`, setting),
  );
}
