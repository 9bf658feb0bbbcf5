import { mkdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { compile, configureNative } from "./build.ts";
import { stage, TaskError } from "./shell.ts";
import type { Toolchain } from "./toolchain/conda.ts";

export const SANITIZED_BUILD = "build/sanitized";

const FUZZER = join(SANITIZED_BUILD, "cairn-fuzz");
const MEMORY_LIMIT_MB = 2048;
const SECONDS_AN_INPUT = 20;
const LONGEST_INPUT_BYTES = 12_000;

export const SANITIZER_OPTIONS = {
  // Freed memory is held back to catch its use, and by default so much that it would crowd the limit.
  ASAN_OPTIONS: "quarantine_size_mb=64:handle_abort=1",
  LSAN_OPTIONS: `suppressions="${resolve("native-tests/known-leaks.txt")}":print_suppressions=0`,
  UBSAN_OPTIONS: "print_stacktrace=1",
};

export async function buildSanitized(target: "tests" | "cairn-fuzz"): Promise<Toolchain> {
  // With no build type, assertions stay in.
  const toolchain = await configureNative(SANITIZED_BUILD, ["-DCAIRN_SANITIZE=ON", "-DCMAKE_BUILD_TYPE=None"]);
  await compile(`Compile ${target} with sanitizers`, toolchain, SANITIZED_BUILD, [target]);
  return toolchain;
}

/** What a run learns stays in the target's folder for the next, and so does any input that finds a fault. */
async function fuzzTarget(toolchain: Toolchain, target: string, seconds: number): Promise<void> {
  const folder = join("build/fuzz", target);
  await mkdir(join(folder, "corpus"), { recursive: true });
  const options = {
    max_total_time: seconds,
    rss_limit_mb: MEMORY_LIMIT_MB,
    timeout: SECONDS_AN_INPUT,
    max_len: LONGEST_INPUT_BYTES,
    dict: join(folder, "dictionary"),
    artifact_prefix: `${folder}/`,
    verbosity: 0,
  };
  const flags = Object.entries(options).map(([name, value]) => `-${name}=${value}`);
  await toolchain.run(FUZZER, [...flags, join(folder, "corpus")], {
    env: { ...SANITIZER_OPTIONS, CAIRN_FUZZ_TARGET: target, CAIRN_FUZZ_FOLDER: folder },
  });
}

/** Runs each of the `chosen` targets, or all, for `seconds`. */
export async function fuzz(seconds: number, chosen: string[] = []): Promise<void> {
  const usage = "The usage is npm run fuzz -- [SECONDS [TARGET...]].";
  if (!Number.isInteger(seconds) || seconds < 1) throw new TaskError(usage);
  const toolchain = await buildSanitized("cairn-fuzz");
  const targets = (await toolchain.run(FUZZER, [])).trim().split("\n");
  if (!chosen.every((target) => targets.includes(target)))
    throw new TaskError(`${usage} The targets are: ${targets.join(", ")}.`);
  for (const target of chosen.length > 0 ? chosen : targets)
    await stage(`Fuzz ${target}`, () => fuzzTarget(toolchain, target, seconds));
}
