import { readFileSync } from "node:fs";
import { fixture } from "../support/files.ts";
import { codeBlocks } from "../support/markdown.ts";
import { expect, settled, slowTest, test, WORKSPACES } from "./workspaces.ts";

const GAP = '<div style="height: 3000px"></div>';
const tag = (name, more = "") => `<cairn-${name} state='${WORKSPACES[name].state}' ${more}></cairn-${name}>`;
const ALL = Object.keys(WORKSPACES);
const scrollY = (page) => page.evaluate(() => window.scrollY);

/** Slides fingers through `fingersAt(0)` to `fingersAt(1)`. They rest before they lift, so that nothing coasts on. */
async function slide(page, fingersAt) {
  const session = await page.context().newCDPSession(page);
  const send = (type, touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
  await send("touchStart", fingersAt(0));
  for (const share of [0.2, 0.4, 0.6, 0.8, 1, 1, 1]) await send("touchMove", fingersAt(share));
  await send("touchEnd", []);
}

test("the manual's examples work as they are written", async ({ page, host, site, outside }) => {
  const [frame, elements, events, ...others] = codeBlocks("docs/embedding.md")
    .filter(({ language }) => language === "html")
    .map(({ code }) => `<!doctype html>${code.replaceAll("https://example.org/cairn/", site.url)}`);
  expect(others).toEqual([]);
  const survey = readFileSync(fixture("same-ground/format-6.laz"));
  const { origin } = await host(
    (path) => ({ "/frame": frame, "/elements": elements, "/events": events, "/survey.laz": survey })[path],
  );

  await page.goto(`${origin}/frame`);
  const framed = page.frameLocator("iframe");
  await settled(framed, "maze");
  expect(await framed.locator("cairn-maze").evaluate(({ scene, theme }) => [scene.maze.seed, theme])).toEqual([
    7,
    "dark",
  ]);
  await expect(framed.getByLabel("Seed")).toHaveCount(0);
  await expect(framed.getByRole("navigation")).toBeHidden();

  await page.goto(`${origin}/elements`);
  for (const name of ALL) {
    await page.locator(`cairn-${name}`).evaluate((element) => element.scrollIntoView());
    await settled(page, name);
  }
  await expect(page.locator(".site-name")).toHaveText("survey.laz");
  await expect(page.locator("cairn-obstacles")).toHaveJSProperty("state", "v=1&seed=7");

  await page.goto(`${origin}/events`);
  await expect(page.locator("p > output")).toHaveText(/^\d+ m long$/);
  expect(outside).toEqual([]);
});

test("elements wait to be seen, fit a tab that was hidden, and give everything back", async ({ page, embed, site }) => {
  await page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    window.contexts = new Set();
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
      const context = getContext.call(this, kind, ...rest);
      if (kind === "webgl2") window.contexts.add(context);
      return context;
    };
  });
  await embed(
    `<div id="tab" hidden>${tag("maze")}${tag("obstacles", 'loading="eager"')}</div>${GAP}${tag("scenarios")}${tag("maze", 'seed="8"')}`,
  );
  await settled(page, "obstacles");
  await page.evaluate(() =>
    Promise.all(["cairn-maze", "cairn-scenarios"].map((name) => customElements.whenDefined(name))),
  );
  expect(page.workers()).toHaveLength(1);
  expect(site.requests.filter((path) => /route|maze\.wasm/.test(path))).toEqual([]);

  await page.locator("#tab").evaluate((tab) => tab.removeAttribute("hidden"));
  const first = await settled(page, "maze");
  const widthOf = (selector) =>
    page
      .locator(selector)
      .first()
      .evaluate((canvas) => canvas.width);
  const stagePx = (await page.locator("cairn-maze .stage").boundingBox()).width;
  await expect.poll(() => widthOf(".view canvas")).toBe(stagePx);
  await expect.poll(() => widthOf(".profiles canvas")).toBe(stagePx);

  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  await settled(page, "scenarios");
  await expect.poll(() => settled(page, "maze", 1)).not.toEqual(first);
  const lost = () => page.evaluate(() => [...window.contexts].map((context) => context.isContextLost()));
  expect(await lost()).toEqual([false, false]);
  await page.evaluate(() => document.body.replaceChildren());
  await expect.poll(() => page.workers().length).toBe(0);
  expect(await lost()).toEqual([true, true]);
});

