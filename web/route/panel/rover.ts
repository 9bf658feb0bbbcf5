import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Rover } from "../../api/index.ts";
import { numberWithin } from "../../ui/documents/fields.ts";
import { pickButton } from "../../ui/files.ts";
import { ADVANCED, type Labels, LIMITS, POINTS_MODEL, TIMING } from "../settings.ts";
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
        value: rover[key as keyof Rover] as number | null,
        placeholder: key === "max_turn_tilt_deg" ? "As side tilt" : undefined,
        step: "any",
        onCommit: (text) => draft.setRover(key, text === "" ? null : Number(text)),
      }),
    );
  const heading = workspace.fields.labelled({
    name: "heading_deg",
    title: "Clockwise from north",
    label: "Start heading (°)",
    value: plan.heading_deg,
    placeholder: "Any",
    step: "any",
    onCommit: (text) => draft.edit({ heading_deg: text === "" ? undefined : numberWithin(text, -360, 360) }),
  });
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
          <div class="stack">
            <div class="fields">${fields(ADVANCED)} ${heading}</div>
            <label class="row" title="allow_reverse">
              <input type="checkbox" .checked=${live(Boolean(rover.allow_reverse))} @change=${() => draft.setRover("allow_reverse", !rover.allow_reverse)} />May reverse
            </label>
          </div>
        </details>
        <details>
          <summary>Pace and searches</summary>
          <div class="fields halves">${fields(TIMING)}</div>
        </details>
        <details>
          <summary>Points model</summary>
          <div class="fields">${fields(POINTS_MODEL)}</div>
        </details>
      </div>
    </section>`;
}
