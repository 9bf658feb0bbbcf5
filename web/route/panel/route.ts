import { html, nothing, type TemplateResult } from "lit";
import type { Measures, Model, Route } from "../../api/index.ts";
import { pickButton } from "../../ui/files.ts";
import { formatAngle, formatDistance, formatDuration } from "../../ui/format.ts";
import { menuField, warningNotices } from "../../ui/parts.ts";
import { withSettingLabels } from "../settings.ts";
import { isPlannable, modelOf, picksOrder } from "../state/planning.ts";
import { withSidecars } from "../state/shapefiles.ts";
import { formatMargin } from "../words.ts";
import type { Workspace } from "../workspace.ts";
import { arrivalsFold } from "./arrivals.ts";
import { blockageLegend, type GoTo, narrowList, violationList, worstSpots } from "./findings.ts";

const ORDERS = { given: "As listed", best: "Best" };
const BUDGET_ORDER = html`<label class="field">Order<select disabled><option>By the budget</option></select></label>`;
const FINISHES = { anywhere: "At any target", last: "At the last target", start: "Back at the start" };
const MODELS = { surface: "Surface: keeps every limit", points: "Points: PathGen's graph" };

const COLUMNS: Record<string, (measures: Measures) => string> = {
  Length: (leg) => formatDistance(leg.length_m),
  Climb: (leg) => formatDistance(leg.climb_m),
  Pitch: (leg) => formatAngle(Math.max(leg.max_climb_deg, leg.max_descent_deg)),
  "Side tilt": (leg) => formatAngle(leg.max_side_tilt_deg),
  Margin: (leg) => formatMargin(leg.margin_m),
  Time: (leg) => formatDuration(leg.time_s),
};

function legTable(route: Route, hasLeft: boolean): TemplateResult {
  const row = (name: string, measures: Measures) =>
    html`<tr><th scope="row">${name}</th>${Object.values(COLUMNS).map((cell) => html`<td>${cell(measures)}</td>`)}</tr>`;
  return html`
    <table class="figures legs">
      <thead><tr>${["Leg", ...Object.keys(COLUMNS)].map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
      <tbody>${route.legs.map((leg, index) => row(`${hasLeft && index === 0 ? "R" : leg.from + 1} → ${leg.to + 1}`, leg))}</tbody>
      ${route.legs.length > 1 ? html`<tfoot>${row("Total", route)}</tfoot>` : nothing}
    </table>`;
}

function comparison(model: Model, route: Route, rival: Route): TemplateResult {
  const row = (name: Model, key: string, { length_m, max_side_tilt_deg, points, violations }: Route) =>
    html`<tr><th scope="row"><i class="key ${key}"></i>${name === "surface" ? "Surface" : "Points"}</th><td>${formatDistance(length_m)}</td>
      <td>${formatAngle(max_side_tilt_deg)}</td><td>${points.length}</td><td>${violations.length}</td></tr>`;
  return html`
    <table class="figures" aria-label="The two models">
      <thead><tr>${["Model", "Length", "Side tilt", "Corners", "Violations"].map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
      <tbody>${row(model, "", route)} ${row(model === "surface" ? "points" : "surface", "rival", rival)}</tbody>
    </table>`;
}

function modelFold(workspace: Workspace): TemplateResult {
  const { draft, planning, mission, site } = workspace;
  const model = modelOf(mission, site);
  const compare = () => {
    planning.isComparing = !planning.isComparing;
    void workspace.replan();
  };
  return html`
    <details class="edits">
      <summary>Route model: ${model}</summary>
      <div class="stack">
        ${menuField("Model", MODELS, model, (chosen) => draft.edit({ model: chosen }))}
        <label class="row"><input type="checkbox" .checked=${planning.isComparing} @change=${compare} />Compare with the other model</label>
        ${planning.current && planning.rival.current ? comparison(model, planning.current, planning.rival.current) : nothing}
      </div>
    </details>`;
}

export function routeSection(workspace: Workspace, goTo: GoTo, resumeFold: unknown): TemplateResult | typeof nothing {
  const { planning, draft, mission, site, audit } = workspace;
  const { route, blockage } = planning;
  if (!site) return nothing;
  const { order = "given", finish = "anywhere" } = mission;
  const finishes = picksOrder(mission)
    ? FINISHES
    : { [finish === "last" ? "last" : "anywhere"]: FINISHES.last, start: FINISHES.start };
  // A refused setting says so on its field.
  const failure = workspace.limits.refusal ? undefined : planning.failure;
  const isIdle = isPlannable(mission) && !route && !planning.isPending && !planning.failure;
  return html`
    <section class="stack" aria-labelledby="route-title" aria-busy=${planning.isPending}>
      <div class="row spread">
        <h2 id="route-title">Route</h2>
        ${pickButton("Check a route file", (files) => files[0] && audit.open(withSidecars(files)[0] ?? files[0]), "quiet edits")}
      </div>
      <div class="fields edits">
        ${mission.time_budget_s ? BUDGET_ORDER : menuField("Order", ORDERS, order, (chosen) => draft.edit({ order: chosen }))}
        ${menuField("Finish", finishes, finish, (chosen) => draft.edit({ finish: chosen }))}
      </div>
      ${route ? legTable(route, Boolean(mission.from)) : nothing}
      ${route?.soft_m ? html`<p class="muted outcome">${formatDistance(route.soft_m)} of it is on soft ground.</p>` : nothing}
      ${route?.order_method === "exact" ? html`<p class="muted">${route.budget ? "No other choice of targets is worth more in that time." : "No other order is cheaper."}</p>` : nothing}
      ${warningNotices(route?.warnings.map(withSettingLabels))} ${failure ? html`<p class="muted">${withSettingLabels(failure.message)}</p>` : nothing}
      ${blockage ? blockageLegend(blockage) : nothing} ${route ? [violationList(route, goTo), arrivalsFold(route, mission.time_used_s), narrowList(route, goTo), worstSpots(route, goTo)] : nothing}
      ${isIdle ? html`<button @click=${() => workspace.replan()}>Plan the route</button>` : nothing}
      ${resumeFold} ${modelFold(workspace)}
    </section>`;
}
