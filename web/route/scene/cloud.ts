import { BufferAttribute, BufferGeometry, Color, Points, PointsMaterial, SRGBColorSpace } from "three";
import { type Cloud, DRIVABILITIES } from "../../api/index.ts";
import { LEGEND, type Rgb } from "../map/palette.ts";
import { type Colouring, HEIGHT_RAMP, LAS_CLASSES } from "./colours.ts";
import type { Relief } from "./terrain.ts";

const DRIVABLE: Rgb = [214, 196, 168];
const SHADES = 256;

function toColour([red, green, blue]: Rgb): Color {
  return new Color().setRGB(red / 255, green / 255, blue / 255, SRGBColorSpace);
}

function colourOf(colouring: Colouring, shade: number): Color {
  if (colouring === "class")
    return toColour(LAS_CLASSES.find(({ codes }) => codes.includes(shade) || codes.length === 0)?.colour ?? DRIVABLE);
  if (colouring === "drivability")
    return toColour(LEGEND.find(({ kind }) => kind === DRIVABILITIES[shade])?.colour ?? DRIVABLE);
  const along = (shade / SHADES) * (HEIGHT_RAMP.length - 1);
  const [below, above] = HEIGHT_RAMP.slice(Math.floor(along)).map(toColour) as [Color, Color];
  return below.lerp(above, along % 1);
}

/** Points have no normal, so each takes the light of the ground below it. Level ground gets 1. */
function lightAt(relief: Relief, eastM: number, northM: number): number {
  const stepM = relief.ground.cell_m[0];
  const hereM = relief.heightAt(eastM, northM);
  const east = (relief.heightAt(eastM + stepM, northM) - hereM) / stepM;
  const north = (relief.heightAt(eastM, northM + stepM) - hereM) / stepM;
  return Math.min(Math.max((1 + 1.6 * east - north) / Math.hypot(1, east, north), 0.25), 1.5);
}

export function cloudPoints(cloud: Cloud, colouring: Colouring, relief: Relief): Points {
  const { position_m, las_class, drivability } = cloud;
  const palette = Array.from({ length: SHADES }, (_, shade) => colourOf(colouring, shade));
  const lit = new Color();
  const colours = new Float32Array(position_m.length);
  for (let index = 0; index < las_class.length; index++) {
    const heightShade = Math.min(
      Math.max(Math.floor(SHADES * relief.shareOf(position_m[3 * index + 2] as number)), 0),
      SHADES - 1,
    );
    const shade = colouring === "height" ? heightShade : (colouring === "class" ? las_class : drivability)[index];
    const light = lightAt(relief, position_m[3 * index] as number, position_m[3 * index + 1] as number);
    lit
      .copy(palette[shade as number] as Color)
      .multiplyScalar(light)
      .toArray(colours, 3 * index);
  }
  const geometry = new BufferGeometry();
  geometry
    .setAttribute("position", new BufferAttribute(position_m, 3))
    .setAttribute("color", new BufferAttribute(colours, 3));
  const spacingM = Math.sqrt((relief.sizeM[0] * relief.sizeM[1]) / las_class.length);
  return new Points(geometry, new PointsMaterial({ vertexColors: true, size: Math.min(1.6 * spacingM, 4) }));
}
