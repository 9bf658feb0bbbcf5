import { html, nothing, type TemplateResult } from "lit";
import type { Rover } from "../../api/index.ts";
import { pickButton } from "../../ui/files.ts";
import { withoutFlags } from "../../ui/format.ts";
import { errorNotice } from "../../ui/parts.ts";
import type { Workspace } from "../workspace.ts";

type Labels = Partial<Record<keyof Rover, string>>;

const LIMITS: Labels = {
  max_climb_deg: "Climb (°)",
  max_descent_deg: "Descent (°)",
  max_side_tilt_deg: "Side tilt (°)",
  max_step_m: "Step (m)",
  width_m: "Width (m)",
  speed_m_s: "Speed (m/s)",
};

const ADVANCED: Labels = {
  length_m: "Length (m)",
  slope_multiplier: "Uphill cost",
  downhill_multiplier: "Downhill cost",
  obstacle_min_height_m: "Brush from (m)",
  obstacle_max_height_m: "Brush up to (m)",
  obstacle_min_points: "Brush points",
  max_snap_m: "Snap within (m)",
};

const POINTS_MODEL: Labels = {
  cell_m: "Node cell (m)",
  points_per_cell: "Nodes a cell",
  k_neighbors: "Neighbours",
  max_slope_deg: "Edge slope (°)",
  z_scale: "Z scale",
};

/** The core's messages name settings by their keys. */
export function withSettingLabels(message: string): string {
  const labels: Record<string, string | undefined> = { ...LIMITS, ...ADVANCED, ...POINTS_MODEL };
  return withoutFlags(message).replace(
    /\b[a-z]+(?:_[a-z]+)+\b/g,
    (key) => labels[key]?.replace(/^(.*?)( \(.*)?$/, "“$1”") ?? key,
  );
}

export function roverSection(workspace: Workspace): TemplateResult | typeof nothing {
  const { rover, configuring } = workspace;
  if (!rover) return nothing;
  // The whole form is read each time, so that a value that was refused is not forgotten while it still shows.
  const apply = (event: Event) => {
    const typed = [...new FormData(event.currentTarget as HTMLFormElement)].map(([key, value]) => `${key}: "${value}"`);
    void workspace.setRover(typed.join("\n"));
  };
  const fields = (labels: Labels) =>
    Object.entries(labels).map(
      ([key, label]) => html`
        <label class="field" title=${key}>${label}
          <input name=${key} type="number" step="any" min="0" .value=${String(rover[key as keyof Rover])} />
        </label>`,
    );
  return html`
    <section class="stack rover" aria-labelledby="rover-title">
      <div class="row spread">
        <h2 id="rover-title">Rover limits</h2>
        ${pickButton("Open settings file", ([file]) => file && workspace.setRover(file.data), "quiet")}
      </div>
      <form class="stack" @change=${apply} @submit=${(event: Event) => event.preventDefault()}>
        <div class="fields">${fields(LIMITS)}</div>
        <details>
          <summary>Advanced</summary>
          <div class="fields">${fields(ADVANCED)}</div>
        </details>
        <details>
          <summary>Points model</summary>
          <div class="fields">${fields(POINTS_MODEL)}</div>
        </details>
      </form>
      ${errorNotice(configuring.error, withSettingLabels)}
    </section>`;
}
