import { html, nothing, type TemplateResult } from "lit";
import type { AnyFlight } from "../../api/index.ts";
import { withLabels } from "../../ui/labels.ts";
import { warningNotices } from "../../ui/parts.ts";
import { LABELS } from "../settings.ts";
import { PLANNER_NAMES, type PlannerName, type Workspace } from "../workspace.ts";
import { clearanceText, plannerHeading } from "./planners.ts";
import { scoresFold } from "./scores.ts";

function figures(flight: AnyFlight | undefined): TemplateResult {
  if (!flight?.trajectory.length) return html`<td>${flight ? "None found" : "–"}</td><td>–</td><td>–</td>`;
  const { arrival_s, collisions, least_clearance_m } = flight;
  return html`
    <td>${arrival_s === null ? "Never" : `${arrival_s.toFixed(2)} s`}</td>
    <td class=${collisions > 0 ? "hit" : ""}>${collisions}</td>
    <td class=${collisions > 0 ? "hit" : ""}>${clearanceText(least_clearance_m)}</td>`;
}

export function flightsSection(workspace: Workspace): TemplateResult {
  const { flying, planners } = workspace;
  const row = (planner: PlannerName) => html`
    <tr class=${flying[planner].isRunning || !workspace.loading.current ? "stale" : ""}>
      ${plannerHeading(planner, "row")}
      ${figures(workspace.flights[planner])}
    </tr>`;
  const failures = planners.flatMap((planner) => workspace.flightOf(planner)?.error?.message ?? []);
  return html`
    <section class="stack" aria-label="Flights">
      <table class="figures flights">
        <thead>
          <tr><th scope="col"><h2>Planner</h2></th><th scope="col">Arrival</th><th scope="col">Hits</th><th scope="col">Least clearance</th></tr>
        </thead>
        <tbody>${PLANNER_NAMES.filter((name) => name !== "custom" || workspace.custom).map(row)}</tbody>
      </table>
      ${planners.includes("safe") ? nothing : html`<p class="muted">The safe planner needs spheres that reflect exactly.</p>`}
      ${warningNotices(failures.map((failure) => withLabels(failure, LABELS)))}
      ${scoresFold(workspace)}
    </section>`;
}
