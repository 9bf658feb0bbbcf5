import { html, nothing, type TemplateResult } from "lit";
import { durationWithin } from "../../ui/documents/fields.ts";
import { counted, formatDuration } from "../../ui/format.ts";
import type { Workspace } from "../workspace.ts";
import { fieldFold } from "./inputs.ts";

const LONGEST_BUDGET_S = 100 * 3600;

export function timeField({ fields, plan, draft }: Workspace, name: "time_budget_s" | "time_used_s"): TemplateResult {
  const [seconds, isBudget] = [plan[name], name === "time_budget_s"];
  return fields.labelled({
    name,
    label: `${isBudget ? "Time allowed" : "Time used"} (minutes, or m:ss)`,
    value: seconds === undefined ? undefined : formatDuration(seconds),
    placeholder: isBudget ? "No limit" : "0:00",
    onCommit: (text) =>
      draft.edit({ [name]: text === "" ? undefined : durationWithin(text, isBudget ? 1 : 0, LONGEST_BUDGET_S) }),
  });
}

export function budgetFold(workspace: Workspace): TemplateResult {
  const { plan, planning } = workspace;
  const route = planning.current;
  const { budget } = route ?? {};
  const outcome =
    route &&
    budget &&
    html`
      <p class="headline"><b>${formatDuration(route.time_s)}</b> of ${formatDuration(budget.time_s)}${plan.time_used_s ? " left" : ""}</p>
      <dl class="facts">
        <dt>Value</dt><dd>${+budget.value.toFixed(2)} of ${+budget.dropped.reduce((sum, { value }) => sum + value, budget.value).toFixed(2)}</dd>
        <dt>Dropped</dt><dd>${budget.dropped.map(({ waypoint, label }) => `${waypoint + 1} ${label}`.trim()).join(", ") || "None"}</dd>
      </dl>`;
  const gist = [
    plan.time_budget_s && formatDuration(plan.time_budget_s),
    budget?.dropped.length && `${counted(budget.dropped.length, "target")} dropped`,
  ];
  return fieldFold(
    "budget",
    "Time budget",
    gist.filter(Boolean).join(", "),
    html`
      <p class="muted">Cairn picks the targets and their order, for the most value in this time. Edit a waypoint to give it a value or a wait.</p>
      ${timeField(workspace, "time_budget_s")} ${outcome ?? nothing}`,
  );
}
