import { html, nothing, type TemplateResult } from "lit";
import type { Rover } from "../../api/index.ts";
import { pickButton } from "../../ui/files.ts";
import { ADVANCED, type Labels, LIMITS, POINTS_MODEL } from "../settings.ts";
import type { Workspace } from "../workspace.ts";

export function roverSection(workspace: Workspace): TemplateResult | typeof nothing {
  const { draft, limits, plan, site } = workspace;
  if (!site || !limits.usual) return nothing;
  // As it was typed, even where that was refused.
  const rover = { ...limits.usual, ...plan.rover };
  const fields = (labels: Labels) =>
    Object.entries(labels).map(([key, label]) =>
      workspace.fields.labelled({
        name: key,
        title: key,
        label,
        value: rover[key as keyof Rover],
        step: "any",
        onCommit: (text) => draft.setRover(key, text === "" ? null : Number(text)),
      }),
    );
  return html`
    <section class="stack rover" aria-labelledby="rover-title">
      <div class="row spread">
        <h2 id="rover-title">Rover limits</h2>
        ${pickButton("Open settings file", ([file]) => file && workspace.read({ rover: [file] }), "quiet")}
      </div>
      <div class="stack">
        <div class="fields">${fields(LIMITS)}</div>
        <details>
          <summary>Advanced</summary>
          <div class="fields">${fields(ADVANCED)}</div>
        </details>
        <details>
          <summary>Points model</summary>
          <div class="fields">${fields(POINTS_MODEL)}</div>
        </details>
      </div>
    </section>`;
}
