import { cairn, fixture, PLANE_MISSION } from "../support/files.ts";
import { assertSameRoute } from "../support/same-route.ts";
import { CORS, folder, serve } from "../support/server.ts";
import { expect, SITE, test } from "./page.ts";

const servers = [];
test.afterEach(() => {
  for (const server of servers.splice(0)) server.close();
});

/** A page of one origin, with the element's files and the terrain on two others. */
async function embed(page, attributes) {
  const library = await serve(folder(SITE, "/cairn/"), CORS);
  const data = await serve(folder(fixture("same-ground")), CORS);
  const script = `<script type="module" src="${library.origin}/cairn/lib/cairn-route.js"></script>`;
  const host = await serve(() => `<!doctype html>${script}<cairn-route ${attributes(data.origin)}></cairn-route>`);
  servers.push(library, data, host);
  await page.goto(host.origin);
  return { library, data };
}

test("works from a second origin, with its worker pool, fetching each large file once", async ({ page, view }) => {
  const { library } = await embed(page, () => "");
  expect((await view.route()).legs).toHaveLength(2);
  expect(library.requests.filter((path) => /\.(wasm|bin)$/.test(path))).toHaveLength(2);
});

test("takes its terrain, waypoints and imagery from attributes", async ({ page, view, outside }) => {
  const { data } = await embed(
    page,
    (origin) =>
      `src="${origin}/format-6.laz" waypoints="${PLANE_MISSION}" imagery="${origin}/{z}/{x}/{y}.jpg" imagery-zoom="17" imagery-credit="<b>Ours</b>"`,
  );
  const native = cairn(
    "native",
    ["plan", fixture("same-ground/format-6.laz"), "--waypoints", "-", "--json"],
    PLANE_MISSION,
  );
  assertSameRoute(await view.route(), native.json);
  await expect(page.locator(".leaflet-control-attribution")).toHaveText("<b>Ours</b>");
  expect(data.requests).toContain("/17/25197/50369.jpg");
  expect(outside).toEqual([]);
});

test("frees its workers when removed, and carries on when put back", async ({ page, view }) => {
  await embed(page, () => "");
  const route = await view.route();
  const element = await view.element.elementHandle();
  await element.evaluate((node) => node.remove());
  await expect.poll(() => page.workers().length).toBe(0);
  await element.evaluate((node) => document.body.append(node));
  expect(await view.route()).toEqual(route);
  await expect(page.locator(".route-line")).toBeVisible();
});
