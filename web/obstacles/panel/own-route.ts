import { html, nothing, type TemplateResult } from "lit";
import type { Objective, RouteScore } from "../../api/index.ts";
import { pickButton } from "../../ui/files.ts";
import { formatChange } from "../../ui/format.ts";
import { warningNotices } from "../../ui/parts.ts";
import { OBJECTIVES } from "../routes.ts";
import type { Workspace } from "../workspace.ts";

function regretTable(scores: RouteScore[]): TemplateResult {
  const cell = ({ cost, cost_regret }: RouteScore) =>
    cost === null ? html`<td>Fails</td>` : html`<td title="Cost ${cost}">${formatChange(cost_regret)}</td>`;
  const row = (objective: Objective) => html`
    <tr>
      <th scope="row">${OBJECTIVES[objective].name}</th>
      ${scores.filter((score) => score.objective === objective).map(cell)}
    </tr>`;
  return html`
    <table class="figures regrets">
      <thead>
        <tr><th scope="col">Cost above the exact route</th><th scope="col">Free</th><th scope="col">Obstacles</th></tr>
      </thead>
      <tbody>${(Object.keys(OBJECTIVES) as Objective[]).map(row)}</tbody>
    </table>`;
}

function verdict(scores: RouteScore[]): TemplateResult {
  const reasons = new Set(scores.map(({ reason }) => reason).filter(Boolean));
  return html`${scores.some(({ success }) => success) ? regretTable(scores) : nothing} ${warningNotices([...reasons])}`;
}

/** The user's own route, scored on the scene shown. */
export function ownRouteSection(workspace: Workspace): TemplateResult {
  const { ownRoute, ownScores, scoring } = workspace;
  const details = ownRoute
    ? html`
        <div class="row spread">
          <p class="own-name"><i></i>${ownRoute.name}</p>
          <button class="quiet" aria-label="Remove your route" @click=${() => workspace.removeRoute()}>Remove</button>
        </div>
        ${ownScores ? verdict(ownScores) : nothing}`
    : html`<p class="muted">Drop a CSV of row,col lines to score it on this scene.</p>`;
  return html`
    <section class="stack outcome own-route" aria-labelledby="own-route-title" aria-busy=${scoring.isPending}>
      <div class="row spread">
        <h2 id="own-route-title">Your route</h2>
        ${pickButton("Open route.csv", (files) => workspace.openFiles(files), "quiet")}
      </div>
      ${details}
    </section>`;
}
