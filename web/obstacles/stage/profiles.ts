import uPlot from "uplot";
import type { Objective, ObstacleScene } from "../../api/index.ts";
import { formatDistance } from "../../ui/format.ts";
import { distancesM, OBJECTIVES } from "../routes.ts";

const AXIS: uPlot.Axis = {
  stroke: "#868380",
  font: "11px system-ui, sans-serif",
  grid: { stroke: "rgb(128 128 128 / 16%)", width: 1 },
  ticks: { show: false },
};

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
  readonly #resizing: ResizeObserver;
  #scene?: ObstacleScene;

  constructor(container: HTMLElement, onHover: (distanceM?: number) => void) {
    const hovered = ({ cursor: { idx }, data }: uPlot) => onHover(typeof idx === "number" ? data[0][idx] : undefined);
    this.#chart = new uPlot(
      {
        width: 0,
        height: 0,
        padding: [10, 24, 0, 4],
        legend: { show: false },
        scales: { x: { time: false } },
        series: [{}, ...SERIES],
        axes: [
          {
            ...AXIS,
            size: 24,
            space: 70,
            values: (_, ticks) => ticks.map((tick) => (tick ? formatDistance(tick) : "0")),
          },
          { ...AXIS, size: 62, space: 24, values: (_, ticks) => ticks.map((tick) => `${tick.toLocaleString("en")} m`) },
        ],
        cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
        hooks: { setCursor: [hovered] },
      },
      [[], ...SERIES.map(() => [])],
      container,
    );
    this.#resizing = new ResizeObserver(() => {
      if (container.clientWidth > 0)
        this.#chart.setSize({ width: container.clientWidth, height: container.clientHeight });
    });
    this.#resizing.observe(container);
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
    this.#resizing.disconnect();
    this.#chart.destroy();
  }
}
