import { existsSync, readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { findProgram, run, runPackage, stage, TaskError } from "../shell.ts";

const MACOS_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

function findChromium(): string | undefined {
  const onPath = findProgram("chromium", "google-chrome", "google-chrome-stable");
  return process.env.CAIRN_CHROMIUM ?? onPath ?? [MACOS_CHROME, chromium.executablePath()].find(existsSync);
}

/** Ubuntu's package of the same name only installs a snap, so this asks for Debian itself. */
function canInstallDebianPackages(): boolean {
  return (
    process.getuid?.() === 0 &&
    existsSync("/etc/os-release") &&
    /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"))
  );
}

async function installDebianPackages(...names: string[]): Promise<void> {
  await run("apt-get", ["update"]);
  await run("apt-get", ["install", "--yes", "--no-install-recommends", ...names], {
    env: { DEBIAN_FRONTEND: "noninteractive" },
  });
}

async function installChromium(): Promise<void> {
  if (canInstallDebianPackages()) await installDebianPackages("chromium", "fonts-liberation");
  else await runPackage("playwright", ["install", "--no-shell", "chromium"]);
}

/** Firefox, and MkDocs with its Material theme, for the slow browser tests. */
export async function ensureFirefoxAndMkdocs(): Promise<void> {
  const hasMaterial = () =>
    run("mkdocs", ["build", "--help"]).then(
      (help) => help.includes("material"),
      () => false,
    );
  if (findProgram("firefox-esr", "firefox") && (await hasMaterial())) return;
  if (!canInstallDebianPackages())
    throw new TaskError("The full tests need firefox and mkdocs, with its Material theme, on the PATH.");
  await stage("Install Firefox and MkDocs", () => installDebianPackages("firefox-esr", "mkdocs", "mkdocs-material"));
}

/** The path of a Chromium for the browser tests, installed if need be. */
export async function ensureChromium(): Promise<string> {
  if (!findChromium()) await stage("Install Chromium", installChromium);
  const path = findChromium();
  if (!path) throw new TaskError("There is no Chromium to test with. Install one, or set CAIRN_CHROMIUM to its path.");
  return path;
}
