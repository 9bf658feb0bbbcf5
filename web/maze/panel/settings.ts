import { html, nothing, type TemplateResult } from "lit";
import { pickButton } from "../../ui/files.ts";
import { iconButton, menuField } from "../../ui/parts.ts";
import { MOST_LISTED_SPHERES } from "../view/handles.ts";
import type { Workspace } from "../workspace.ts";
import { fields, setter, sphereFields } from "./fields.ts";

const RULES = { reflect: "Reflect exactly", peng: "Peng's Euler steps" };

function fold(title: string, content: unknown): TemplateResult {
  return html`<details><summary>${title}</summary><div class="thirds">${content}</div></details>`;
}

function addedSphere(workspace: Workspace, index: number): TemplateResult {
  const remove = () => workspace.edit((draft) => draft.maze.obstacles.splice(index, 1));
  return html`
    <div class="added thirds" role="group" aria-label="Added sphere ${index + 1}">
      <div class="row spread span-3">
        <strong>Added sphere ${index + 1}</strong>
        ${iconButton("close", `Remove sphere ${index + 1}`, remove)}
      </div>
      ${sphereFields(workspace, index)}
    </div>`;
}

function spheresSection(workspace: Workspace): TemplateResult {
  const { seed = "", rule = "reflect", obstacles = [] } = workspace.draft?.maze ?? {};
  const shuffle = () => workspace.edit(({ maze }) => Object.assign(maze, { seed: Math.floor(Math.random() * 1e6) }));
  const setRule = (rule: keyof typeof RULES) => workspace.edit(({ maze }) => Object.assign(maze, { rule }));
  const unlisted = obstacles.length - MOST_LISTED_SPHERES;
  return html`
    <section class="stack" aria-labelledby="spheres-title">
      <div class="row spread">
        <h2 id="spheres-title">Spheres</h2>
        ${pickButton("Open quad.yaml or a scene", ([file]) => file && workspace.open(() => file.data), "quiet")}
      </div>
      <div class="thirds">
        <label class="field span-2" title="maze.seed">Seed
          <input inputmode="numeric" .value=${String(seed)} @change=${setter(workspace, "maze.seed")} />
        </label>
        <button @click=${shuffle}>New seed</button>
        ${fields(workspace, "maze.num_obstacles", "maze.obstacles_radius_bounds", "maze.obstacles_velocity_bounds")}
        <div class="span-2">${menuField("Bounce rule", RULES, rule, setRule)}</div>
        <button @click=${() => workspace.addSphere()}>Add sphere</button>
        ${rule === "peng" ? fields(workspace, "simulation.simulation_frequency") : nothing}
      </div>
      ${obstacles.slice(0, MOST_LISTED_SPHERES).map((_, index) => addedSphere(workspace, index))}
      ${unlisted > 0 ? html`<p class="muted">And ${unlisted} more, which are in the saved scene.</p>` : nothing}
    </section>`;
}

function timeFields(workspace: Workspace): TemplateResult {
  const { playback } = workspace;
  const typed = (event: Event) => (event.target as HTMLInputElement).valueAsNumber;
  const setDuration = (event: Event) => playback.chooseDuration(typed(event) > 0 ? typed(event) : undefined);
  const setSampling = (event: Event) => Object.assign(workspace, { trackIntervalS: typed(event) });
  return html`
    <label class="field">Duration (s)
      <input type="number" min="0" step="any" placeholder=${playback.naturalDurationS} .value=${String(playback.chosenDurationS ?? "")} @change=${setDuration} />
    </label>
    <label class="field">Track every (s)
      <input type="number" min="0" step="any" value=${workspace.trackIntervalS} @change=${setSampling} />
    </label>`;
}

export function settingsSections(workspace: Workspace): TemplateResult | typeof nothing {
  if (!workspace.draft) return nothing;
  return html`
    ${spheresSection(workspace)}
    <section class="stack" aria-labelledby="vehicle-title">
      <h2 id="vehicle-title">Vehicle</h2>
      <div class="thirds">
        ${fields(workspace, "vehicle.radius_m", "vehicle.speed_m_s", "vehicle.margin_m", "vehicle.start", "vehicle.goal")}
      </div>
      <p class="muted">Or drag Start and Goal in the view, with Shift for height.</p>
    </section>
    <section class="stack" aria-label="More settings">
      ${fold("Box", fields(workspace, "maze.lower_bounds", "maze.upper_bounds"))}
      ${fold("Depth camera", fields(workspace, "camera.resolution", "camera.fov_vertical", "camera.near", "camera.far"))}
      ${fold("Potential field", [
        fields(workspace, "field.k_att", "field.k_rep", "field.k_vortex", "field.d0", "field.d_target"),
        fields(workspace, "field.max_speed", "field.duration"),
      ])}
      ${fold("Playback and tracks", timeFields(workspace))}
    </section>`;
}

/** In place of the settings, where they cannot be changed. */
export function sceneSummary({ scene }: Workspace): TemplateResult | undefined {
  if (!scene) return undefined;
  const { maze, vehicle } = scene;
  return html`
    <section>
      <dl class="facts">
        <dt>Seed</dt><dd>${maze.seed}</dd>
        <dt>Spheres</dt><dd>${maze.num_obstacles + maze.obstacles.length}</dd>
        <dt>Start</dt><dd>${vehicle.start.join(", ")} m</dd>
        <dt>Goal</dt><dd>${vehicle.goal.join(", ")} m</dd>
      </dl>
    </section>`;
}
