import type { View } from "../../api/index.ts";

/** The address of an image of the view, given a byte a pixel. Zero stays clear. */
export function pictureOf(view: View, levels: Uint8Array, rgbaOf: (level: number) => number[]): string {
  const image = new ImageData(view.width_px, view.height_px);
  for (let pixel = 0; pixel < levels.length; pixel++) {
    const level = levels[pixel];
    if (level) image.data.set(rgbaOf(level), 4 * pixel);
  }
  const picture = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
  picture.getContext("2d")?.putImageData(image, 0, 0);
  return picture.toDataURL();
}
