// Runs the two sides of a comparison. Every program prints one JSON object.
import { execFile, execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "../support/files.ts";

const PYTHON = process.env.CAIRN_BENCH_PYTHON;
const PROJ_DATA = join(dirname(PYTHON), "../share/proj");

function jsonFrom(command, args, env = {}) {
  const options = { env: { ...process.env, ...env }, encoding: "utf8", maxBuffer: 1e9, stdio: "pipe" };
  return JSON.parse(execFileSync(command, args.map(String), options) || "{}");
}

export function python(script, ...args) {
  const env = { PROJ_DATA, PYTHONDONTWRITEBYTECODE: "1" };
  return jsonFrom(PYTHON, [join(ROOT, `wasm-tests/bench/peers/${script}.py`), ...args], env);
}

/** The command for a program that is installed beside the peers. */
export const peerProgram = (name) => ["env", `PROJ_DATA=${PROJ_DATA}`, join(dirname(PYTHON), name)];

/** A command's own output, with `ms` and `peak_mb`. */
export const timed = (...command) => jsonFrom(PYTHON, [join(ROOT, "wasm-tests/bench/peers/peak.py"), ...command]);

/** The programs of native-tests/bench. */
export const native = (name, ...args) => jsonFrom(join(ROOT, `build/native/bench-${name}`), args);
export const nativeAtOnce = async (name, ...args) =>
  JSON.parse((await promisify(execFile)(join(ROOT, `build/native/bench-${name}`), args.map(String))).stdout);
export const wasm = (name, ...args) =>
  jsonFrom(process.execPath, [join(ROOT, `build/wasm/bench-${name}.cjs`), ...args]);

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
export const quickest = (runs) => runs.reduce((best, run) => (run.ms < best.ms ? run : best));

/**
 * Runs the sides in turn, three times over, so that a busy spell of the machine meets them all. Gives each side's
 * output, with `ms` the median over its cases of each case's best time.
 */
export function inTurn(sides) {
  const rounds = [1, 2, 3].map(() => sides.map((side) => side()));
  return sides.map((_, side) => {
    const runs = rounds.map((round) => round[side]);
    const best = runs[0].times_ms.map((_, index) => Math.min(...runs.map((run) => run.times_ms[index])));
    return { ...runs[0], ms: quantile(best, 0.5) };
  });
}

/** Throws unless the two lists of numbers are the same, within a relative `tolerance`. */
export function mustAgree(what, ours, theirs, tolerance) {
  const differs = (value, index) => !(Math.abs(value - theirs[index]) <= tolerance * Math.abs(theirs[index]));
  if (ours.length !== theirs.length || ours.length === 0)
    throw new Error(`${what}: ${ours.length} answers against ${theirs.length}.`);
  const index = ours.findIndex(differs);
  if (index >= 0) throw new Error(`${what}: answer ${index} is ${ours[index]}, against ${theirs[index]}.`);
}
