import {
  BoxGeometry,
  type BufferGeometry,
  CylinderGeometry,
  Group,
  MathUtils,
  Mesh,
  MeshLambertMaterial,
  type Vector2,
  Vector3,
} from "three";
import type { Route, Rover } from "../../api/index.ts";
import type { Relief } from "./terrain.ts";

export interface Attitude {
  distanceM: number;
  /** Positive nose up, and left side up. */
  pitchDeg: number;
  rollDeg: number;
}

/** A six-wheeled rover of the right size, facing along x. */
export function roverModel({ length_m, width_m }: Rover): Group {
  const model = new Group();
  const add = (geometry: BufferGeometry, color: string, x: number, y: number, z: number) =>
    model.add(
      new Mesh(geometry.translate(x * length_m, y * width_m, z * length_m), new MeshLambertMaterial({ color })),
    );
  const box = (length: number, width: number, height: number) =>
    new BoxGeometry(length * length_m, width * width_m, height * length_m);
  add(box(0.8, 0.62, 0.2), "#f4f1ea", 0, 0, 0.36);
  add(box(0.5, 0.74, 0.025), "#e0642a", -0.12, 0, 0.48);
  add(box(0.04, 0.05, 0.36), "#8b8f98", 0.28, 0, 0.62);
  add(box(0.1, 0.26, 0.09), "#23211e", 0.3, 0, 0.82);
  for (const side of [-1, 1]) {
    add(box(0.74, 0.04, 0.04), "#8b8f98", 0, side * 0.33, 0.22);
    for (const axle of [-0.36, 0, 0.36])
      add(
        new CylinderGeometry(0.14 * length_m, 0.14 * length_m, 0.14 * width_m, 20),
        "#2b2d31",
        axle,
        side * 0.43,
        0.14,
      );
  }
  model.rotation.order = "ZYX";
  return model;
}

/** The first index whose value is at least `value`, in a rising list, but never 0. */
function indexAtLeast(count: number, valueAt: (index: number) => number, value: number): number {
  let [low, high] = [1, count - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (valueAt(middle) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Puts the rover `distanceM` along the route. Its tilts are the profile's, so the picture and the figures agree. */
export function placeRover(
  model: Group,
  route: Route,
  corners: Vector2[],
  relief: Relief,
  distanceM: number,
): Attitude {
  const { points, profile } = route;
  const next = indexAtLeast(points.length, (index) => points[index]?.distance_m ?? 0, distanceM);
  const from = corners[next - 1] as Vector2;
  const to = corners[next] ?? from;
  const { x, y } = from
    .clone()
    .lerp(to, MathUtils.inverseLerp(points[next - 1]?.distance_m ?? 0, points[next]?.distance_m ?? 0, distanceM));
  const heading = to.clone().sub(from).angle();

  const sample = indexAtLeast(profile.distance_m.length, (index) => profile.distance_m[index] ?? 0, distanceM);
  const share = MathUtils.inverseLerp(profile.distance_m[sample - 1] ?? 0, profile.distance_m[sample] ?? 0, distanceM);
  const tiltDeg = (values: number[]) => MathUtils.lerp(values[sample - 1] ?? 0, values[sample] ?? 0, share);
  // The profile does not say which side is up.
  const left = new Vector3(-Math.sin(heading), Math.cos(heading)).multiplyScalar(relief.ground.cell_m[0]);
  const isLeftUp = relief.heightAt(x + left.x, y + left.y) >= relief.heightAt(x - left.x, y - left.y);
  const attitude = {
    distanceM,
    pitchDeg: tiltDeg(profile.pitch_deg),
    rollDeg: tiltDeg(profile.side_tilt_deg) * (isLeftUp ? 1 : -1),
  };

  model.position.set(x, y, relief.heightAt(x, y));
  model.rotation.set(MathUtils.degToRad(attitude.rollDeg), -MathUtils.degToRad(attitude.pitchDeg), heading);
  return attitude;
}
