import { html, nothing, type TemplateResult } from "lit";
import { numberWithin } from "../../ui/documents/fields.ts";
import { pickButton } from "../../ui/files.ts";
import { iconButton, menuField } from "../../ui/parts.ts";
import { LONGEST_S } from "../playback.ts";
import { MOST_LISTED_SPHERES } from "../settings.ts";
import type { Workspace } from "../workspace.ts";
import { fieldAt, fields, sphereFields } from "./fields.ts";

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
  const { rule = "reflect", obstacles = [] } = workspace.draft?.maze ?? {};
  const shuffle = () => workspace.edit(({ maze }) => Object.assign(maze, { seed: Math.floor(Math.random() * 1e6) }));
  const setRule = (rule: keyof typeof RULES) => workspace.edit(({ maze }) => Object.assign(maze, { rule }));
  const unlisted = obstacles.length - MOST_LISTED_SPHERES;
  return html`
    <section class="stack" aria-labelledby="spheres-title">
      <div class="row spread">
        <h2 id="spheres-title">Spheres</h2>
        ${pickButton("Open quad.yaml or a scene", ([file]) => file && workspace.openScene(() => file.data), "quiet")}
      </div>
      <div class="thirds">
        ${workspace.fields.labelled({ ...fieldAt(workspace, "maze.seed", "Seed"), className: "span-2" })}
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

function timeFields(workspace: Workspace): TemplateResult[] {
  const { duration_s, track_interval_s } = workspace.work.document ?? {};
  return [
    workspace.fields.labelled({
      name: "duration",
      label: "Duration (s)",
      value: duration_s,
      step: "any",
      placeholder: String(workspace.playback.naturalDurationS),
      onCommit: (text) => workspace.set({ duration_s: numberWithin(text || "0", 0, LONGEST_S) || undefined }),
    }),
    workspace.fields.labelled({
      name: "interval",
      label: "Track every (s)",
      value: track_interval_s,
      step: "any",
      onCommit: (text) => workspace.set({ track_interval_s: numberWithin(text, 0.001, LONGEST_S) }),
    }),
  ];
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
