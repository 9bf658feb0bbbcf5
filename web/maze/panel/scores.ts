import { html, nothing, type TemplateResult } from "lit";
import type { PlannerSummary, Scores } from "../../api/index.ts";
import { counted } from "../../ui/format.ts";
import { withLabels } from "../../ui/labels.ts";
import { icon, inputError, onSubmit, warningNotices } from "../../ui/parts.ts";
import { LABELS } from "../settings.ts";
import type { Workspace } from "../workspace.ts";
import { clearanceText, PLANNER_TITLES, plannerHeading } from "./planners.ts";

const withUnit = (value: number | null, unit: string) => (value === null ? "–" : `${value.toFixed(2)} ${unit}`);

const MEASURES: Record<string, (summary: PlannerSummary) => string | number> = {
  Successes: ({ outcomes, seeds }) => `${outcomes.success} of ${seeds}`,
  "Flights hit": (summary) => summary.flights_with_collisions,
  "Median arrival": (summary) => withUnit(summary.median_arrival_s, "s"),
  "Median length": (summary) => withUnit(summary.median_length_m, "m"),
  "Least clearance": (summary) => clearanceText(summary.least_clearance_m),
};

/** For each planner that did not always arrive, how often, and the first reason. */
function shortfalls({ summary, trials }: Scores): string[] {
  return summary.flatMap(({ planner }) => {
    const failed = trials.filter((trial) => trial.planner === planner && trial.error);
    const [first] = failed;
    if (!first?.error) return [];
    const reason = withLabels(first.error.message, LABELS);
    return `${PLANNER_TITLES[planner]} did not arrive for ${counted(failed.length, "seed")}. Seed ${first.seed}: ${reason}`;
  });
}

function results(workspace: Workspace, scores: Scores): TemplateResult {
  const { summary } = scores;
  const row = ([name, text]: [string, (typeof MEASURES)[string]]) =>
    html`<tr><th scope="row">${name}</th>${summary.map((each) => html`<td>${text(each)}</td>`)}</tr>`;
  return html`
    <table class="figures" aria-label="Scores">
      <thead><tr><td></td>${summary.map(({ planner }) => plannerHeading(planner, "col"))}</tr></thead>
      <tbody>${Object.entries(MEASURES).map(row)}</tbody>
    </table>
    <p class="muted">A success arrives without a hit. The medians count every other flight as never arriving.</p>
    ${warningNotices(shortfalls(scores))}
    <button @click=${() => workspace.saveScores()}>${icon("download")} Each seed's scores, CSV</button>`;
}

export function scoresFold(workspace: Workspace): TemplateResult {
  const { scoring, loading } = workspace;
  const score = onSubmit((value) => void workspace.score(Number(value("seeds"))));
  return html`
    <details class="scores">
      <summary>Score over many seeds</summary>
      <div class="stack">
        <form class="thirds" @submit=${score}>
          <label class="field span-2">How many, counting up from this one
            <input name="seeds" type="number" required min="1" max="100000" value=${scoring.last?.summary[0]?.seeds ?? 20} />
          </label>
          <button ?disabled=${!loading.current}>Score</button>
        </form>
        ${inputError(scoring.failure && workspace.describe(scoring.failure))}
        ${scoring.current ? results(workspace, scoring.current) : nothing}
      </div>
    </details>`;
}
