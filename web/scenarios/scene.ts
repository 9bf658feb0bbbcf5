import { html, nothing, svg, type TemplateResult } from "lit";
import type { Configuration, MapPose } from "../api/index.ts";
import type { MapPicture } from "./preview.ts";

type Point = [x: number, y: number];

/** A map this many times as wide as what happens on it is cropped to that. */
const CROP_RATIO = 3;
const LEAST_SPAN_M = 10;

const placed = ({ x, y, yaw }: MapPose) => `translate(${x} ${y}) rotate(${(yaw * 180) / Math.PI})`;

function boundsOf(points: Point[], marginShare: number) {
  let [west, south, east, north] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    [west, south, east, north] = [Math.min(west, x), Math.min(south, y), Math.max(east, x), Math.max(north, y)];
  }
  const margin = marginShare * Math.max(east - west, north - south, LEAST_SPAN_M);
  const [width, height] = [east - west + 2 * margin, north - south + 2 * margin];
  return { west: west - margin, north: north + margin, width, height, span: Math.max(width, height) };
}

function cornersOf({ cells: [cols, rows], cell_m, origin: { x, y, yaw } }: MapPicture): Point[] {
  const [cos, sin] = [Math.cos(yaw) * cell_m, Math.sin(yaw) * cell_m];
  return [0, cols].flatMap((u) => [0, rows].map((v): Point => [x + u * cos - v * sin, y + u * sin + v * cos]));
}

function viewOf({ start, goals, obstacles, path = [] }: Configuration, map?: MapPicture) {
  const things = [...(start ? [start] : []), ...goals, ...obstacles].map(({ x, y }): Point => [x, y]).concat(path);
  const close = things.length > 0 ? boundsOf(things, 0.15) : undefined;
  const whole = map && boundsOf(cornersOf(map), 0);
  return whole && (!close || whole.span < CROP_RATIO * Math.max(close.span, LEAST_SPAN_M)) ? whole : close;
}

function mapImage({ url, origin, cell_m, cells: [cols, rows] }: MapPicture) {
  return svg`<image href=${url} width=${cols} height=${rows}
    transform="${placed(origin)} scale(${cell_m} ${-cell_m}) translate(0 ${-rows})" />`;
}

/** A drop that points along the heading. */
function marker(pose: MapPose, kind: string, sizeM: number) {
  return svg`<path class=${kind} transform="${placed(pose)} scale(${sizeM})" d="M2 0L.5 .87A1 1 0 1 1 .5 -.87z" />`;
}

/** A configuration from above, or nothing if it has neither a map nor a pose. `markerShare` is of the view's width. */
export function sceneFigure(
  configuration: Configuration,
  map: MapPicture | undefined,
  markerShare: number,
): TemplateResult | undefined {
  const view = viewOf(configuration, map);
  if (!view) return undefined;
  const { name, start, goals, obstacles, path, trigger } = configuration;
  const markerM = view.span * markerShare;
  const shapes = obstacles.map(
    ({ shape, width_m, length_m, ...pose }) =>
      svg`<rect class="obstacle" transform=${placed(pose)} x=${-width_m / 2} y=${-length_m / 2}
        width=${width_m} height=${length_m} rx=${shape === "disc" ? width_m : 0} />`,
  );
  return html`
    <svg class="scene" viewBox="${view.west} ${-view.north} ${view.width} ${view.height}" role="img" aria-label="${name} from above">
      <g transform="scale(1 -1)">
        ${map ? mapImage(map) : nothing}
        ${trigger ? svg`<circle class="trigger" cx=${trigger.x} cy=${trigger.y} r=${trigger.distance_m} />` : nothing}
        ${path ? svg`<polyline class="path" points=${path.join(" ")} />` : nothing}
        ${shapes} ${goals.map((goal) => marker(goal, "goal", markerM))} ${start ? marker(start, "start", markerM) : nothing}
      </g>
    </svg>`;
}
