import { html, nothing, type TemplateResult } from "lit";
import type { Position, Reach } from "../../api/index.ts";
import { durationWithin } from "../../ui/documents/fields.ts";
import { formatArea, formatDuration } from "../../ui/format.ts";
import { icon, menuField, warningNotices } from "../../ui/parts.ts";
import type { UseTool } from "../map/tools.ts";
import { describePosition, positionOf } from "../positions.ts";
import { withSettingLabels } from "../settings.ts";
import { formatLevel } from "../words.ts";
import type { Workspace } from "../workspace.ts";
import { waypointTable } from "./arrivals.ts";
import { checkbox, fieldFold, optionalNumber, readPosition, retryButton } from "./inputs.ts";

const MOST_LISTED = 50;

function findings(reach: Reach, { plan }: Workspace): TemplateResult {
  const rows = reach.waypoints.slice(0, MOST_LISTED).map((there, index) => ({
    index,
    name: plan.waypoints[index]?.label,
    cells: there
      ? [formatDuration(there.time_s), formatLevel(there.cost, "cost")]
      : [html`<span class="missed">No way</span>`, "–"],
  }));
  return html`
    <p class="headline"><b>${formatArea(reach.reachable_m2)}</b> within ${formatDuration(reach.max_time_s)}</p>
    ${rows.length > 0 ? waypointTable("Reach of each waypoint", ["Time", "Cost"], rows) : nothing}
    ${warningNotices(reach.warnings.map(withSettingLabels))}`;
}

function originFields(workspace: Workspace, useTool: UseTool): TemplateResult {
  const { plan, draft, fields, field } = workspace;
  const { from } = plan.reach ?? {};
  const [start] = plan.waypoints;
  const fix = field.live.freshFix;
  const moveTo = (position?: Position) => draft.changeReach({ from: position && positionOf(position) });
  const pick = () => useTool({ kind: "position", hint: "Click where to measure from.", onDone: moveTo });
  const origins = {
    ...(start && { start: "The start" }),
    ...((plan.from ?? fix) && { rover: "The rover" }),
    picked: "A place",
  };
  const isStart = from && start && describePosition(from) === describePosition(start);
  const origin = from ? (isStart ? "start" : "picked") : plan.from ? "rover" : start ? "start" : "picked";
  // With no place of its own, it follows the rover or else the start.
  const choose = (chosen: keyof typeof origins) => {
    if (chosen === "picked") pick();
    else if (chosen === "start") moveTo(plan.from && start);
    else moveTo(plan.from ? undefined : fix);
  };
  const typed = fields.labelled({
    name: "reach-from",
    label: "Measured from",
    className: "grow",
    value: from && describePosition(from),
    onCommit: async (text) => moveTo(text === "" ? undefined : await readPosition(workspace, text, from)),
  });
  return html`
    <div class="fields">${menuField("From", origins, origin, choose)} ${contourFields(workspace)}</div>
    ${origin === "picked" ? html`<div class="stack">${typed}</div><button @click=${pick}>Pick the place on the map</button>` : nothing}`;
}

function contourFields({ plan, draft, fields }: Workspace): TemplateResult {
  const { by = "time", step } = plan.reach ?? {};
  const common = { name: `reach-step-${by}`, placeholder: "Auto" };
  const byTime = {
    ...common,
    label: "Every (minutes)",
    value: step && formatDuration(step),
    onCommit: (text: string) => draft.changeReach({ step: text === "" ? undefined : durationWithin(text, 1, 86_400) }),
  };
  const byCost = optionalNumber({ ...common, label: "Every (cost)", value: step }, [0.1, 1e9], (step) =>
    draft.changeReach({ step }),
  );
  return html`
    ${menuField("Contours of", { time: "Time", cost: "Cost" }, by, (by) => draft.changeReach({ by, step: undefined }))}
    ${fields.labelled(by === "time" ? byTime : byCost)}`;
}

export function reachFold(workspace: Workspace, useTool: UseTool): TemplateResult {
  const { plan, draft, field, site, exports } = workspace;
  const { reach } = field;
  const canExport = workspace.canExport(reach);
  const shown = () => html`
    ${originFields(workspace, useTool)}
    ${reach.current ? findings(reach.current, workspace) : nothing} ${retryButton(reach, "Draw the contours")}
    <div class="row">
      <button class="grow" ?disabled=${!canExport} @click=${() => exports.reach("geotiff")}>${icon("download")} Reach GeoTIFF</button>
      <button class="grow" ?disabled=${!canExport || !site?.center} @click=${() => exports.reach("geojson")}>${icon("download")} GeoJSON</button>
    </div>`;
  return fieldFold(
    "reach",
    "Reach",
    plan.reach && `by ${plan.reach.by ?? "time"}`,
    html`
      ${checkbox("Show how far the rover can get", Boolean(plan.reach), (isOn) => draft.edit({ reach: isOn ? { by: "time" } : undefined }))}
      ${plan.reach ? shown() : nothing}`,
  );
}
