import { html, nothing, type TemplateResult } from "lit";
import { FLIGHT_PLANNERS, type Flight, type FlightPlanner } from "../../api/index.ts";
import { withLabels } from "../../ui/labels.ts";
import { warningNotices } from "../../ui/parts.ts";
import { LABELS } from "../settings.ts";
import type { Workspace } from "../workspace.ts";

export const PLANNER_TITLES: Record<FlightPlanner, string> = { safe: "Safe", field: "Field" };

const METHODS: Record<FlightPlanner, string> = {
  safe: "Searches space and time against the spheres' known motion",
  field: "Peng's potential field, which sees only where the spheres' centres are now",
};

function figures(flight: Flight | undefined): TemplateResult {
  if (!flight?.trajectory.length) return html`<td>${flight ? "None found" : "–"}</td><td>–</td><td>–</td>`;
  const { arrival_s, collisions, least_clearance_m } = flight;
  const clearance = least_clearance_m === null ? "–" : `${(least_clearance_m * 100).toFixed(1).replace("-", "−")} cm`;
  return html`
    <td>${arrival_s === null ? "Never" : `${arrival_s.toFixed(2)} s`}</td>
    <td class=${collisions > 0 ? "hit" : ""}>${collisions}</td>
    <td class=${collisions > 0 ? "hit" : ""}>${clearance}</td>`;
}

export function flightsSection(workspace: Workspace): TemplateResult {
  const { flying, planners } = workspace;
  const row = (planner: FlightPlanner) => html`
    <tr class=${flying[planner].isRunning || !workspace.loading.current ? "stale" : ""}>
      <th scope="row" class="planner by-${planner}" title=${METHODS[planner]}>${PLANNER_TITLES[planner]}</th>
      ${figures(workspace.flights[planner])}
    </tr>`;
  const failures = planners.flatMap((planner) => workspace.flightOf(planner)?.error?.message ?? []);
  return html`
    <section class="stack" aria-label="Flights">
      <table class="figures flights">
        <thead>
          <tr><th scope="col"><h2>Planner</h2></th><th scope="col">Arrival</th><th scope="col">Hits</th><th scope="col">Least clearance</th></tr>
        </thead>
        <tbody>${FLIGHT_PLANNERS.map(row)}</tbody>
      </table>
      ${planners.includes("safe") ? nothing : html`<p class="muted">The safe planner needs spheres that reflect exactly.</p>`}
      ${warningNotices(failures.map((failure) => withLabels(failure, LABELS)))}
    </section>`;
}
