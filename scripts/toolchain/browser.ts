// The browsers and other system programs that the tests drive.
import { existsSync, readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { findProgram, run, runPackage, stage, TaskError } from "../shell.ts";

const MACOS_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

function findChromium(): string | undefined {
  const onPath = findProgram("chromium", "google-chrome", "google-chrome-stable");
  return process.env.CAIRN_CHROMIUM ?? onPath ?? [MACOS_CHROME, chromium.executablePath()].find(existsSync);
}

/** Ubuntu's browser packages only install snaps, so this asks for Debian itself. */
function canInstallDebianPackages(): boolean {
  return (
    process.getuid?.() === 0 &&
    existsSync("/etc/os-release") &&
    /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"))
  );
}

/** These change the whole system, unlike the rest of the set-up, so they are named first. */
async function installDebianPackages(names: string[]): Promise<void> {
  console.log(`The tests need system packages, which apt-get will now install: ${names.join(", ")}.`);
  await stage("Install system packages", async () => {
    await run("apt-get", ["update"]);
    await run("apt-get", ["install", "--yes", "--no-install-recommends", ...names], {
      env: { DEBIAN_FRONTEND: "noninteractive" },
    });
  });
}

async function installChromium(): Promise<void> {
  if (canInstallDebianPackages()) await installDebianPackages(["chromium", "fonts-liberation"]);
  else await stage("Download Chromium", () => runPackage("playwright", ["install", "--no-shell", "chromium"]));
}

function hasMkdocsMaterial(): Promise<boolean> {
  return run("mkdocs", ["build", "--help"]).then(
    (help) => help.includes("material"),
    () => false,
  );
}

/** Firefox and WebKit, a display and a keyboard for them, and MkDocs with its Material theme. */
export async function ensureFullTestPrograms(): Promise<void> {
  const foundByPackage = {
    "firefox-esr": findProgram("firefox-esr", "firefox"),
    "webkit2gtk-driver": findProgram("WebKitWebDriver"),
    xvfb: findProgram("Xvfb"),
    xdotool: findProgram("xdotool"),
    mkdocs: findProgram("mkdocs"),
    "mkdocs-material": await hasMkdocsMaterial(),
  };
  const missing = Object.entries(foundByPackage).flatMap(([name, found]) => (found ? [] : [name]));
  if (missing.length === 0) return;
  if (!canInstallDebianPackages())
    throw new TaskError(
      `The full tests need these Debian packages, or your system's equivalents: ${missing.join(", ")}.`,
    );
  await installDebianPackages(missing);
}

/** The path of a Chromium for the browser tests, installed if need be. */
export async function ensureChromium(): Promise<string> {
  if (!findChromium()) await installChromium();
  const path = findChromium();
  if (!path) throw new TaskError("There is no Chromium to test with. Install one, or set CAIRN_CHROMIUM to its path.");
  return path;
}
