import type { AnyFlight, Xyz } from "../api/index.ts";

type Trajectory = AnyFlight["trajectory"];

export function endOf(flight: AnyFlight | undefined): number {
  return flight?.trajectory.at(-1)?.[0] ?? 0;
}

/** The index of the last knot that is not after `timeS`. */
function knotBefore(trajectory: Trajectory, timeS: number): number {
  let [low, high] = [0, trajectory.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((trajectory[middle]?.[0] ?? 0) <= timeS) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Holds the last position once the flight is over. */
export function positionAt(trajectory: Trajectory, timeS: number): Xyz | undefined {
  const index = knotBefore(trajectory, timeS);
  const [from, to] = [trajectory[index], trajectory[index + 1]];
  if (!from || !to) return from && [from[1], from[2], from[3]];
  const share = (timeS - from[0]) / (to[0] - from[0]);
  const along = (axis: 1 | 2 | 3) => from[axis] + (to[axis] - from[axis]) * share;
  return [along(1), along(2), along(3)];
}
