import type uPlot from "uplot";
import type { Route } from "../api/index.ts";
import { AXIS_COLOUR, axis, distanceChart, inUnit } from "../ui/chart.ts";

// Mid-tones that read on both themes, since a canvas cannot follow CSS.
const HEIGHT = "#a08664";
const PITCH = "#3b82f6";
const SIDE_TILT = "#e0642a";
const MARGIN = "#16a34a";
const LOSS = "#8b5cf6";
const DARK = "rgb(112 96 200 / 18%)";
const NARROW = "rgb(255 176 0 / 32%)";
const VIOLATION = "rgb(220 38 38 / 24%)";

const withUnit = (unit: string, decimals: number) => (_: uPlot, value: number | null) =>
  value === null ? "–" : `${value.toFixed(decimals)}${unit}`;

const LINE = { width: 1.25, points: { show: false } };
/** The index of the last series, which only a route with a radio has. */
const LOSS_SERIES = 5;

/** Height, pitch, side tilt, margin and radio loss along the route. */
export class Profile {
  readonly #chart: uPlot;
  #route?: Route;

  constructor(container: HTMLElement, onHover: (distanceM?: number) => void) {
    this.#chart = distanceChart(
      container,
      {
        padding: [12, 0, 0, 4],
        scales: {
          deg: { range: (_, low, high) => [Math.min(low ?? 0, -8) - 4, Math.max(high ?? 0, 8) + 4] },
          // It keeps to the lowest quarter, clear of the tilts.
          margin: { range: (_, __, high) => [0, 4 * Math.max(high ?? 0, 5)] },
          loss: { range: (_, __, high) => [0, Math.max(high ?? 0, 30)] },
        },
        series: [
          { label: "Distance", value: withUnit(" m", 0) },
          {
            ...LINE,
            label: "Height",
            scale: "m",
            width: 2,
            stroke: HEIGHT,
            fill: `${HEIGHT}30`,
            fillTo: -1e5,
            value: withUnit(" m", 1),
          },
          { ...LINE, label: "Pitch", scale: "deg", stroke: PITCH, value: withUnit("°", 1) },
          { ...LINE, label: "Side tilt", scale: "deg", stroke: SIDE_TILT, value: withUnit("°", 1) },
          { ...LINE, label: "Margin", scale: "margin", stroke: MARGIN, value: withUnit(" m", 2) },
        ],
        axes: [
          axis(inUnit(" m"), { size: 22, space: 70 }),
          axis(inUnit(" m"), { scale: "m", size: 62, space: 24 }),
          axis(inUnit("°"), { scale: "deg", side: 1, size: 44, space: 14, grid: { show: false } }),
        ],
        hooks: { draw: [(chart) => this.#markStops(chart), (chart) => this.#markFindings(chart)] },
      },
      onHover,
    );
  }

  show(route?: Route): void {
    if (route === this.#route) return;
    this.#route = route;
    const { distance_m = [], height_m = [], pitch_deg = [], side_tilt_deg = [], margin_m = [] } = route?.profile ?? {};
    const losses = route?.radio ? [route.profile.loss_db] : [];
    const hasSeries = this.#chart.series.length > LOSS_SERIES;
    if (hasSeries && losses.length === 0) this.#chart.delSeries(LOSS_SERIES);
    if (!hasSeries && losses.length > 0)
      this.#chart.addSeries(
        { ...LINE, label: "Loss", scale: "loss", stroke: LOSS, value: withUnit(" dB", 0) },
        LOSS_SERIES,
      );
    this.#chart.setData([distance_m, height_m, pitch_deg, side_tilt_deg, margin_m, ...losses]);
  }

  showCursor(distanceM?: number): void {
    this.#chart.setCursor({ left: distanceM === undefined ? -10 : this.#chart.valToPos(distanceM, "x"), top: 0 });
  }

  remove(): void {
    this.#chart.destroy();
  }

  #markStops(chart: uPlot): void {
    const { ctx: context, bbox: box } = chart;
    const { stops = [], points = [], order = [] } = this.#route ?? {};
    context.save();
    context.fillStyle = AXIS_COLOUR;
    context.font = `600 ${10 * devicePixelRatio}px system-ui, sans-serif`;
    context.textAlign = "center";
    context.textBaseline = "bottom";
    for (const [index, stop] of stops.entries()) {
      const x = chart.valToPos(points[stop.point]?.distance_m ?? 0, "x", true);
      context.fillRect(Math.round(x), box.top, 1, box.height);
      context.fillText(String((order[index] ?? index) + 1), x, box.top);
    }
    context.restore();
  }

  #markFindings(chart: uPlot): void {
    const { ctx: context, bbox: box } = chart;
    const xAt = (distanceM: number) => chart.valToPos(distanceM, "x", true);
    context.save();
    const shade = (colour: string, stretches: { distance_m: number; end_distance_m: number }[] = []) => {
      context.fillStyle = colour;
      for (const { distance_m, end_distance_m } of stretches)
        context.fillRect(xAt(distance_m), box.top, Math.max(2, xAt(end_distance_m) - xAt(distance_m)), box.height);
    };
    shade(DARK, this.#route?.contact?.dark);
    shade(NARROW, this.#route?.narrow);
    shade(VIOLATION, this.#route?.violations);
    context.strokeStyle = "#fff";
    context.lineWidth = 1.5 * devicePixelRatio;
    for (const { kind, value_deg, distance_m } of this.#route?.worst ?? []) {
      // A turn is between the samples that the lines show.
      if (kind === "turn_tilt") continue;
      context.fillStyle = kind === "side_tilt" ? SIDE_TILT : PITCH;
      context.beginPath();
      context.arc(
        xAt(distance_m),
        chart.valToPos(kind === "descent" ? -value_deg : value_deg, "deg", true),
        4 * devicePixelRatio,
        0,
        2 * Math.PI,
      );
      context.fill();
      context.stroke();
    }
    context.restore();
  }
}
