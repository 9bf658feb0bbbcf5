// How the panel's tables show a planner and its figures.
import { html, type TemplateResult } from "lit";
import type { PlannerName } from "../workspace.ts";

export const PLANNER_TITLES: Record<PlannerName, string> = { safe: "Safe", field: "Field", custom: "Custom" };

const METHODS: Record<PlannerName, string> = {
  safe: "Searches space and time against the spheres' known motion",
  field: "Peng's potential field, which sees only where the spheres' centres are now",
  custom: "This page's own planner",
};

export function plannerHeading(planner: PlannerName, scope: "row" | "col"): TemplateResult {
  return html`<th scope=${scope} class="planner by-${planner}" title=${METHODS[planner]}>${PLANNER_TITLES[planner]}</th>`;
}

export function clearanceText(metres: number | null): string {
  return metres === null ? "–" : `${(metres * 100).toFixed(1).replace("-", "−")} cm`;
}
