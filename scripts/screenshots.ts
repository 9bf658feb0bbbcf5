// The manual's screenshots. They are taken from the built site, by doing what the tutorial tells its reader to do.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { chromium, expect, type Locator, type Page } from "@playwright/test";
import { preview } from "vite";
import { SITE } from "./bundle.ts";

const IMAGES = "docs/images";
const WINDOW = { width: 1280, height: 816 };
const WEBP_QUALITY = 82;
const TIMEOUT_MS = 120_000;

/** Map tiles and animations give no sign that they are done, so this waits until two pictures in a row are the same. */
async function shoot(subject: Page | Locator, name: string): Promise<void> {
  const options = { type: "webp", quality: WEBP_QUALITY, path: join(IMAGES, `${name}.webp`) } as const;
  let last: Buffer = Buffer.alloc(0);
  const isStill = async () => {
    const before = last;
    last = await subject.screenshot(options);
    return last.equals(before);
  };
  await expect.poll(isStill, { intervals: [1000], timeout: TIMEOUT_MS }).toBe(true);
}

/** Waits until a workspace has worked out its result, which is the element's property of that name. */
async function resultOf(page: Page, workspace: string, result: string): Promise<void> {
  const hasResult = () =>
    page.locator(`cairn-${workspace}`).evaluate((element, key) => Boolean(Reflect.get(element, key)), result);
  await expect.poll(hasResult, { timeout: TIMEOUT_MS }).toBe(true);
}

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const section = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const scrollToTop = (part: Locator) => part.evaluate((element) => element.scrollIntoView());

/** One section of the panel, with a border to set it off from a white page. */
async function shootSection(page: Page, title: string, name: string): Promise<void> {
  const setOutline = (outline: string) =>
    section(page, title).evaluate(
      ({ style }, outline) => void Object.assign(style, { outline, outlineOffset: "-1px" }),
      outline,
    );
  await page.mouse.move(0, 0);
  await setOutline("1px solid #c9c5bc");
  await shoot(section(page, title), name);
  await setOutline("");
}

async function route(page: Page): Promise<void> {
  await resultOf(page, "route", "route");
  await shoot(page, "route");
  await button(page, "3D").click();
  await button(page, "Drive").waitFor();
  await shoot(page, "route-3d");
}

async function tutorial(page: Page): Promise<void> {
  await resultOf(page, "route", "route");
  await button(page, "Clear").click();
  await shoot(page.locator("cairn-route .stage"), "tutorial-terrain");

  await page.getByLabel("Side tilt (°)").fill("22");
  await page.getByLabel("Side tilt (°)").blur();
  await shootSection(page, "Rover limits", "tutorial-rover");

  const [, waypoints = ""] =
    /title="waypoints.txt"\n(.*?)\n```/s.exec(await readFile("docs/tutorial.md", "utf8")) ?? [];
  await page.getByText("Paste coordinates").click();
  await page.getByLabel("Coordinates, one waypoint a line").fill(waypoints);
  await page.getByRole("list", { name: "Understood as" }).waitFor();
  await page.getByLabel("Coordinates, one waypoint a line").blur();
  await shootSection(page, "Waypoints", "tutorial-waypoints");

  await button(page, "Use these").click();
  await page.getByText("Paste coordinates").click();
  await resultOf(page, "route", "route");
  await page.getByText("Worst spots").click();
  await scrollToTop(section(page, "Route"));
  await shoot(page, "tutorial-route");

  await button(page, "Rehearse").click();
  await page.getByText("Furthest off the line").waitFor();
  await shootSection(page, "Rehearsal", "tutorial-rehearsal");
}

const FIELD_TARGETS = `lat,lon,name,value,search_radius_m
38.38950,-110.80130,Base,,
38.39055,-110.80120,Post,3,15
38.39128,-110.80225,Sample site,3,20
38.39089,-110.80499,Mesa top,2,
38.38930,-110.80480,Far flag,1,`;

const WASH = {
  type: "Feature",
  properties: { name: "Sandy wash", cost_factor: 2, speed_factor: 0.6 },
  geometry: {
    type: "Polygon",
    coordinates: [
      [
        [-110.8028, 38.3897],
        [-110.8009, 38.38985],
        [-110.8009, 38.39008],
        [-110.8029, 38.38998],
        [-110.8028, 38.3897],
      ],
    ],
  },
};

/** Searches, soft ground, a time budget and a radio. */
async function fieldRun(page: Page): Promise<void> {
  await resultOf(page, "route", "route");
  const files = { "targets.csv": FIELD_TARGETS, "wash.geojson": JSON.stringify(WASH) };
  await page
    .locator("input[type=file]")
    .first()
    .setInputFiles(
      Object.entries(files).map(([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) })),
    );
  await button(page, "Dismiss").click();
  await page.getByLabel("Drivability").uncheck();
  const folds = section(page, "Field run");
  for (const title of ["Field run", "Time budget", "Radio"]) await folds.getByText(title, { exact: true }).click();
  await page.getByLabel("Time allowed").fill("19");
  await button(page, "Put the base at the start").click();
  await button(page, "Suggest a relay").click();
  await button(page, "Add this relay").waitFor();
  await scrollToTop(folds.locator(".budget .headline"));
  await page.mouse.move(0, 0);
  await shoot(page, "field-run");
}

async function obstacles(page: Page): Promise<void> {
  await resultOf(page, "obstacles", "scene");
  await shoot(page, "obstacles");
}

async function scenarios(page: Page): Promise<void> {
  await resultOf(page, "scenarios", "campaign");
  await shoot(page, "scenarios");
}

async function maze(page: Page): Promise<void> {
  await resultOf(page, "maze", "flights");
  await page.locator("cairn-maze").evaluate((element) => void Object.assign(element, { time: 4 }));
  await shoot(page, "maze");
}

const VISITS = [
  ["route", route],
  ["route", tutorial],
  ["route", fieldRun],
  ["obstacles", obstacles],
  ["scenarios", scenarios],
  ["maze", maze],
] as const;

/** Writes every screenshot in docs/images. */
export async function takeScreenshots(chromiumPath: string): Promise<void> {
  const server = await preview({
    configFile: false,
    appType: "mpa",
    build: { outDir: SITE },
    preview: { host: "127.0.0.1", port: 0 },
  });
  const browser = await chromium.launch({
    executablePath: chromiumPath,
    // No other host resolves, so nobody's imagery can get into a picture. Without a GPU, WebGL is drawn in software.
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--enable-unsafe-swiftshader"],
  });
  try {
    for (const [tab, visit] of VISITS) {
      const page = await browser.newPage({ viewport: WINDOW, reducedMotion: "reduce", serviceWorkers: "block" });
      page.setDefaultTimeout(TIMEOUT_MS);
      await page.goto(`${server.resolvedUrls?.local[0]}#${tab}`);
      await visit(page);
      await page.close();
    }
  } finally {
    await browser.close();
    await server.close();
  }
}
