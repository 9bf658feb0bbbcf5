import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** A failure that the person at the terminal can act on: printed without a stack trace. */
export class TaskError extends Error {}

export interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** Shows the output as it comes. Otherwise it is returned, and shown only on failure. */
  live?: boolean;
  onOutput?: (text: string) => void;
}

const FAILURE_TAIL_LINES = 80;

export function run(command: string, args: string[], { cwd, env, live, onOutput }: RunOptions = {}): Promise<string> {
  const output = live ? "inherit" : "pipe";
  const child = spawn(command, args, { cwd, env: { ...process.env, ...env }, stdio: ["ignore", output, output] });
  const chunks: Buffer[] = [];
  child.stdout?.on("data", (chunk) => {
    chunks.push(chunk);
    onOutput?.(chunk.toString());
  });
  child.stderr?.on("data", (chunk) => chunks.push(chunk));
  return new Promise((resolve, reject) => {
    child.on("error", reject);
    child.on("close", (status) => {
      const text = Buffer.concat(chunks).toString();
      if (status === 0) return resolve(text);
      const tail = text.split("\n").slice(-FAILURE_TAIL_LINES).join("\n");
      reject(new TaskError(`${tail}\nThis command failed: ${command} ${args.join(" ")}`));
    });
  });
}

/** Runs a program that an npm package installed. */
export function runPackage(program: string, args: string[], options?: RunOptions): Promise<string> {
  return run(join("node_modules", ".bin", program), args, options);
}

/** The first of `names` that is on the PATH. */
export function findProgram(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Says how far a stage has come. */
export type Report = (status: string) => void;

/** A log cannot rewrite a line, so it gets a new one this often. */
const LOG_INTERVAL_MS = 30_000;

/** Announces a piece of work, shows what it reports, and then says how long it took. */
export async function stage<T>(title: string, work: (report: Report) => Promise<T>): Promise<T> {
  const startedMs = performance.now();
  let loggedMs = startedMs;
  const rewrite = (status: string) => process.stdout.write(`\r\x1b[K${title} ... ${status}`);
  const log = (status: string) => {
    if (performance.now() - loggedMs < LOG_INTERVAL_MS) return;
    loggedMs = performance.now();
    process.stdout.write(`${status}\n${title} ... `);
  };
  process.stdout.write(`${title} ... `);
  const result = await work(process.stdout.isTTY ? rewrite : log);
  if (process.stdout.isTTY) rewrite("");
  console.log(`${((performance.now() - startedMs) / 1000).toFixed(1)} s`);
  return result;
}
