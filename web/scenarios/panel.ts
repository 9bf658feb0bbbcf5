import { html, nothing, type TemplateResult } from "lit";
import type { Ground } from "../api/index.ts";
import { type NamedFile, pickButton } from "../ui/files.ts";
import { errorNotice, icon, inputValue } from "../ui/parts.ts";
import type { Problem } from "./problems.ts";
import type { Project } from "./project.ts";
import type { Workspace } from "./workspace.ts";

export function projectSection(workspace: Workspace, ground?: () => Promise<Ground | undefined>): TemplateResult {
  const { projects, project } = workspace;
  const group = (label: string, members: Project[]) => {
    const options = members.map(
      (one) => html`<option value=${projects.indexOf(one)} .selected=${one === project}>${one.title}</option>`,
    );
    return members.length > 0 ? html`<optgroup label=${label}>${options}</optgroup>` : nothing;
  };
  const choose = (event: Event) => workspace.show(projects[Number(inputValue(event))] as Project);
  const open = (files: NamedFile[]) => workspace.openFiles(files);
  return html`
    <section class="stack">
      <strong class="viewing">${project.title}</strong>
      <select class="edits" aria-label="Project" @change=${choose}>
        ${group(
          "Examples",
          projects.filter(({ key }) => key),
        )} ${group(
          "Yours",
          projects.filter(({ key }) => !key),
        )}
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
      ${errorNotice(workspace.transferring.error)}
    </section>`;
}

export function fileBar(workspace: Workspace): TemplateResult {
  const { textPaths, openPath, edits } = workspace.project;
  return html`
    <div class="row files">
      <select class="grow" aria-label="File" @change=${(event: Event) => workspace.openPath(inputValue(event))}>
        ${textPaths.map((path) => html`<option value=${path} .selected=${path === openPath}>${path}${edits.has(path) ? " (edited)" : ""}</option>`)}
      </select>
      <button class="quiet edits" ?disabled=${!edits.has(openPath)} @click=${() => workspace.revert()}>Revert</button>
    </div>`;
}

export function problemList(
  workspace: Workspace,
  reveal: (place: NonNullable<Problem["place"]>) => void,
): TemplateResult {
  const notice = ({ message, severity, place }: Problem) => {
    const body =
      place && workspace.project.has(place.path)
        ? html`<button class="place" @click=${() => reveal(place)}>${place.path}, line ${place.line}</button>: ${place.text}`
        : message;
    return html`<p class="notice ${severity}" role=${severity === "error" ? "alert" : nothing}>${icon("warning")}<span>${body}</span></p>`;
  };
  return html`<div class="problems stack">${workspace.problems.map(notice)}</div>`;
}

export function downloadBar(workspace: Workspace): TemplateResult {
  const isBusy = workspace.transferring.isRunning;
  return html`
    <footer class="row">
      <button class="primary grow" ?disabled=${isBusy || !workspace.current} @click=${() => workspace.downloadCampaign()}>
        ${icon("download")}Download configurations
      </button>
      <button ?disabled=${isBusy} title="The files in the editor, with your edits" @click=${() => workspace.downloadSources()}>
        ${icon("download")}Sources
      </button>
    </footer>`;
}
