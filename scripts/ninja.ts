import { availableParallelism } from "node:os";
import type { Report } from "./shell.ts";
import type { Toolchain } from "./toolchain/conda.ts";

export interface Progress {
  report: Report;
  /** What one step of this build tends to take on one core. */
  usualStepS: number;
}

/** The estimate starts from the usual pace, and trusts this machine's own more as the build goes on. */
function secondsLeft(done: number, steps: number, elapsedS: number, usualS: number): number {
  const shareLeft = 1 - done / steps;
  return shareLeft * (elapsedS + shareLeft * usualS);
}

function roughly(seconds: number): string {
  return seconds < 55 ? `${10 * Math.max(1, Math.round(seconds / 10))} s` : `${Math.round(seconds / 60)} min`;
}

/** Builds `targets` in a configured `folder`, and reports how far it has come. */
export async function ninja(
  toolchain: Toolchain,
  folder: string,
  targets: string[],
  progress: Progress,
  env?: NodeJS.ProcessEnv,
): Promise<void> {
  const startedMs = performance.now();
  const cores = availableParallelism();
  const onOutput = (text: string) => {
    const [, done, steps] = Array.from(text.matchAll(/^\[(\d+)\/(\d+)\]/gm)).at(-1) ?? [];
    // The first steps only check for new files.
    if (!(Number(steps) > 2)) return;
    const usualS = (Number(steps) * progress.usualStepS) / cores;
    const leftS = secondsLeft(Number(done), Number(steps), (performance.now() - startedMs) / 1000, usualS);
    progress.report(`${done} of ${steps} steps, about ${roughly(leftS)} left`);
  };
  await toolchain.run("ninja", ["-C", folder, "-j", String(cores), ...targets], {
    env: { NINJA_STATUS: "[%f/%t] ", ...env },
    onOutput,
  });
}