test.describe("on another's page", () => {
  test.use({ hasTouch: true });

  test("a read-only map that began hidden fits, takes no edit, and leaves the page its scrolling and styles", async ({
    page,
    embed,
    view,
  }) => {
    const styles = "<style>body { text-transform: uppercase } button, .panel { display: none }</style>";
    await embed(`${styles}<p class="card pin">Ours</p>${tag("route", 'readonly hidden loading="eager"')}${GAP}`);
    await settled(page, "route");
    await view.element.evaluate((element) => element.removeAttribute("hidden"));
    await expect(view.pins.first()).toBeInViewport();
    await expect(view.pins.last()).toBeInViewport();
    await expect(page.locator(".site-name")).toHaveCSS("text-transform", "none");
    await expect(page.getByText("Ours")).toHaveCSS("box-shadow", "none");
    expect(await page.evaluate(() => document.styleSheets.length + document.adoptedStyleSheets.length)).toBe(1);

    const mission = await view.mission();
    const middle = await view.centreOf(page.locator(".map"));
    await page.mouse.click(middle.x, middle.y);
    await view.drag(await view.centreOf(view.pins.first()), middle);
    await view.drop(fixture("same-ground/plain.tif"));
    const scale = page.locator(".leaflet-control-scale-line");
    const scaleBefore = await scale.getAttribute("style");

    await page.mouse.wheel(0, 60);
    await expect.poll(() => scrollY(page)).toBe(60);
    await slide(page, (share) => [{ x: middle.x, y: middle.y - 90 * share }]);
    await expect.poll(() => scrollY(page)).toBeGreaterThan(100);
    await expect(scale).toHaveAttribute("style", scaleBefore);

    await page.keyboard.down("Control");
    await page.mouse.wheel(0, -120);
    await expect(scale).not.toHaveAttribute("style", scaleBefore);
    expect(await view.mission()).toEqual(mission);
    await view.expectSite("synthetic-badlands.laz");
  });

  slowTest("two fingers move and zoom the map, and leave the page where it is", async ({ page, embed, view }) => {
    await embed(`${tag("route", "readonly")}${GAP}`);
    await settled(page, "route");
    const { x, y } = await view.centreOf(page.locator(".map"));
    const pair = (apart, up) => [-1, 1].map((side) => ({ x: x + side * apart, y: y - up }));
    const pinY = async () => (await view.centreOf(view.pins.first())).y;
    const scale = page.locator(".leaflet-control-scale-line");
    const [pinYBefore, scaleBefore] = [await pinY(), await scale.getAttribute("style")];

    await slide(page, (share) => pair(40, 90 * share));
    await expect.poll(pinY).toBeLessThan(pinYBefore - 60);
    // Leaflet starts no gesture while it settles from the last.
    await expect(page.locator(".leaflet-zoom-anim")).toHaveCount(0);
    await slide(page, (share) => pair(40 + 80 * share, 0));
    await expect(scale).not.toHaveAttribute("style", scaleBefore);
    expect(await scrollY(page)).toBe(0);
  });

  slowTest(
    "the wheel over a 3D view scrolls the page, and a read-only editor takes no typing",
    async ({ page, embed }) => {
      await embed(`${tag("maze")}${tag("scenarios", "readonly")}${GAP}`);
      await settled(page, "maze");
      await page.locator(".view canvas").hover();
      await page.mouse.wheel(0, 200);
      await expect.poll(() => scrollY(page)).toBe(200);
      await expect(page.locator(".view canvas")).toHaveCSS("touch-action", "pan-y");
      await settled(page, "scenarios");
      await page.locator(".cm-content").pressSequentially("zq");
      await page.keyboard.press("Enter");
      await expect(page.locator(".cm-content")).not.toContainText("zq");
      await expect(page.locator("cairn-scenarios")).toHaveJSProperty("state", WORKSPACES.scenarios.state);
    },
  );
});

slowTest("an element that is removed as it starts leaves no worker behind", async ({ page, embed }) => {
  await embed(`<div hidden>${ALL.map((name) => tag(name)).join("")}</div>`);
  await page.evaluate(async (names) => {
    for (const name of names) {
      await customElements.whenDefined(`cairn-${name}`);
      const element = Object.assign(document.createElement(`cairn-${name}`), { loading: "eager", autosave: "ours" });
      await document.body.appendChild(element).updateComplete;
      element.remove();
      window.removed = [...(window.removed ?? []), element];
    }
  }, ALL);
  // Any worker of theirs would have started by the time that this one has a route.
  await page.locator("cairn-route").evaluate((element) => element.setAttribute("loading", "eager"));
  await settled(page, "route");
  await expect.poll(() => page.workers().length).toBe(1);
});

test("Obstacles takes its settings from a file", async ({ page, embed }) => {
  await embed('<cairn-obstacles src="a.yaml" state="size=64"></cairn-obstacles>', {
    "/a.yaml": "obstacles: {ratio_max: 0.1}",
  });
  await settled(page, "obstacles");
  expect(await page.locator("cairn-obstacles").evaluate(({ state }) => state)).toContain("ratio_max=0.1");
});

for (const name of ALL) {
  slowTest(`${name} shows only the last of many overlapping requests`, async ({ page, embed }) => {
    await embed(tag(name));
    const expected = await settled(page, name);
    const { state } = WORKSPACES[name];
    const other = state.replace("seed=7", "seed=8").replace("coverage", "routes").replace('m_s":2', 'm_s":3');
    await page.locator(`cairn-${name}`).evaluate(
      async (element, states) => {
        for (const [index, pauseMs] of [0, 40, 5, 150, 0, 20, 300, 0].entries()) {
          element.state = states[index % 2];
          await new Promise((resolve) => setTimeout(resolve, pauseMs));
        }
      },
      [other, state],
    );
    await expect(page.locator(".status.busy")).toHaveCount(0);
    expect(await settled(page, name)).toEqual(expected);
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
}
