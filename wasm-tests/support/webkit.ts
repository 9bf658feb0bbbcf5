// WebKitGTK speaks only classic WebDriver, which neither Playwright nor Puppeteer does, and it needs an X display.
import { spawn } from "node:child_process";
import { expect } from "@playwright/test";
import { startDisplay } from "./display.ts";
import { serve } from "./server.ts";

/** WebDriver's key for an element's id. */
const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
const ENTER_KEY = "\uE007";

async function startDriver(env) {
  const { origin, close: freePort } = await serve(() => 404);
  freePort();
  const driver = spawn("WebKitWebDriver", ["--host=127.0.0.1", `--port=${new URL(origin).port}`], {
    env: { ...process.env, ...env },
    stdio: "ignore",
  });
  await expect(() => fetch(`${origin}/status`)).toPass();

  async function send(method, path, body) {
    const response = await fetch(origin + path, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}. ${value.message}`);
    return value;
  }
  return { send, close: () => driver.kill() };
}

/** Runs in the page, since this WebDriver has no event for errors. */
function recordErrors() {
  window.uncaught = [];
  addEventListener("error", ({ message }) => window.uncaught.push(message));
  addEventListener("unhandledrejection", ({ reason }) => window.uncaught.push(String(reason)));
}

/** Runs in the page. What the input is given next is dropped on the workspace, and not picked. */
function dropInsteadOfPicking({ shadowRoot }) {
  const drop = (event) => {
    event.stopPropagation();
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(event.target.files[0]);
    event.target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  };
  shadowRoot.addEventListener("change", drop, { capture: true, once: true });
}

/** As `openFirefox`. */
export async function openWebKit({ proxy, downloads }) {
  const display = await startDisplay();
  const env = {
    ...display.env,
    // It saves downloads there.
    HOME: downloads,
    // Under C.UTF-8, it gives pages "C" as their language, which its own `Intl` refuses.
    LC_ALL: "C",
    // There is no GPU.
    WEBKIT_DISABLE_COMPOSITING_MODE: "1",
    WEBKIT_SKIA_ENABLE_CPU_RENDERING: "1",
  };
  const driver = await startDriver(env);
  const { host: proxyHost } = new URL(proxy);
  const { sessionId } = await driver.send("POST", "/session", {
    capabilities: {
      alwaysMatch: {
        proxy: { proxyType: "manual", httpProxy: proxyHost, sslProxy: proxyHost, noProxy: ["127.0.0.1"] },
        "webkitgtk:browserOptions": { args: ["--automation"] },
      },
    },
  });
  const post = (command, body = {}) => driver.send("POST", `/session/${sessionId}/${command}`, body);

  // Each download takes some of the window's height.
  await post("window/rect", { width: 1360, height: 1200 });

  function evaluate(host, read) {
    const script = `const host = document.querySelector(arguments[0]); return host && (${read})(host);`;
    return post("execute/sync", { script, args: [host] });
  }

  const errors = [];
  const collectErrors = async () => errors.push(...(await evaluate("html", () => window.uncaught ?? [])));

  async function navigate(command, body) {
    await collectErrors();
    await post(command, body);
    await evaluate("html", recordErrors);
  }

  async function find(host, selector) {
    const read = `({ shadowRoot }) => shadowRoot?.querySelector(${JSON.stringify(selector)})`;
    await expect.poll(() => evaluate(host, read)).toBeTruthy();
    return `element/${(await evaluate(host, read))[ELEMENT]}`;
  }

  const click = async (host, selector) => post(`${await find(host, selector)}/click`);
  const type = async (host, selector, text) =>
    post(`${await find(host, selector)}/value`, { text: text.replaceAll("\n", ENTER_KEY) });

  /** This WebDriver hands a folder to an input without listing it. Dropped, it is listed by the browser itself. */
  async function openFolder(host, selector, path) {
    await evaluate(host, dropInsteadOfPicking);
    await type(host, selector, path);
  }

  return {
    errors,
    goto: (url) => navigate("url", { url }),
    reload: () => navigate("refresh"),
    evaluate,
    click,
    type,
    openFile: type,
    openFolder,
    close: () =>
      collectErrors()
        .then(() => driver.send("DELETE", `/session/${sessionId}`))
        .finally(() => {
          driver.close();
          display.close();
        }),
  };
}
