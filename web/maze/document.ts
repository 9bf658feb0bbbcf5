import type { MazeScene, Xyz } from "../api/index.ts";
import type { Kind } from "../ui/documents/work.ts";
import { counted } from "../ui/format.ts";

export interface MazeDocument {
  /** As the form shows it, which may be with a value that the core refuses. */
  scene: MazeScene;
  /** Of playback and of exported tracks, if the user chose one. */
  duration_s?: number;
  track_interval_s: number;
}

export const MAZE: Kind<MazeDocument> = {
  workspace: "maze",
  title: ({ scene: { maze } }) =>
    `Seed ${maze.seed}, ${counted(Number(maze.num_obstacles) + maze.obstacles.length, "sphere")}`,
};

/** Peng's file gives its planner a target and gains in a schedule, which is not read. Says so if that matters. */
export function scheduleNote(text: string, { vehicle, field }: MazeScene): string | undefined {
  const [step] = /planner_type:\s*ObstacleAvoidance\b[\s\S]*?(?=^\s*-\s|(?![\s\S]))/m.exec(text) ?? [];
  const used: Record<string, number | Xyz> = { target_position: vehicle.goal, ...field };
  const differing = Object.keys(used).filter((key) => {
    const given = new RegExp(`^\\s*${key}:([^#\\n]*)`, "m").exec(step ?? "")?.[1];
    return given && String(given.match(/[-+\d.e]+/g)?.map(Number)) !== String(used[key]);
  });
  if (differing.length === 0) return undefined;
  return `The file's planner_schedule is not read, so its ${differing.join(", ")} had no effect. Set “Goal” and “Potential field” here.`;
}
