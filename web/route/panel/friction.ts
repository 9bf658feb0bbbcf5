import { html, nothing, type TemplateResult } from "lit";
import { pickButton } from "../../ui/files.ts";
import { formatShare } from "../../ui/format.ts";
import { icon, iconButton } from "../../ui/parts.ts";
import type { Workspace } from "../workspace.ts";

export function frictionFold(workspace: Workspace): TemplateResult | typeof nothing {
  if (!workspace.site) return nothing;
  const { friction } = workspace.site;
  const about = friction
    ? html`
      <div class="row spread">
        <strong class="label">${friction.name}</strong>${iconButton("close", "Remove the friction", () => workspace.read({ friction: [] }))}
      </div>
      <p class="muted">It covers ${formatShare(friction.covered_share)} of the site, where a metre costs up to ${+friction.max_factor.toPrecision(3)} times as much.</p>`
    : html`<p class="muted">A GeoTIFF in any coordinate system, whose cells say how many times as much a metre costs there.</p>`;
  return html`
    <details ?open=${Boolean(friction)}>
      <summary>Friction layer</summary>
      <div class="stack">
        ${about} ${pickButton(html`${icon("open")} Open a friction GeoTIFF`, (files) => files[0] && workspace.read({ friction: files }))}
      </div>
    </details>`;
}
