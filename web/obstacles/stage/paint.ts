import type { ObstacleScene, Superellipse } from "../../api/index.ts";

type Rgb = [number, number, number];

/** From the crop's lowest ground to its highest, since that is the range that the costs see. */
const TINTS: Rgb[] = [
  [158, 178, 150],
  [205, 200, 162],
  [222, 190, 148],
  [246, 236, 220],
];
const OBSTACLE = [38, 42, 54, 222];
const OUTLINE_POINTS = 160;

function paint(canvas: HTMLCanvasElement, size: number, fill: (pixels: Uint8ClampedArray) => void): void {
  const image = new ImageData(size, size);
  fill(image.data);
  canvas.width = canvas.height = size;
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

/** Tinted by height, and lit from the north-west. */
export function paintTerrain(canvas: HTMLCanvasElement, { size, height_m, pixel_size_m }: ObstacleScene): void {
  const lowM = height_m.reduce((low, height) => Math.min(low, height));
  const reliefM = height_m.reduce((high, height) => Math.max(high, height)) - lowM || 1;
  const clamp = (index: number) => Math.min(Math.max(index, 0), size - 1);
  const heightAt = (row: number, col: number) => height_m[clamp(row) * size + clamp(col)] as number;
  paint(canvas, size, (pixels) => {
    for (let index = 0; index < size * size; index++) {
      const [row, col] = [Math.floor(index / size), index % size];
      const east = (heightAt(row, col + 1) - heightAt(row, col - 1)) / (2 * pixel_size_m);
      const south = (heightAt(row + 1, col) - heightAt(row - 1, col)) / (2 * pixel_size_m);
      const light = 0.42 + (0.58 * Math.max(0, 1 + 0.8 * (east + south))) / Math.sqrt(1 + east ** 2 + south ** 2);
      const level = ((TINTS.length - 1) * (heightAt(row, col) - lowM)) / reliefM;
      const below = Math.min(Math.floor(level), TINTS.length - 2);
      const [from, to] = [TINTS[below], TINTS[below + 1]] as [Rgb, Rgb];
      for (const channel of [0, 1, 2] as const) {
        pixels[4 * index + channel] = (from[channel] + (to[channel] - from[channel]) * (level - below)) * light;
      }
      pixels[4 * index + 3] = 255;
    }
  });
}

/** The cells that the first `count` shapes cover. */
export function paintObstacles(canvas: HTMLCanvasElement, { size, placed_by }: ObstacleScene, count: number): void {
  paint(canvas, size, (pixels) =>
    placed_by.forEach((shape, index) => {
      if (shape > 0 && shape <= count) pixels.set(OBSTACLE, 4 * index);
    }),
  );
}

/** For SVG in which a cell is one unit wide. */
export function outlinePath({ center: [row, col], a, b, angle_deg, n }: Superellipse): string {
  const points = Array.from({ length: OUTLINE_POINTS }, (_, step) => {
    const bearing = (2 * Math.PI * step) / OUTLINE_POINTS;
    const [x, y] = [Math.cos(bearing), Math.sin(bearing)];
    // Dividing by the larger keeps a high power from vanishing.
    const larger = Math.max(Math.abs(x), Math.abs(y));
    const reach = larger * (Math.abs(x / larger) ** n + Math.abs(y / larger) ** n) ** (1 / n);
    const point = new DOMMatrix()
      .translate(col + 0.5, row + 0.5)
      .rotate(angle_deg)
      .transformPoint({ x: (a * x) / reach, y: (b * y) / reach });
    return `${point.x.toFixed(2)} ${point.y.toFixed(2)}`;
  });
  return `M${points.join("L")}z`;
}
