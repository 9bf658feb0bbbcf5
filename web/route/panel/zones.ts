import { html, nothing, type TemplateResult } from "lit";
import type { Zone } from "../../api/index.ts";
import { numberWithin } from "../../ui/documents/fields.ts";
import { pickButton } from "../../ui/files.ts";
import { icon, iconButton, warningNotices } from "../../ui/parts.ts";
import type { Tool } from "../map/tools.ts";
import { cornersOf } from "../positions.ts";
import { WARNINGS } from "../state/intake.ts";
import { withSidecars } from "../state/shapefiles.ts";
import type { Workspace } from "../workspace.ts";

const MOST_LISTED = 100;

function zoneRow(zone: Zone, index: number, { draft, fields }: Workspace): TemplateResult {
  const change = (more: Partial<Zone>) => draft.replaceZone(index, { ...draft.plan.zones[index], ...more } as Zone);
  const name = fields.input({
    name: `zone-${index}`,
    label: `Name of zone ${index + 1}`,
    value: zone.name,
    placeholder: `Zone ${index + 1}`,
    className: "grow inline",
    onCommit: (text) => change({ name: text }),
  });
  const radius = (value: number) =>
    fields.input({
      name: `radius-${index}`,
      label: `Radius of zone ${index + 1}`,
      value,
      step: "any",
      className: "inline radius",
      onCommit: (text) => change({ radius_m: numberWithin(text, 0.01, 100_000) }),
    });
  const size =
    "center" in zone
      ? html`<label class="row muted">${radius(zone.radius_m)}m</label>`
      : html`<span class="muted">${"fence" in zone ? "fence" : `${cornersOf(zone).length} corners`}</span>`;
  return html`
    <li>
      <div class="row">
        <span class="zone-mark">${icon("center" in zone ? "circle" : "polygon")}</span>
        ${name} ${zone.keep_in ? html`<span class="badge">Keep in</span>` : nothing} ${size} ${iconButton("close", `Remove zone ${index + 1}`, () => draft.removeZone(index))}
      </div>
      ${fields.fault(`radius-${index}`)}
    </li>`;
}

export function zonesSection(
  workspace: Workspace,
  tool: Tool | undefined,
  useTool: (tool?: Tool) => void,
): TemplateResult {
  const { draft, site } = workspace;
  const { zones } = draft.plan;
  const drawButton = (kind: "polygon" | "circle", name: string) => html`
    <button class="grow" aria-pressed=${tool?.kind === kind} ?disabled=${!site}
      @click=${() => useTool(tool?.kind === kind ? undefined : { kind, onDone: (zone: Zone) => draft.addZones([zone]) })}>${icon(kind)} ${name}</button>`;
  return html`
    <section class="stack" aria-labelledby="zones-title">
      <div class="row spread">
        <h2 id="zones-title">No-go zones</h2>
        ${zones.length > 0 ? html`<span><button class="quiet" ?disabled=${!workspace.canExport()} @click=${() => workspace.saveZones()}>Download</button><button class="quiet" @click=${() => draft.edit({ zones: [] })}>Remove all</button></span>` : nothing}
      </div>
      ${zones.length > 0 ? html`<ol class="waypoints zones">${zones.slice(0, MOST_LISTED).map((zone, index) => zoneRow(zone, index, workspace))}</ol>` : nothing}
      ${zones.length > MOST_LISTED ? html`<p class="muted">And ${zones.length - MOST_LISTED} more.</p>` : nothing}
      <div class="row">
        ${drawButton("polygon", "Polygon")} ${drawButton("circle", "Circle")}
        ${pickButton(html`${icon("open")} Import`, (files) => workspace.read({ zones: withSidecars(files) }), "grow")}
      </div>
      ${warningNotices(WARNINGS.get(zones))}
    </section>`;
}
