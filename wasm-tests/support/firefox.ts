import { expect } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { findProgram, run } from "../../scripts/shell.ts";
import { startDisplay } from "./display.ts";

const FOLDER_DIALOG = ["--onlyvisible", "--name", "Select Folder"];

/** Firefox, through WebDriver BiDi. All but loopback goes to `proxy`, and downloads go to the folder `downloads`. */
export async function openFirefox({ proxy, downloads }) {
  const { hostname, port } = new URL(proxy);
  const display = await startDisplay();
  const browser = await puppeteer.launch({
    browser: "firefox",
    headless: false,
    env: { ...process.env, ...display.env },
    executablePath: findProgram("firefox-esr", "firefox"),
    defaultViewport: { width: 1360, height: 860 },
    extraPrefsFirefox: {
      "network.proxy.type": 1,
      "network.proxy.http": hostname,
      "network.proxy.http_port": Number(port),
      "network.proxy.ssl": hostname,
      "network.proxy.ssl_port": Number(port),
      "network.proxy.failover_direct": false,
      "network.proxy.allow_bypass": false,
      "network.dns.disabled": true,
      // These two are for `openFolder`.
      "remote.bidi.dismiss_file_pickers.enabled": false,
      "security.dialog_enable_delay": 0,
      "browser.download.folderList": 2,
      "browser.download.dir": downloads,
    },
  });
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  const find = (host, selector) => page.waitForSelector(`${host} >>> ${selector}`);
  const click = async (host, selector) => (await find(host, selector)).click();
  const xdotool = (...args) => run("xdotool", args, { env: display.env });

  /** WebDriver cannot give an input a folder, so this fills in the system's dialog as a user would. */
  async function openFolder(host, selector, path) {
    await click(host, `button:has(+ ${selector})`);
    await xdotool("search", "--sync", ...FOLDER_DIALOG, "windowfocus", "--sync");
    await xdotool("key", "ctrl+l", "type", path);
    // The dialog ignores Return until it has found the folder.
    await expect(async () => {
      await xdotool("key", "Return", "sleep", "1");
      await expect(xdotool("search", ...FOLDER_DIALOG)).rejects.toThrow();
    }).toPass();
    // Firefox then asks whether to trust the page, with Cancel focused, and sends no event to wait for.
    await xdotool("search", "--onlyvisible", "--name", "Firefox", "windowfocus", "--sync", "sleep", "3");
    await xdotool("key", "--delay", "500", "Tab", "space");
  }

  return {
    errors,
    goto: (url) => page.goto(url),
    reload: () => page.reload(),
    evaluate: async (host, read) => (await page.$(host))?.evaluate(read),
    click,
    type: async (host, selector, text) => (await find(host, selector)).type(text),
    openFile: async (host, selector, path) => (await find(host, selector)).uploadFile(path),
    openFolder,
    close: () => browser.close().finally(display.close),
  };
}
