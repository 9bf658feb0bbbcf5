import type { DepthImage, MazeScene } from "../../api/index.ts";

/** From near to far, falling steadily in lightness. */
const STOPS = ["#fff6c9", "#fdb863", "#e8625f", "#a3307e", "#4f1a7a", "#170f3c"];
const NOTHING_SEEN = "#05050a";
const SHADES = 1024;

export const DEPTH_GRADIENT = `linear-gradient(to right, ${STOPS.join(", ")})`;

let palette: Uint32Array | undefined;

/** One pixel a shade, and after them the colour of no reading. */
function makePalette(): Uint32Array {
  const context = new OffscreenCanvas(SHADES + 1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  const gradient = context.createLinearGradient(0, 0, SHADES, 0);
  for (const [index, colour] of STOPS.entries()) gradient.addColorStop(index / (STOPS.length - 1), colour);
  context.fillStyle = gradient;
  context.fillRect(0, 0, SHADES, 1);
  context.fillStyle = NOTHING_SEEN;
  context.fillRect(SHADES, 0, 1, 1);
  return new Uint32Array(context.getImageData(0, 0, SHADES + 1, 1).data.buffer);
}

export function drawDepth(canvas: HTMLCanvasElement, image: DepthImage, { near, far }: MazeScene["camera"]): void {
  palette ??= makePalette();
  const { width, height, depth_m } = image;
  const picture = new ImageData(width, height);
  const pixels = new Uint32Array(picture.data.buffer);
  const shadesPerM = (SHADES - 1) / (far - near);
  for (let index = 0; index < pixels.length; index++) {
    const shade = Math.max(((depth_m[index] as number) - near) * shadesPerM, 0);
    pixels[index] = palette[Math.floor(Math.min(shade, SHADES))] as number;
  }
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d")?.putImageData(picture, 0, 0);
}
