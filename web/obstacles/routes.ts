import type { Objective, ObstacleScene, SceneRoute } from "../api/index.ts";

/** The colours read on the terrain and on both themes, since a canvas cannot follow CSS. */
export const OBJECTIVES: Record<Objective, { name: string; meaning: string; colour: string }> = {
  elevation: { name: "Elevation", meaning: "Keeps to low ground", colour: "#2670f0" },
  slope_uphill: { name: "Slope", meaning: "Avoids climbing, against the crop's relief", colour: "#f07c00" },
  energy: { name: "Energy", meaning: "Pays for each metre climbed", colour: "#9333d6" },
};

/** How far along the route each of its cells is, on the map. */
export function distancesM({ cells }: SceneRoute, scene: ObstacleScene): number[] {
  let distanceM = 0;
  return cells.map(([row, col], step) => {
    const [rowBefore, colBefore] = cells[step - 1] ?? [row, col];
    distanceM += scene.pixel_size_m * Math.hypot(row - rowBefore, col - colBefore);
    return distanceM;
  });
}
