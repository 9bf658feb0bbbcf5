import puppeteer from "puppeteer-core";
import { findProgram } from "../../scripts/shell.ts";

/** Firefox, through WebDriver BiDi. All but loopback goes to `proxy`, and downloads go to the folder `downloads`. */
export async function openFirefox({ proxy, downloads }) {
  const { hostname, port } = new URL(proxy);
  const browser = await puppeteer.launch({
    browser: "firefox",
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
      "browser.download.folderList": 2,
      "browser.download.dir": downloads,
    },
  });
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  const find = (host, selector) => page.waitForSelector(`${host} >>> ${selector}`);
  const pick = async (host, selector, path) => (await find(host, selector)).uploadFile(path);
  return {
    errors,
    goto: (url) => page.goto(url),
    reload: () => page.reload(),
    evaluate: async (host, read) => (await page.$(host))?.evaluate(read),
    click: async (host, selector) => (await find(host, selector)).click(),
    type: async (host, selector, text) => (await find(host, selector)).type(text),
    openFile: pick,
    openFolder: pick,
    close: () => browser.close(),
  };
}
