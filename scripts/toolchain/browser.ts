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

async function installChromium(): Promise<void> {
  if (!canInstallDebianPackages()) {
    await runPackage("playwright", ["install", "--no-shell", "chromium"]);
    return;
  }
  await run("apt-get", ["update"]);
  await run("apt-get", ["install", "--yes", "--no-install-recommends", "chromium", "fonts-liberation"], {
    env: { DEBIAN_FRONTEND: "noninteractive" },
  });
}

/** The path of a Chromium for the browser tests, installed if need be. */
export async function ensureChromium(): Promise<string> {
  if (!findChromium()) await stage("Install Chromium", installChromium);
  const path = findChromium();
  if (!path) throw new TaskError("There is no Chromium to test with. Install one, or set CAIRN_CHROMIUM to its path.");
  return path;
}
