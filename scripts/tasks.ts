import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { preview } from "vite";
import { buildNative, buildWasm, compile, MODULES, NATIVE_BUILD, WASM_BUILD } from "./build.ts";
import { bundlePackage, bundleSite, SITE } from "./bundle.ts";
import { dev } from "./dev.ts";
import { format, lint } from "./lint.ts";
import { buildSanitized, fuzz, SANITIZED_BUILD, SANITIZER_OPTIONS } from "./sanitize.ts";
import { takeScreenshots } from "./screenshots.ts";
import { runPackage, TaskError } from "./shell.ts";
import { ensureChromium, ensureFullTestPrograms } from "./toolchain/browser.ts";
import { cacheRoot } from "./toolchain/cache.ts";
import { benchmarkPython, peerPrograms, type Toolchain } from "./toolchain/conda.ts";

const DEFAULT_PORT = 8380;
const DEFAULT_FUZZ_SECONDS = 180;
const BRIEF_FUZZ_SECONDS = 5;

async function buildPackage(): Promise<Toolchain> {
  const toolchain = await buildWasm([...MODULES, "cairn"]);
  await bundleSite();
  await bundlePackage();
  return toolchain;
}

async function start(): Promise<void> {
  if (!existsSync(cacheRoot())) console.log("The first run compiles everything, in about eight minutes on two cores.");
  await buildWasm(MODULES);
  await bundleSite();
  const port = Number(process.env.PORT ?? DEFAULT_PORT);
  const server = await preview({
    configFile: false,
    appType: "mpa",
    build: { outDir: SITE },
    preview: { host: "127.0.0.1", port },
  });
  console.log(`\nCairn is at ${server.resolvedUrls?.local[0]} (Ctrl+C stops it)`);
}

async function ctest(toolchain: Toolchain, build: string, filter: string[], env?: NodeJS.ProcessEnv): Promise<void> {
  const options = [
    "--output-on-failure",
    "--no-tests=error",
    "--progress",
    "--parallel",
    String(availableParallelism()),
  ];
  await toolchain.run("ctest", ["--test-dir", build, ...options, ...filter], { live: true, env });
}

/** The tests of the named libraries, or else of all. */
async function testNative(libraries: string[] = []): Promise<void> {
  const targets = libraries.length > 0 ? libraries.map((name) => `test-${name}`) : ["all"];
  const filter = libraries.length > 0 ? ["--label-regex", `^(${libraries.join("|")})$`] : [];
  await ctest(await buildNative(targets), NATIVE_BUILD, filter);
}

async function testSanitized(): Promise<void> {
  await ctest(await buildSanitized("tests"), SANITIZED_BUILD, [], SANITIZER_OPTIONS);
}

async function test(): Promise<void> {
  await testNative();
  await buildPackage();
  await runPackage("vitest", ["run", "--root", "wasm-tests"], { live: true });
  await runPackage("playwright", ["test", "--config", "wasm-tests"], {
    live: true,
    env: { CAIRN_CHROMIUM: await ensureChromium() },
  });
}

async function bench(): Promise<void> {
  const toolchains = { [NATIVE_BUILD]: await buildNative(["cairn"]), [WASM_BUILD]: await buildPackage() };
  for (const [folder, toolchain] of Object.entries(toolchains))
    await compile(`Compile the ${toolchain.target} benchmarks`, toolchain, folder, ["benchmarks"]);
  await runPackage("tsx", ["wasm-tests/bench/index.ts", ...process.argv.slice(3)], {
    live: true,
    env: { CAIRN_CHROMIUM: await ensureChromium(), CAIRN_BENCH_PYTHON: await benchmarkPython() },
  });
}

const TASKS: Record<string, () => Promise<unknown>> = {
  start,
  dev,
  build: () => buildNative(["cairn"]).then(buildPackage),
  prepare: buildPackage,
  test,
  "test:native": () => testNative(process.argv.slice(3)),
  "test:sanitized": testSanitized,
  fuzz: () => fuzz(Number(process.argv[3] ?? DEFAULT_FUZZ_SECONDS), process.argv.slice(4)),
  "test:full": async () => {
    // These come first, since 20 times the trials would take too long under the sanitizers.
    await testSanitized();
    await fuzz(BRIEF_FUZZ_SECONDS);
    process.env.CAIRN_FULL = "1";
    process.env.CAIRN_PEERS = await peerPrograms();
    await ensureFullTestPrograms();
    return test();
  },
  bench,
  screenshots: () => buildPackage().then(ensureChromium).then(takeScreenshots),
  lint,
  format,
};

try {
  const task = TASKS[process.argv[2] ?? ""];
  if (!task) throw new TaskError(`The tasks are: ${Object.keys(TASKS).join(", ")}.`);
  await task();
} catch (error) {
  if (!(error instanceof TaskError)) throw error;
  console.error(`\n${error.message}`);
  process.exitCode = 1;
}
