// Random edits, undos, tab changes, reloads and cancelled loads. After each, the page must agree with a plain model.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fixture, PLANE_MISSION, ROOT } from "../support/files.ts";
import { asFile } from "./page.ts";
import { expect, expectSaved, goToTab, slowTest, test } from "./workspaces.ts";

const SYNTHETIC = { site: "synthetic-badlands.laz", labels: ["Base", "Sample site", "Mesa top"], finish: "anywhere" };
const DEM = [asFile("plain.tif", readFileSync(fixture("same-ground/plain.tif"))), asFile("two.csv", PLANE_MISSION)];
const ROUTES = readFileSync(join(ROOT, "web/scenarios/examples/routes.vast"), "utf8");

/** Park and Miller's generator. It gives a function that picks from a list. */
function picker(seed) {
  let state = seed * 7919;
  return (list) => {
    state = (state * 48_271) % 2_147_483_647;
    return list[state % list.length];
  };
}

const otherThan = (value, list) => list.filter((each) => each !== value);

async function typeInto(element, label, text) {
  await element.getByLabel(label, { exact: true }).fill(String(text));
  await element.page().keyboard.press("Tab");
}

/**
 * For each workspace: its first document; edits, which act on the page and give what they change in the model; and how
 * to read the page, which `expected` predicts. Readings cover the fields, the result and the download button.
 */
const MODELS = {
  route: {
    first: { ...SYNTHETIC, climb: 36 },
    edits: [
      async ({ element, pick }, { climb }) => {
        const next = pick(otherThan(climb, [0, 34, 38, 40]));
        await typeInto(element, "Climb (°)", next);
        return { climb: next };
      },
      async ({ element }, { finish }) => {
        const next = finish === "start" ? "anywhere" : "start";
        await element.getByLabel("Finish").selectOption(next);
        return { finish: next };
      },
      async ({ element }, { labels }) => {
        if (labels.length === 0) return undefined;
        await element.getByRole("button", { name: `Remove waypoint ${labels.length}` }).click();
        return { labels: labels.slice(0, -1) };
      },
      async ({ element, page, view }, { site }) => {
        if (site === "plain.tif") {
          await element.getByLabel("Examples").selectOption("synthetic");
          return SYNTHETIC;
        }
        await view.pick(DEM);
        await view.expectSite("plain.tif");
        // Until then, the page asks the user before it lets go.
        await expectSaved(page);
        return { site: "plain.tif", labels: ["Base", "Post"] };
      },
      async ({ view, page }) => {
        await view.cancelDuring(() => view.pick([DEM[0], asFile("one.csv", "38.40635, -110.79195, Stray")]));
        await expect(page.getByText("Opening was cancelled.")).toBeVisible();
      },
    ],
    read: ({ shadowRoot: root, site, mission, route }) => ({
      site: site?.name,
      labels: Array.from(root.querySelectorAll(".waypoints .label"), ({ textContent }) => textContent),
      finish: mission.finish ?? "anywhere",
      climb: Number(root.querySelector("[name=max_climb_deg]")?.value),
      isMarked: Boolean(root.querySelector("[aria-invalid=true]")),
      stops: route?.stops.map(({ label }) => label),
      limit: route?.worst.find(({ kind }) => kind === "climb")?.limit_deg,
      canDownload: !root.querySelector("footer .primary").disabled,
    }),
    expected(document) {
      const { labels, finish, climb } = document;
      const hasRoute = climb > 0 && labels.length > 1;
      const stops = finish === "start" ? [...labels, labels[0]] : labels;
      return { ...document, isMarked: climb === 0, canDownload: hasRoute, ...(hasRoute && { stops, limit: climb }) };
    },
  },

  obstacles: {
    first: { seed: 42, index: 0 },
    edits: [
      async ({ element, pick }, { seed }) => {
        const next = pick(otherThan(seed, [-1, 1, 2, 3]));
        await typeInto(element, "Seed", next);
        return { seed: next };
      },
      async ({ element }, { index }) => {
        await element.getByRole("button", { name: "Next" }).click();
        return { index: index + 1 };
      },
    ],
    read: ({ shadowRoot: root, scene }) => ({
      seed: Number(root.querySelector("[name=seed]").value),
      index: Number(root.querySelector("[name=index]").value),
      madeIndex: scene?.index,
      canDownload: !root.querySelector("footer .primary").disabled,
    }),
    expected: ({ seed, index }) => ({ seed, index, madeIndex: seed > 0 ? index : undefined, canDownload: seed > 0 }),
  },

  scenarios: {
    first: { paths: 3 },
    edits: [
      async ({ element, page, pick }, { paths }) => {
        const next = pick(otherThan(paths, [1, 2, "many"]));
        await element.locator(".cm-line").first().click();
        await page.keyboard.press("ControlOrMeta+a");
        await page.keyboard.insertText(ROUTES.replace("num_paths: 3", `num_paths: ${next}`));
        return { paths: next };
      },
    ],
    read: ({ shadowRoot: root, state, campaign }) => ({
      paths: /num_paths%3A\+(\w+)/.exec(state)?.[1] ?? "3",
      count: campaign?.names.length,
      canDownload: !root.querySelector("footer .primary").disabled,
    }),
    expected: ({ paths }) => ({ paths: String(paths), count: 8 * paths || undefined, canDownload: paths !== "many" }),
  },

  maze: {
    first: { spheres: 100, added: 0 },
    edits: [
      async ({ element, pick }, { spheres }) => {
        const next = pick(otherThan(spheres, [-5, 5, 10, 20]));
        await typeInto(element.locator("div.thirds").first(), "Spheres", next);
        return { spheres: next };
      },
      async ({ element }, { added }) => {
        await element.getByRole("button", { name: "Add sphere" }).click();
        return { added: added + 1 };
      },
    ],
    read: ({ shadowRoot: root, scene, flights }) => ({
      spheres: Number(root.querySelector("[name='maze.num_obstacles']")?.value),
      added: root.querySelectorAll(".added").length,
      flownAmong: flights && scene.maze.num_obstacles + scene.maze.obstacles.length,
      canDownload: !root.querySelector("footer .primary").disabled,
    }),
    expected: ({ spheres, added }) => ({
      spheres,
      added,
      flownAmong: spheres > 0 ? spheres + added : undefined,
      canDownload: spheres > 0,
    }),
  },
};

