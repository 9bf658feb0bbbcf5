/** The element of each is `cairn-` and its key. Loading one defines it. */
export const WORKSPACES: Record<string, { title: string; load(): Promise<unknown> }> = {
  route: { title: "Route", load: () => import("./route/index.ts") },
  obstacles: { title: "Obstacles", load: () => import("./obstacles/index.ts") },
  scenarios: { title: "Scenarios", load: () => import("./scenarios/index.ts") },
  maze: { title: "Maze", load: () => import("./maze/index.ts") },
};
