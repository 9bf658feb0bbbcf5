import { DRIVABILITIES, type Drivability } from "../../api/index.ts";

export type Rgb = [number, number, number];

/** Colours the three bytes that the core gives for a pixel into four of `out`, starting at `at`. */
export type Painter = (shade: number, height: number, drivability: number, out: Uint8ClampedArray, at: number) => void;

export function paintOn(canvas: HTMLCanvasElement, pixels: Uint8Array, paint: Painter): void {
  const image = new ImageData(canvas.width, canvas.height);
  for (let from = 0, to = 0; from < pixels.length; from += 3, to += 4) {
    paint(pixels[from] as number, pixels[from + 1] as number, pixels[from + 2] as number, image.data, to);
  }
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

/** Ground that is drivable at any heading stays clear. */
export const LEGEND: { kind: Drivability; name: string; colour: Rgb; opacity: number }[] = [
  { kind: "some_headings", name: "Only up or down", colour: [255, 184, 28], opacity: 0.5 },
  { kind: "too_steep", name: "Too steep", colour: [214, 48, 38], opacity: 0.58 },
  { kind: "step", name: "Ledge or rock", colour: [132, 58, 170], opacity: 0.55 },
  { kind: "obstacle", name: "Brush, water, building", colour: [16, 122, 92], opacity: 0.65 },
  { kind: "unknown", name: "No data", colour: [92, 96, 104], opacity: 0.5 },
];

const LEVEL_SHADE = 180;
const LOW: Rgb = [196, 174, 146];
const HIGH: Rgb = [244, 232, 208];
const SHADOW: Rgb = [40, 34, 48];
const WHITE: Rgb = [255, 255, 255];
const HAS_GROUND = DRIVABILITIES.map((kind) => kind !== "outside" && kind !== "unknown");
const STYLES = DRIVABILITIES.map((kind) => LEGEND.find((entry) => entry.kind === kind));

/** Lays a translucent colour over what is already in the pixel. */
function blend(out: Uint8ClampedArray, at: number, colour: Rgb, opacity: number): void {
  if (opacity <= 0) return;
  const below = ((out[at + 3] as number) / 255) * (1 - opacity);
  for (let channel = 0; channel < 3; channel++) {
    out[at + channel] =
      ((colour[channel] as number) * opacity + (out[at + channel] as number) * below) / (opacity + below);
  }
  out[at + 3] = 255 * (opacity + below);
}

function addRelief(out: Uint8ClampedArray, at: number, shade: number, strength: number): void {
  if (shade < LEVEL_SHADE) blend(out, at, SHADOW, strength * (1 - shade / LEVEL_SHADE));
  else blend(out, at, WHITE, (0.6 * strength * (shade - LEVEL_SHADE)) / (255 - LEVEL_SHADE));
}

/** The ground itself. It lies under the imagery, and so shows wherever that is missing. */
export function groundPainter(isShaded: boolean): Painter {
  return (shade, height, drivability, out, at) => {
    if (!HAS_GROUND[drivability]) return;
    blend(out, at, LOW, 1);
    blend(out, at, HIGH, height / 255);
    if (isShaded) addRelief(out, at, shade, 0.9);
  };
}

/** What goes on top of the imagery. */
export function overlayPainter(isShaded: boolean, showsDrivability: boolean): Painter {
  return (shade, _height, drivability, out, at) => {
    if (isShaded && HAS_GROUND[drivability]) addRelief(out, at, shade, 0.5);
    const style = STYLES[drivability];
    if (showsDrivability && style) blend(out, at, style.colour, style.opacity);
  };
}
