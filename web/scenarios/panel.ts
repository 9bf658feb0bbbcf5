import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Ground } from "../api/index.ts";
import { type NamedFile, pickButton } from "../ui/files.ts";
import { icon, inputValue } from "../ui/parts.ts";
import { EXAMPLES } from "./examples.ts";
import type { Problem } from "./problems.ts";
import { has, textPathsOf } from "./project.ts";
import type { Workspace } from "./workspace.ts";

export function projectSection(workspace: Workspace, ground?: () => Promise<Ground | undefined>): TemplateResult {
  const { project, work } = workspace;
  // In an order that using them does not change, so that the arrow keys can walk it.
  const own = work.readable
    .filter(({ document }) => !document.example)
    .sort((a, b) => a.document.title.localeCompare(b.document.title) || a.id.localeCompare(b.id));
  const chosen = project.example ?? work.entry?.id;
  const option = (value: string, title: string) =>
    html`<option value=${value} .selected=${live(value === chosen)}>${title}</option>`;
  const choose = (event: Event) => {
    const entry = own.find(({ id }) => id === inputValue(event));
    void (entry ? workspace.reopen(entry) : workspace.chooseExample(inputValue(event)));
  };
  const open = (files: NamedFile[]) => workspace.openFiles(files);
  return html`
    <section class="stack">
      <strong class="viewing">${project.title}</strong>
      <select class="edits" aria-label="Project" @change=${choose}>
        <optgroup label="Examples">${Object.entries(EXAMPLES).map(([key, title]) => option(key, title))}</optgroup>
        ${own.length > 0 ? html`<optgroup label="Yours">${own.map(({ id, name, document }) => option(id, name ?? document.title))}</optgroup>` : nothing}
      </select>
      <div class="row sources edits">
        ${pickButton(html`${icon("open")}Folder`, open, "", true)} ${pickButton(html`${icon("open")}Zip or files`, open)}
        ${
          ground
            ? html`<button title="Run variations on the drivable area of the site that is open in Route"
          @click=${() => workspace.openGround(ground)}>Use Route's site</button>`
            : nothing
        }
      </div>
    </section>`;
}

export function fileBar(workspace: Workspace): TemplateResult {
  const { project, openPath } = workspace;
  const isEdited = (path: string) => Object.hasOwn(project.edits, path);
  return html`
    <div class="row files">
      <select class="grow" aria-label="File" @change=${(event: Event) => workspace.showFile(inputValue(event))}>
        ${textPathsOf(project).map((path) => html`<option value=${path} .selected=${path === openPath}>${path}${isEdited(path) ? " (edited)" : ""}</option>`)}
      </select>
      <button class="quiet edits" ?disabled=${!isEdited(openPath)} @click=${() => workspace.revert()}>Revert</button>
    </div>`;
}

export function problemList(
  workspace: Workspace,
  reveal: (place: NonNullable<Problem["place"]>) => void,
): TemplateResult {
  const notice = ({ message, severity, place }: Problem) => {
    const body =
      place && has(workspace.project, place.path)
        ? html`<button class="place" @click=${() => reveal(place)}>${place.path}, line ${place.line}</button>: ${place.text}`
        : message;
    return html`<p class="notice ${severity}" role=${severity === "error" ? "alert" : nothing}>${icon("warning")}<span>${body}</span></p>`;
  };
  return html`<div class="problems stack">${workspace.problems.map(notice)}</div>`;
}

export function downloadBar(workspace: Workspace): TemplateResult {
  const isBusy = workspace.saving.isRunning;
  return html`
    <div class="row downloads">
      <button class="primary grow" ?disabled=${isBusy || !workspace.canExport(workspace.expanding)} @click=${() => workspace.downloadCampaign()}>
        ${icon("download")}Download configurations
      </button>
      <button ?disabled=${isBusy} title="The files in the editor, with your edits" @click=${() => workspace.downloadSources()}>
        ${icon("download")}Sources
      </button>
    </div>`;
}
