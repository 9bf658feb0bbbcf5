import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { codeBlocks } from "../support/markdown.ts";
import { folder } from "../support/server.ts";
import { SITE } from "./page.ts";
import { expect, settled, slowTest, test, WORKSPACES } from "./workspaces.ts";

const POLICY = codeBlocks("docs/hosting.md")[0].code.trim();
const [RELEASE] = readdirSync(join(SITE, "lib")).filter((name) => !name.endsWith(".js"));

for (const [name, mostBytes] of [
  ["maze", 450_000],
  ["route", 4_000_000],
]) {
  test(`${name} downloads under ${mostBytes / 1000} kB, all from its release's folder`, async ({
    page,
    embed,
    site,
  }) => {
    await embed(`<cairn-${name}></cairn-${name}>`);
    await settled(page, name);
    const paths = [...new Set(site.requests)].map((path) => path.replace("/cairn/", ""));
    expect(paths).toContain(`lib/${RELEASE}/${name}.wasm`);
    expect(paths.filter((path) => !path.startsWith(`lib/${RELEASE}/`))).toEqual(["lib/cairn-elements.js"]);
    const bytes = paths.reduce((sum, path) => sum + gzipSync(readFileSync(join(SITE, path))).length, 0);
    expect(bytes).toBeLessThan(mostBytes);
  });
}

test("the page carries the manual's policy, and refuses an inline script", async ({ context, site }) => {
  const page = await context.newPage();
  await page.goto(`${site.url}#obstacles`);
  await expect(page.locator("meta[http-equiv]")).toHaveAttribute("content", POLICY);
  await expect(page.addScriptTag({ content: "window.ran = true" })).rejects.toThrow(/Content Security Policy/);
});

// Any violation fails a test: see page.ts.
slowTest(
  "every workspace runs under that policy as a header, and asks no other server",
  async ({ page, host, outside }) => {
    const { origin } = await host(folder(SITE), { "content-security-policy": POLICY.replaceAll("*", "'self'") });
    for (const [name, { download }] of Object.entries(WORKSPACES)) {
      await page.goto(`${origin}/#${name}`);
      await settled(page, name);
      if (name === "route" || name === "scenarios") {
        await page.getByRole("button", { name: "3D" }).click();
        await expect(page.locator(`cairn-${name} canvas.zoomable`)).toBeVisible();
      }
      await Promise.all([
        page.waitForEvent("download"),
        page.getByRole("button", { name: download, exact: true }).click(),
      ]);
    }
    expect(outside).toEqual([]);
  },
);

slowTest(
  "elements of another origin run under the policy that the manual gives for them",
  async ({ page, host, site }) => {
    const policy = POLICY.replaceAll("*", "'self'")
      .replace(/(script|connect|worker)-src/g, `$& ${site.origin}`)
      .replace("worker-src", "$& blob:");
    const body = `<script type="module" src="${site.url}lib/cairn-elements.js"></script><cairn-scenarios></cairn-scenarios>`;
    await page.goto((await host(() => body, { "content-security-policy": policy })).origin);
    expect(await settled(page, "scenarios")).toHaveLength(24);
  },
);

// Intercepting requests turns the HTTP cache off, so this test has a context of its own.
slowTest("a cache that holds part of the old release gives none of it to the new", async ({ browser, host }) => {
  const NEXT = "0123456789ab";
  const files = folder(SITE);
  let release = RELEASE;
  const server = await host(
    async (path) => {
      if (path === "/") return String(await files(path)).replaceAll(RELEASE, release);
      return files(path.replace(release, RELEASE));
    },
    { "cache-control": "max-age=3600" },
  );
  const page = await browser.newPage();
  await page.goto(`${server.origin}/#obstacles`);
  await settled(page, "obstacles");
  const code = () => [...new Set(server.requests.splice(0).filter((path) => /\.(js|css|wasm)$/.test(path)))].sort();
  const old = code();

  release = NEXT;
  await page.reload();
  await settled(page, "obstacles");
  expect(code()).toEqual(old.map((path) => path.replace(RELEASE, NEXT)));
  await page.close();
});
