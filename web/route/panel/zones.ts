import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { SoftZone, Zone } from "../../api/index.ts";
import { numberWithin } from "../../ui/documents/fields.ts";
import { pickButton } from "../../ui/files.ts";
import { icon, iconButton, warningNotices } from "../../ui/parts.ts";
import type { Tool, UseTool } from "../map/tools.ts";
import { cornersOf } from "../positions.ts";
import type { ZoneKind } from "../state/draft.ts";
import { WARNINGS } from "../state/intake.ts";
import { withSidecars } from "../state/shapefiles.ts";
import { canBeSoft } from "../state/zones.ts";
import { zoneName } from "../words.ts";
import type { Workspace } from "../workspace.ts";
import { frictionFold } from "./friction.ts";
import { optionalNumber } from "./inputs.ts";

const MOST_LISTED = 100;
const USUAL_COST_FACTOR = 3;

function factors({ cost_factor, speed_factor }: SoftZone, index: number, { draft, fields }: Workspace): TemplateResult {
  const factor = (
    key: "cost_factor" | "speed_factor",
    word: string,
    value: number | undefined,
    usual: number,
    range: [number, number],
  ) => {
    const field = {
      name: `${key}-${index}`,
      label: `${word} factor of soft zone ${index + 1}`,
      value,
      placeholder: String(+usual.toFixed(2)),
    };
    const input = fields.input(
      optionalNumber(field, range, (number) => draft.changeZone("soft_zones", index, { [key]: number })),
    );
    return html`<label class="row muted">${word} ×${input}</label>`;
  };
  return html`
    <div class="row factors">
      ${factor("cost_factor", "Cost", cost_factor, speed_factor ? 1 / speed_factor : USUAL_COST_FACTOR, [1, 1000])}
      ${factor("speed_factor", "Speed", speed_factor, 1, [0.01, 1])}
    </div>
    ${fields.fault(`cost_factor-${index}`)} ${fields.fault(`speed_factor-${index}`)}`;
}

function zoneRow(kind: ZoneKind, zone: SoftZone, index: number, workspace: Workspace): TemplateResult {
  const { draft, fields } = workspace;
  const isSoft = kind === "soft_zones";
  const title = zoneName(kind, index);
  const called = title.toLowerCase();
  const name = fields.input({
    name: `${kind}-${index}`,
    label: `Name of ${called}`,
    value: zone.name,
    placeholder: title,
    className: "grow inline",
    onCommit: (text) => draft.changeZone(kind, index, { name: text }),
  });
  const radius = (value: number) =>
    fields.input({
      name: `${kind}-radius-${index}`,
      label: `Radius of ${called}`,
      value,
      step: "any",
      className: "inline radius",
      onCommit: (text) => draft.changeZone(kind, index, { radius_m: numberWithin(text, 0.01, 100_000) }),
    });
  const size =
    "center" in zone
      ? html`<label class="row muted">${radius(zone.radius_m)}m</label>`
      : html`<span class="muted count">${"fence" in zone ? "fence" : `${cornersOf(zone).length} corners`}</span>`;
  const kinds = html`
    <select aria-label="Kind of ${called}" @change=${() => draft.switchZone(kind, index)}>
      <option .selected=${live(!isSoft)}>No-go</option><option .selected=${live(isSoft)}>Soft</option>
    </select>`;
  return html`
    <li>
      <div class="row">
        <span class="zone-mark ${isSoft ? "soft" : ""}">${icon("center" in zone ? "circle" : "polygon")}</span>
        ${name} ${zone.keep_in ? html`<span class="badge">Keep in</span>` : nothing} ${size} ${isSoft || canBeSoft(zone) ? kinds : nothing}
        ${iconButton("close", `Remove ${called}`, () => draft.removeZone(kind, index))}
      </div>
      ${fields.fault(`${kind}-radius-${index}`)} ${isSoft ? factors(zone, index, workspace) : nothing}
    </li>`;
}

export function zonesSection(workspace: Workspace, tool: Tool | undefined, useTool: UseTool): TemplateResult {
  const { draft, site, exports } = workspace;
  const { zones, soft_zones = [] } = draft.plan;
  const rowsOf = (kind: ZoneKind, list: Zone[]) =>
    list.slice(0, MOST_LISTED).map((zone, index) => zoneRow(kind, zone, index, workspace));
  const rows = [...rowsOf("zones", zones), ...rowsOf("soft_zones", soft_zones)];
  const unlisted = zones.length + soft_zones.length - rows.length;
  const drawButton = (kind: "polygon" | "circle", name: string) => html`
    <button class="grow" aria-pressed=${tool?.kind === kind} ?disabled=${!site}
      @click=${() => useTool(tool?.kind === kind ? undefined : { kind, onDone: (zone: Zone) => draft.addZones([zone]) })}>${icon(kind)} ${name}</button>`;
  return html`
    <section class="stack" aria-labelledby="zones-title">
      <div class="row spread">
        <h2 id="zones-title">Zones</h2>
        ${rows.length > 0 ? html`<span class="row tight"><button class="quiet" ?disabled=${!workspace.canExport()} @click=${() => exports.zones()}>Download</button><button class="quiet" @click=${() => draft.edit({ zones: [], soft_zones: undefined })}>Remove all</button></span>` : nothing}
      </div>
      ${rows.length > 0 ? html`<ol class="waypoints zones">${rows}</ol>` : nothing}
      ${rows.length === 0 ? html`<p class="muted">Ground that is no-go, or only soft.</p>` : nothing}
      ${unlisted > 0 ? html`<p class="muted">And ${unlisted} more.</p>` : nothing}
      <div class="row">
        ${drawButton("polygon", "Polygon")} ${drawButton("circle", "Circle")}
        ${pickButton(html`${icon("open")} Import`, (files) => workspace.read({ zones: withSidecars(files) }), "grow")}
      </div>
      ${warningNotices(WARNINGS.get(zones))} ${frictionFold(workspace)}
    </section>`;
}
