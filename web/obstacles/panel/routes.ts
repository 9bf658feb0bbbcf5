import { html, nothing, type TemplateResult } from "lit";
import type { Objective, ObstacleScene, SceneRoute } from "../../api/index.ts";
import { formatChange, formatDistance } from "../../ui/format.ts";
import { warningNotices } from "../../ui/parts.ts";
import { distancesM, OBJECTIVES } from "../routes.ts";
import type { Workspace } from "../workspace.ts";

const COSTS = new Intl.NumberFormat("en", {
  notation: "compact",
  minimumSignificantDigits: 4,
  maximumSignificantDigits: 4,
});

function change(before: number, after: number): string {
  return after > 10 * before ? `×${COSTS.format(after / before)}` : formatChange(after / before - 1);
}

function figures(scene: ObstacleScene, objective: Objective, isRaised: boolean): TemplateResult {
  const [free, around] = scene.routes.filter((route) => route.objective === objective) as [SceneRoute, SceneRoute];
  const lengthM = (route: SceneRoute) => distancesM(route, scene).at(-1) ?? 0;
  const cell = (route: SceneRoute) =>
    route.cost === null
      ? html`<td>None</td>`
      : html`<td title="Cost ${route.cost}">${COSTS.format(route.cost)}<small>${formatDistance(lengthM(route))}</small></td>`;
  // Raised obstacles stretch the range of heights, by which these two objectives scale their costs.
  const costChange = (before: number, after: number) =>
    isRaised && objective !== "energy"
      ? html`<span title="With raised obstacles, the two costs are on different scales">–</span>`
      : change(before, after);
  const detour =
    free.cost === null || around.cost === null
      ? nothing
      : html`${costChange(free.cost, around.cost)}<small>${change(lengthM(free), lengthM(around))}</small>`;
  return html`${cell(free)} ${cell(around)}<td>${detour}</td>`;
}

function warnings({ routes }: ObstacleScene): string[] {
  if (routes.some(({ cost }) => cost === null)) {
    return ["Obstacles cut the start off from the goal. A batch would draw such a scene again."];
  }
  const crossing = routes.filter((route) => route.variant === "obstacles" && route.crosses_obstacles);
  return crossing.map(
    ({ objective }) => `The ${OBJECTIVES[objective].name} route pays the penalty and crosses an obstacle.`,
  );
}

export function routesSection(workspace: Workspace, onToggle: () => void): TemplateResult | typeof nothing {
  const { hiddenObjectives: hidden, shown } = workspace;
  if (!shown) return nothing;
  const row = (objective: Objective) => {
    const { name, meaning, colour } = OBJECTIVES[objective];
    const toggle = () => {
      if (!hidden.delete(objective)) hidden.add(objective);
      onToggle();
    };
    return html`
      <tr>
        <th scope="row">
          <label title=${meaning}><input type="checkbox" .style=${`accent-color: ${colour}`} .checked=${!hidden.has(objective)} @change=${toggle} />${name}</label>
        </th>
        ${figures(shown.scene, objective, shown.choices.policy === "penalty")}
      </tr>`;
  };
  return html`
    <section class="stack outcome" aria-labelledby="routes-title">
      <h2 id="routes-title">Exact routes</h2>
      <table class="figures routes">
        <thead>
          <tr>
            <th scope="col">Cost, length</th>
            <th scope="col"><i class="free"></i>Free</th>
            <th scope="col"><i></i>Obstacles</th>
            <th scope="col">Detour</th>
          </tr>
        </thead>
        <tbody>${(Object.keys(OBJECTIVES) as Objective[]).map(row)}</tbody>
      </table>
      ${warningNotices(warnings(shown.scene))}
    </section>`;
}
