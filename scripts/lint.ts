import { existsSync } from "node:fs";
import { join } from "node:path";
import { configureNative, configureWasm } from "./build.ts";
import { run, runPackage, stage } from "./shell.ts";
import { tidy } from "./tidy.ts";
import { install, nativeToolchain } from "./toolchain/conda.ts";

async function cppFiles(): Promise<string[]> {
  const listed = await run("git", ["ls-files", "--cached", "--others", "--exclude-standard", "*.cpp", "*.hpp"]);
  return listed.split("\n").filter(existsSync);
}

export async function lint(): Promise<void> {
  const toolchain = await configureNative();
  await stage("Biome", () => runPackage("biome", ["ci", "--error-on-warnings", "--colors=off"]));
  await stage("TypeScript", async () => {
    for (const project of ["web", "scripts"])
      await runPackage("tsc", ["--project", project, "--noEmit", "--emitDeclarationOnly", "false"]);
  });
  const actionlint = join(await install("actionlint", "Install actionlint", ["actionlint=1.7", "shellcheck"]), "bin");
  await stage("actionlint", () => run(join(actionlint, "actionlint"), ["-shellcheck", join(actionlint, "shellcheck")]));
  await stage("clang-format", async () =>
    toolchain.run("clang-format", ["--dry-run", "--Werror", ...(await cppFiles())]),
  );
  await configureWasm();
  await tidy(toolchain, await cppFiles());
}

export async function format(): Promise<void> {
  await (await nativeToolchain()).run("clang-format", ["-i", ...(await cppFiles())]);
  await runPackage("biome", ["check", "--write"], { live: true });
}
