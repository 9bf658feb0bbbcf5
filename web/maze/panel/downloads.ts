import { html, type TemplateResult } from "lit";
import type { MazeFormat } from "../../api/index.ts";
import { errorNotice, icon } from "../../ui/parts.ts";
import type { Workspace } from "../workspace.ts";
import { withLabels } from "./fields.ts";

export function downloadBar(workspace: Workspace): TemplateResult {
  const isOff = !workspace.scene;
  const save = (event: SubmitEvent) => {
    event.preventDefault();
    const choice = String(new FormData(event.target as HTMLFormElement).get("file"));
    const [what, format] = choice.split(".") as ["flights" | "tracks" | "scene", MazeFormat];
    void (what === "scene" ? workspace.saveScene() : workspace.save(what, format));
  };
  return html`
    <footer class="stack">
      ${errorNotice(workspace.saving.error, withLabels)}
      <form class="row" @submit=${save}>
        <select class="grow" name="file" aria-label="What to download" ?disabled=${isOff}>
          <option value="flights.csv">Trajectories, CSV</option>
          <option value="flights.json">Trajectories, JSON</option>
          <option value="tracks.csv">Sphere tracks, CSV</option>
          <option value="tracks.json">Sphere tracks, JSON</option>
          <option value="scene.json">Scene, JSON</option>
        </select>
        <button class="primary" ?disabled=${isOff}>${icon("download")} Download</button>
      </form>
    </footer>`;
}
