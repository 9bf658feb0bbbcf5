import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import config from "../playwright.config.ts";
import { ROOT } from "../support/files.ts";
import { folder, serve } from "../support/server.ts";

/** A new browser keeps both cores busy for a second, which is no part of the work. */
const BROWSER_START_MS = 2000;

/** The page and all its workers share one process. This is the most that Linux has seen it hold. */
async function peakMb(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const peaksKib = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => Number(readFileSync(`/proc/${id}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1]));
  return (Math.max(...peaksKib) * 1024) / 1e6;
}

/** Calls a function of page.js in a new browser, in which the user has chosen `file`. The package is that of `checkout`. */
export async function inChromium(name, file, request, checkout = ROOT) {
  const folders = { lib: join(checkout, "dist/lib"), wasm: join(ROOT, "build/wasm"), bench: import.meta.dirname };
  const server = await serve((path) => {
    const top = path.split("/")[1];
    return top in folders ? folder(folders[top], `/${top}/`)(path) : "<input type=file>";
  });
  const browser = await chromium.launch(config.use.launchOptions);
  try {
    const page = await browser.newPage();
    await page.goto(server.origin);
    await page.locator("input").setInputFiles(file);
    await page.waitForTimeout(BROWSER_START_MS);
    const result = await page.evaluate(
      `import("/bench/page.js").then((page) => page.${name}(${JSON.stringify(request)}))`,
    );
    return { ...result, peak_mb: await peakMb(browser) };
  } finally {
    await browser.close();
    server.close();
  }
}
