import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Zone } from "../../api/index.ts";
import { pickButton, saveFile } from "../../ui/files.ts";
import { errorNotice, icon, iconButton, inputValue, warningNotices } from "../../ui/parts.ts";
import type { Tool } from "../map/tools.ts";
import { cornersOf } from "../positions.ts";
import type { Workspace } from "../workspace.ts";

const MOST_LISTED = 100;

function zoneRow(zone: Zone, index: number, { draft }: Workspace): TemplateResult {
  const change = (more: Partial<Zone>) => draft.replaceZone(index, { ...zone, ...more } as Zone);
  const resize = (event: Event) =>
    (event.target as HTMLInputElement).reportValidity() && change({ radius_m: Number(inputValue(event)) });
  const size =
    "center" in zone
      ? html`<label class="row muted"><input class="inline radius" type="number" required min="0.01" step="any" aria-label="Radius of zone ${index + 1}"
          .value=${live(String(zone.radius_m))} @change=${resize} />m</label>`
      : html`<span class="muted">${"fence" in zone ? "fence" : `${cornersOf(zone).length} corners`}</span>`;
  return html`
    <li class="row">
      <span class="zone-mark">${icon("center" in zone ? "circle" : "polygon")}</span>
      <input class="grow inline" aria-label="Name of zone ${index + 1}" placeholder="Zone ${index + 1}" .value=${zone.name ?? ""}
        @change=${(event: Event) => change({ name: inputValue(event).trim() })} />
      ${size} ${iconButton("close", `Remove zone ${index + 1}`, () => draft.removeZone(index))}
    </li>`;
}

export function zonesSection(
  workspace: Workspace,
  tool: Tool | undefined,
  useTool: (tool?: Tool) => void,
): TemplateResult {
  const { draft, planner, saving, site, zoning, zoneWarnings } = workspace;
  const { zones } = draft.plan;
  const drawButton = (kind: "polygon" | "circle", name: string) => html`
    <button class="grow" aria-pressed=${tool?.kind === kind} ?disabled=${!site}
      @click=${() => useTool(tool?.kind === kind ? undefined : { kind, onDone: (zone: Zone) => draft.addZones([zone]) })}>${icon(kind)} ${name}</button>`;
  const download = () =>
    saving.run(
      () => planner.exportZones(zones),
      (bytes) => saveFile("zones.geojson", bytes),
    );
  return html`
    <section class="stack" aria-labelledby="zones-title">
      <div class="row spread">
        <h2 id="zones-title">No-go zones</h2>
        ${zones.length > 0 ? html`<span><button class="quiet" @click=${download}>Download</button><button class="quiet" @click=${() => draft.edit({ zones: [] })}>Remove all</button></span>` : nothing}
      </div>
      ${zones.length > 0 ? html`<ol class="waypoints zones">${zones.slice(0, MOST_LISTED).map((zone, index) => zoneRow(zone, index, workspace))}</ol>` : nothing}
      ${zones.length > MOST_LISTED ? html`<p class="muted">And ${zones.length - MOST_LISTED} more.</p>` : nothing}
      <div class="row">
        ${drawButton("polygon", "Polygon")} ${drawButton("circle", "Circle")}
        ${pickButton(html`${icon("open")} Import`, (files) => workspace.readZones(files), "grow")}
      </div>
      ${errorNotice(zoning.error)} ${warningNotices(zoneWarnings)}
    </section>`;
}
