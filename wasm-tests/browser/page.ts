import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { ROOT } from "../support/files.ts";
import { folder, serve } from "../support/server.ts";

export const SITE = join(ROOT, "dist/site");

/** For `setInputFiles`. */
export const asFile = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });

/** What a user does with the element. */
class RoutePage {
  constructor(page) {
    this.page = page;
    this.element = page.locator("cairn-route");
    this.legs = page.locator(".legs tbody tr");
    this.pins = page.locator(".map .pin");
    this.alert = page.getByRole("alert");
  }

  /** Waits for the route through the waypoints now shown. */
  async route() {
    let route;
    const read = async () => (route = await this.element.evaluate((element) => element.route));
    await expect.poll(read, { intervals: [50] }).toBeTruthy();
    return route;
  }

  mission() {
    return this.element.evaluate((element) => element.mission);
  }

  expectSaved() {
    return expect(this.page.getByText("The site and mission are saved in this browser.")).toBeVisible();
  }

  /** The path of the file that `act` makes the browser download. */
  async download(act) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), act()]);
    const path = base.info().outputPath(download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  /** In the window, `share` of the way along. */
  pointOnRoute(share) {
    return this.page.locator(".route-line").evaluate((line, share) => {
      const { x, y } = line.getPointAtLength(line.getTotalLength() * share).matrixTransform(line.getScreenCTM());
      return { x, y };
    }, share);
  }

  async drawSquareAround({ x, y }, halfPx) {
    await this.page.getByRole("button", { name: "Polygon" }).click();
    for (const [right, down] of [
      [-1, -1],
      [1, -1],
      [1, 1],
      [-1, 1],
      [-1, -1],
    ])
      await this.page.mouse.click(x + right * halfPx, y + down * halfPx);
  }

  expectSite(name) {
    return expect(this.page.locator(".site-name")).toHaveText(name);
  }

  pick(files) {
    return this.element.locator("input[type=file]").first().setInputFiles(files);
  }

  async drop(path) {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, base64]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
        return transfer;
      },
      [basename(path), readFileSync(path, "base64")],
    );
    await this.page.locator(".map").dispatchEvent("drop", { dataTransfer });
  }

  /** Types into a field and leaves it. */
  async set(label, text) {
    await this.page.getByLabel(label).fill(text);
    await this.page.keyboard.press("Tab");
  }

  /** Presses Cancel from inside the page as soon as that stage begins, however fast the machine is. */
  async cancelDuring(act, stage = "Opening") {
    const watcher = await this.element.evaluateHandle(
      ({ shadowRoot }, stage) => ({
        done: new Promise((resolve) => {
          const observer = new MutationObserver(() => {
            const card = shadowRoot.querySelector(".status.busy");
            if (!card?.textContent.includes(stage)) return;
            observer.disconnect();
            resolve(card.querySelector("button").click());
          });
          observer.observe(shadowRoot, { subtree: true, childList: true, characterData: true });
        }),
      }),
      stage,
    );
    await act();
    await watcher.evaluate(({ done }) => done);
  }

  async type(text) {
    const box = this.page.getByLabel("Coordinates, one waypoint a line");
    if (!(await box.isVisible())) await this.page.getByText("Paste coordinates").click();
    await box.fill(text);
  }

  async paste(text) {
    await this.type(text);
    await this.page.getByRole("button", { name: "Use these" }).click();
  }

  async centreOf(locator) {
    const { x, y, width, height } = await locator.boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  }

  async drag(from, to) {
    await this.page.mouse.move(from.x, from.y);
    await this.page.mouse.down();
    await this.page.mouse.move(to.x, to.y, { steps: 6 });
    await this.page.mouse.up();
  }

  /** The colour of the overlay, which is the upper of the two terrain layers, at a point of the window. */
  overlayAt(point) {
    return this.page
      .locator(".terrain")
      .last()
      .evaluate((layer, { x, y }) => {
        for (const tile of layer.querySelectorAll("canvas")) {
          const box = tile.getBoundingClientRect();
          if (x < box.left || x >= box.right || y < box.top || y >= box.bottom) continue;
          const scale = tile.width / box.width;
          return [...tile.getContext("2d").getImageData((x - box.left) * scale, (y - box.top) * scale, 1, 1).data];
        }
      }, point);
  }
}

export const test = base.extend({
  /** The addresses beyond loopback that the page asked for. Each is blocked, unless a test answers it itself. */
  outside: [
    async ({ context, page }, use) => {
      const asked = [];
      const errors = [];
      page.on("pageerror", (error) => errors.push(error));
      page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && errors.push(message.text()));
      await context.route(
        (url) => url.protocol.startsWith("http") && url.hostname !== "127.0.0.1",
        (route) => asked.push(route.request().url()) && route.abort(),
      );
      await use(asked);
      expect(errors).toEqual([]);
    },
    { auto: true },
  ],

  view: ({ page }, use) => use(new RoutePage(page)),

  /** The site, under a sub-path, once its first route is drawn. */
  app: async ({ page, view }, use) => {
    const server = await serve(folder(SITE, "/team/tools/"));
    await page.goto(`${server.origin}/team/tools/`);
    await view.route();
    await use(view);
    server.close();
  },
});

export { expect };
