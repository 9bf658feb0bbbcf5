// What only a browser does to terrain at an address: CORS, hidden headers and preflights.
import { HIDDEN_HEADERS, NO_CORS, serveBucket } from "../support/bucket.ts";
import { fixture } from "../support/files.ts";
import { folder } from "../support/server.ts";
import { SITE } from "./page.ts";
import { expect, test } from "./workspaces.ts";

const BOUNDS = [518005, 4253005, 518025, 4253025];

test("a bucket of another origin is read with no preflight, and CORS is told from a lost connection", async ({
  page,
  host,
}) => {
  const bucket = await serveBucket(fixture("indexed"), () => HIDDEN_HEADERS);
  const site = folder(SITE);
  await page.goto((await host((path) => (path === "/" ? "<!doctype html>" : site(path)))).origin);
  const load = (name) =>
    page.evaluate(
      async ([address, bounds]) => {
        window.planner ??= new (await import("/lib/cairn.js")).Planner();
        return window.planner.load(address, { bounds }).then(
          ({ known_share }) => known_share,
          ({ code, message }) => `${code}: ${message}`,
        );
      },
      [`${bucket.origin}/${name}`, BOUNDS],
    );
  try {
    for (const name of ["paged.copc.laz", "ept-laszip/ept.json", "dem.cog.tif"]) {
      expect(await load(name), name).toBeGreaterThan(0.9);
    }
    expect(bucket.requests.filter(({ method }) => method !== "GET")).toEqual([]);
    expect(bucket.requests.filter(({ path, range }) => !range && !path.startsWith("/ept"))).toEqual([]);

    // Of all that shows a change, a page can always see this.
    bucket.faultFor = ({ range }) => ({
      headers: {
        ...HIDDEN_HEADERS.headers,
        "last-modified": new Date(range.startsWith("bytes=0-") ? 0 : 1e12).toUTCString(),
      },
    });
    expect(await load("paged.copc.laz")).toMatch(/^download_failed: .*changed on the server/);

    bucket.faultFor = () => NO_CORS;
    expect(await load("paged.copc.laz")).toMatch(/^download_failed: .*does not let other sites read it \(CORS\)/);
    expect(await load("ept-laszip/ept.json")).toMatch(/\(CORS\)/);
  } finally {
    bucket.close();
  }
  expect(await load("paged.copc.laz")).toMatch(/^download_failed: .*there is no connection to the server\.$/);
});

test("a link opens a box of an EPT survey", async ({ page, view, site }) => {
  const bucket = await serveBucket(fixture("indexed"));
  const state = { v: "1", src: `${bucket.origin}/ept-laszip/ept.json`, options: JSON.stringify({ bounds: BOUNDS }) };
  try {
    await page.goto(`${site.url}?imagery=none#route?${new URLSearchParams(state)}`);
    await view.expectSite("ept-laszip");
    const paths = bucket.requests.map(({ path }) => path);
    expect(paths).toContain("/ept-laszip/ept-data/2-1-1-1.laz");
    expect(paths).not.toContain("/ept-laszip/ept-data/2-3-3-2.laz");
  } finally {
    bucket.close();
  }
});
