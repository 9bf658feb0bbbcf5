// What the tests of a field run share.
import { asFile } from "./page.ts";
import { expect } from "./workspaces.ts";

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });

/** Opens one of the Field run's folds, and gives its content. */
export async function openFold(page, title) {
  const section = page.getByRole("region", { name: "Field run" });
  const fold = section.locator(".folds > details", { has: page.getByText(title, { exact: true }) });
  const [summary, content] = [fold.locator("summary"), fold.locator("> div")];
  await expect(section).toBeVisible();
  if (!(await summary.isVisible())) await section.getByRole("heading").click();
  if (!(await content.isVisible())) await summary.click();
  return content;
}

/** Waits for a route of which `read` gives something. */
export async function routeWhere(app, read) {
  let route;
  const latest = async () => (route = await app.route());
  await expect.poll(async () => Boolean(read(await latest()))).toBe(true);
  return route;
}

/** Places on a route about `stepM` apart, its corners among them, up to the point of index `last`. */
export function placesAlong({ points }, stepM, last = points.length - 1) {
  return points.slice(0, last + 1).flatMap((to, index) => {
    const from = points[index - 1] ?? to;
    const steps = Math.max(1, Math.ceil((to.distance_m - from.distance_m) / stepM));
    return Array.from({ length: steps }, (_, step) => {
      const between = (key) => from[key] + ((to[key] - from[key]) * (step + 1)) / steps;
      return { lat: between("lat"), lon: between("lon"), distance_m: between("distance_m") };
    });
  });
}

/** A GeoTIFF in degrees over the whole synthetic site, whose western half has this friction. */
export function frictionFile(factor, name = "friction.tif") {
  const [SHORT, LONG, DOUBLE] = [3, 4, 12];
  const lists = [
    [33550, DOUBLE, Float64Array.of(0.01, 0.02, 0)],
    [33922, DOUBLE, Float64Array.of(0, 0, 0, -110.813, 38.4, 0)],
    [34735, SHORT, Uint16Array.of(1, 1, 0, 3, 1024, 0, 1, 2, 1025, 0, 1, 1, 2048, 0, 1, 4326)],
  ];
  const pixels = Float32Array.of(factor, 1);
  const file = Buffer.alloc(512);
  let end = 256;
  const append = ({ buffer, byteLength }) => {
    file.set(new Uint8Array(buffer), end);
    end += byteLength;
    return end - byteLength;
  };
  const numbers = { 256: 2, 257: 1, 258: 32, 259: 1, 262: 1, 273: append(pixels), 277: 1, 278: 1, 279: 8, 339: 3 };
  const tags = [
    ...Object.entries(numbers).map(([tag, value]) => [Number(tag), LONG, 1, value]),
    ...lists.map(([tag, type, values]) => [tag, type, values.length, append(values)]),
  ];
  file.write("II*\0\x08\0\0\0");
  file.writeUInt16LE(tags.length, 8);
  for (const [index, [tag, type, count, value]] of tags.entries())
    file.set(new Uint8Array(Uint32Array.of(tag + 65_536 * type, count, value).buffer), 10 + 12 * index);
  return asFile(name, file);
}
