import uPlot from "uplot";
import type { Objective, ObstacleScene } from "../../api/index.ts";
import { axis, distanceChart, inUnit } from "../../ui/chart.ts";
import { formatDistance } from "../../ui/format.ts";
import { distancesM, OBJECTIVES } from "../routes.ts";

/** In the order of a scene's routes. */
const SERIES = [true, false].flatMap((isFree) =>
  Object.values(OBJECTIVES).map(({ colour }) => ({
    stroke: colour,
    width: isFree ? 1 : 1.75,
    dash: isFree ? [4, 4] : [],
    spanGaps: true,
    points: { show: false },
  })),
);

/** The height along each of a scene's routes. */
export class Profiles {
  readonly #chart: uPlot;
  #scene?: ObstacleScene;

  constructor(container: HTMLElement, onHover: (distanceM?: number) => void) {
    this.#chart = distanceChart(
      container,
      {
        padding: [10, 24, 0, 4],
        legend: { show: false },
        series: [{}, ...SERIES],
        axes: [
          axis((tick) => (tick ? formatDistance(tick) : "0"), { size: 24, space: 70 }),
          axis(inUnit(" m"), { size: 62, space: 24 }),
        ],
        cursor: { points: { show: false } },
      },
      onHover,
    );
  }

  show(scene: ObstacleScene | undefined, hidden: Set<Objective>): void {
    if (!scene) return;
    if (scene !== this.#scene) {
      // Rounded, or sums that differ in the last bit would each take a column of the joined table.
      const tables = scene.routes.map(
        (route): uPlot.AlignedData => [
          distancesM(route, scene).map((distanceM) => Number(distanceM.toPrecision(7))),
          route.cells.map(([row, col]) => scene.height_m[row * scene.size + col]),
        ],
      );
      this.#chart.setData(uPlot.join(tables));
      this.#scene = scene;
    }
    for (const [index, { objective }] of scene.routes.entries()) {
      const show = !hidden.has(objective);
      if (this.#chart.series[index + 1]?.show !== show) this.#chart.setSeries(index + 1, { show });
    }
  }

  remove(): void {
    this.#chart.destroy();
  }
}
