import { html, nothing, svg, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import type { ObstacleScene, RowCol, SceneRoute } from "../../api/index.ts";
import { distancesM, OBJECTIVES } from "../routes.ts";
import type { Workspace } from "../workspace.ts";
import { outlinePath, paintObstacles, paintTerrain } from "./paint.ts";
import type { Replay } from "./replay.ts";

type End = "start" | "goal";

const ARROWS: Record<string, RowCol> = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const pointsOf = (cells: RowCol[]) => cells.map(([row, col]) => `${col},${row}`).join(" ");

/** The terrain, the obstacles, the routes, and the endpoints that the user can move. */
export class SceneView {
  /** Marks the cell this far along each route. */
  cursorM?: number;

  readonly #terrain = document.createElement("canvas");
  readonly #obstacles = Object.assign(document.createElement("canvas"), { className: "mask" });

  constructor(
    private readonly workspace: Workspace,
    private readonly replay: Replay,
  ) {}

  render(isReadOnly: boolean): TemplateResult | typeof nothing {
    if (!this.workspace.shown) return nothing;
    const { scene, siteId } = this.workspace.shown;
    const { step, shape, isFinished } = this.replay;
    const routes = scene.routes.filter(
      ({ objective }) => isFinished && !this.workspace.hiddenObjectives.has(objective),
    );
    const terrain = () => {
      paintTerrain(this.#terrain, scene);
      return this.#terrain;
    };
    const obstacles = () => {
      paintObstacles(this.#obstacles, scene, step);
      return this.#obstacles;
    };
    return html`
      <div class="scene">
        ${guard([siteId, scene.size, scene.pixel_size_m, ...scene.origin], terrain)} ${guard([scene, step], obstacles)}
        <svg viewBox="0 0 ${scene.size} ${scene.size}" role="img" aria-label="Terrain with obstacles and routes">
          ${shape ? svg`<path class="candidate ${shape.verdict}" d=${outlinePath(shape)} />` : nothing}
          <g transform="translate(0.5 0.5)">${this.#lines(routes)} ${isFinished ? this.#ownRoute(scene) : nothing} ${routes.map((route) => this.#cursor(scene, route))}</g>
        </svg>
        ${this.#marker(scene, "start", "Start", isReadOnly)} ${this.#marker(scene, "goal", "Goal", isReadOnly)}
      </div>`;
  }

  #lines(routes: SceneRoute[]): TemplateResult[] {
    return routes.map(({ cells, objective, variant }) => {
      return svg`<polyline class="route ${variant} ${objective}" points=${pointsOf(cells)} stroke=${OBJECTIVES[objective].colour} />`;
    });
  }

  /** With a ring where it fails. */
  #ownRoute({ size }: ObstacleScene): TemplateResult | typeof nothing {
    const { ownRoute, ownScores } = this.workspace;
    if (!ownRoute) return nothing;
    const points = pointsOf(ownRoute.cells);
    const fault = ownScores?.find((score) => score.fault)?.fault;
    return svg`
      <polyline class="own casing" points=${points} /><polyline class="own" points=${points} />
      ${fault ? svg`<circle class="own-fault" cx=${fault[1]} cy=${fault[0]} r=${size / 30} />` : nothing}`;
  }

  #cursor(scene: ObstacleScene, route: SceneRoute): TemplateResult | typeof nothing {
    const { cursorM } = this;
    const cell = cursorM !== undefined && route.cells[distancesM(route, scene).findIndex((atM) => atM >= cursorM)];
    if (!cell) return nothing;
    return svg`<circle class="cursor" cx=${cell[1]} cy=${cell[0]} r=${scene.size / 110} fill=${OBJECTIVES[route.objective].colour} />`;
  }

  /** Where the user has put it, which is ahead of the scene while that is being made. */
  #cellOf(scene: ObstacleScene, end: End): RowCol {
    const chosen = this.workspace.making.isPending && this.workspace.choices[end];
    return chosen ? (chosen.split(",").map(Number) as RowCol) : scene[end];
  }

  #marker(scene: ObstacleScene, end: End, name: string, isFixed: boolean): TemplateResult {
    const [row, col] = this.#cellOf(scene, end);
    const moveTo = (cell: number[]) => {
      const text = cell.map((index) => Math.min(Math.max(Math.floor(index), 0), scene.size - 1)).join();
      if (text !== this.#cellOf(scene, end === "start" ? "goal" : "start").join())
        this.workspace.choose({ [end]: text }, end);
    };
    const grab = (event: PointerEvent) => (event.currentTarget as Element).setPointerCapture(event.pointerId);
    const drag = (event: PointerEvent) => {
      if (!(event.currentTarget as Element).hasPointerCapture(event.pointerId)) return;
      const { top, left, width } = this.#terrain.getBoundingClientRect();
      moveTo([event.clientY - top, event.clientX - left].map((px) => (px / width) * scene.size));
    };
    const nudge = (event: KeyboardEvent) => {
      const arrow = ARROWS[event.key];
      if (!arrow) return;
      event.preventDefault();
      const cells = event.shiftKey ? 10 : 1;
      moveTo([row + cells * arrow[0], col + cells * arrow[1]]);
    };
    const share = (index: number) => `${(100 * (index + 0.5)) / scene.size}%`;
    return html`
      <button class="marker ${end}" ?inert=${isFixed} .style=${`top: ${share(row)}; left: ${share(col)}`} title="${name}: drag it, or use the arrow keys"
        aria-label="${name}, row ${row}, column ${col}" @pointerdown=${grab} @pointermove=${drag} @keydown=${nudge}>${name[0]}</button>`;
  }
}
