import uPlot from "uplot";

/** A mid-tone that reads on both themes, since a canvas cannot follow CSS. */
export const AXIS_COLOUR = "#868380";

export function axis(label: (tick: number) => string, more: uPlot.Axis): uPlot.Axis {
  return {
    stroke: AXIS_COLOUR,
    font: "11px system-ui, sans-serif",
    grid: { stroke: "rgb(128 128 128 / 16%)", width: 1 },
    ticks: { show: false },
    values: (_, ticks) => ticks.map(label),
    ...more,
  };
}

export const inUnit = (unit: string) => (tick: number) => `${tick.toLocaleString("en")}${unit}`;

/** Values along a route. The chart fills `container` until it is destroyed. */
export function distanceChart(
  container: HTMLElement,
  { scales, cursor, hooks, ...options }: Omit<uPlot.Options, "width" | "height">,
  onHover: (distanceM?: number) => void,
): uPlot {
  const resizing = new ResizeObserver(() => {
    const legendPx = container.querySelector(".u-legend")?.clientHeight ?? 0;
    if (container.clientWidth > 0)
      chart.setSize({ width: container.clientWidth, height: container.clientHeight - legendPx });
  });
  const chart = new uPlot(
    {
      ...options,
      width: 0,
      height: 0,
      scales: { x: { time: false }, ...scales },
      cursor: { y: false, drag: { x: false, y: false }, ...cursor },
      hooks: {
        setCursor: [({ cursor: { idx }, data }) => onHover(typeof idx === "number" ? data[0][idx] : undefined)],
        destroy: [() => resizing.disconnect()],
        ...hooks,
      },
    },
    [[], ...options.series.slice(1).map(() => [])],
    container,
  );
  resizing.observe(container);
  return chart;
}
