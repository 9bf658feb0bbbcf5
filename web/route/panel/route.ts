import { html, nothing, type TemplateResult } from "lit";
import type { Measures, Route } from "../../api/index.ts";
import { formatAngle, formatDistance, formatDuration } from "../../ui/format.ts";
import { errorNotice, icon, warningNotices } from "../../ui/parts.ts";
import type { Workspace } from "../workspace.ts";
import { withSettingLabels } from "./rover.ts";

const COLUMNS: Record<string, (measures: Measures) => string> = {
  Length: (leg) => formatDistance(leg.length_m),
  Climb: (leg) => formatDistance(leg.climb_m),
  Pitch: (leg) => formatAngle(Math.max(leg.max_climb_deg, leg.max_descent_deg)),
  "Side tilt": (leg) => formatAngle(leg.max_side_tilt_deg),
  Time: (leg) => formatDuration(leg.time_s),
};

function legTable(route: Route): TemplateResult {
  const row = (name: string, measures: Measures) =>
    html`<tr><th scope="row">${name}</th>${Object.values(COLUMNS).map((cell) => html`<td>${cell(measures)}</td>`)}</tr>`;
  return html`
    <table class="legs">
      <thead><tr>${["Leg", ...Object.keys(COLUMNS)].map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
      <tbody>${route.legs.map((leg) => row(`${leg.from + 1} → ${leg.to + 1}`, leg))}</tbody>
      ${route.legs.length > 1 ? html`<tfoot>${row("Total", route)}</tfoot>` : nothing}
    </table>`;
}

export function routeSection(workspace: Workspace): TemplateResult | typeof nothing {
  const { route, planning, waypoints } = workspace;
  if (waypoints.length < 2) return nothing;
  return html`
    <section class="stack" aria-labelledby="route-title" aria-busy=${planning.isRunning}>
      <h2 id="route-title">Route</h2>
      ${route ? legTable(route) : nothing} ${warningNotices(route?.warnings.map(withSettingLabels))} ${errorNotice(planning.error, withSettingLabels)}
      ${route || planning.isRunning || planning.error ? nothing : html`<button @click=${() => workspace.replan()}>Plan the route</button>`}
    </section>`;
}

export function downloadBar(workspace: Workspace): TemplateResult {
  const { planning, saving, site } = workspace;
  const route = planning.isRunning ? undefined : workspace.route;
  return html`
    <footer class="stack">
      ${errorNotice(saving.error)}
      <div class="row">
        <button class="grow primary" ?disabled=${!route} @click=${() => route && workspace.save(route, "csv")}>${icon("download")} Download CSV</button>
        <button ?disabled=${!route || !site?.center} @click=${() => route && workspace.save(route, "geojson")}>GeoJSON</button>
      </div>
    </footer>`;
}
