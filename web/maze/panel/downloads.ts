import { html, type TemplateResult } from "lit";
import type { MazeFormat } from "../../api/index.ts";
import { icon } from "../../ui/parts.ts";
import type { Workspace } from "../workspace.ts";

export function downloadBar(workspace: Workspace): TemplateResult {
  const isOff = !workspace.canExport(workspace.loading);
  const save = (event: SubmitEvent) => {
    event.preventDefault();
    const choice = String(new FormData(event.target as HTMLFormElement).get("file"));
    const [what, format] = choice.split(".") as ["flights" | "tracks" | "scene", MazeFormat];
    void workspace.save(what, format);
  };
  return html`
    <form class="row" @submit=${save}>
      <select class="grow" name="file" aria-label="What to download" ?disabled=${isOff}>
        <option value="flights.csv">Trajectories, CSV</option>
        <option value="flights.json">Trajectories, JSON</option>
        <option value="tracks.csv">Sphere tracks, CSV</option>
        <option value="tracks.json">Sphere tracks, JSON</option>
        <option value="scene.json">Scene, JSON</option>
      </select>
      <button class="primary" ?disabled=${isOff}>${icon("download")} Download</button>
    </form>`;
}