const NAMES = Object.keys(MODELS);
const MOVES = ["edit", "edit", "edit", "edit", "edit", "undo", "undo", "redo", "tab", "tab", "back", "reload"];

async function run({ page, site, view }, seed, steps) {
  const pick = picker(seed);
  const histories = Object.fromEntries(NAMES.map((name) => [name, { past: [], now: MODELS[name].first, future: [] }]));
  const tabs = ["route"];
  const moves = {
    async edit(name, history) {
      const element = page.locator(`cairn-${name}`);
      const change = await pick(MODELS[name].edits)({ page, view, element, pick }, history.now);
      if (change)
        Object.assign(history, {
          past: [...history.past, history.now],
          now: { ...history.now, ...change },
          future: [],
        });
    },
    undo: (name, { past, future }) => travel(name, "Undo", past, future),
    redo: (name, { past, future }) => travel(name, "Redo", future, past),
    async tab(name) {
      tabs.push(pick(otherThan(name, name === "route" ? NAMES : [...NAMES, "route"])));
      await goToTab(page, tabs.at(-1));
    },
    async back() {
      if (tabs.length > 1 && tabs.pop()) await page.goBack();
    },
    async reload() {
      await page.reload();
      for (const history of Object.values(histories)) Object.assign(history, { past: [], future: [] });
    },
  };
  async function travel(name, label, source, destination) {
    if (source.length === 0) return;
    await page.locator(`cairn-${name}`).getByRole("button", { name: label }).click();
    destination.push(histories[name].now);
    histories[name].now = source.pop();
  }
  async function compare() {
    const name = tabs.at(-1);
    const element = page.locator(`cairn-${name}`);
    const { past, now, future } = histories[name];
    await expect(element.locator(".panel")).toBeVisible();
    await expect
      .poll(() => element.evaluate(MODELS[name].read), { intervals: [50] })
      .toEqual(MODELS[name].expected(now));
    await expect(element.getByRole("button", { name: "Undo" })).toBeEnabled({ enabled: past.length > 0 });
    await expect(element.getByRole("button", { name: "Redo" })).toBeEnabled({ enabled: future.length > 0 });
  }

  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(`${site.url}?imagery=none#route`);
  await compare();
  for (let step = 1; step <= steps; step++) {
    const [move, name] = [pick(MOVES), tabs.at(-1)];
    await test.step(`${step}: ${move} in ${name}`, async () => {
      await moves[move](name, histories[name]);
      await compare();
    });
  }
  await moves.reload();
  for (const name of otherThan(tabs.at(-1), NAMES)) {
    await compare();
    tabs.push(name);
    await goToTab(page, name);
  }
  await compare();
  await expectSaved(page);
}

test.use({ viewport: { width: 1000, height: 700 } });

// Each reload loads a site, which takes a busy machine a while.
test.describe.configure({ timeout: 900_000 });

test("40 random steps from seed 1 agree with the model", ({ page, site, view }) => run({ page, site, view }, 1, 40));

for (const seed of [2, 3, 4]) {
  slowTest(`150 random steps from seed ${seed} agree with the model`, async ({ page, site, view }) => {
    await run({ page, site, view }, seed, 150);
  });
}
