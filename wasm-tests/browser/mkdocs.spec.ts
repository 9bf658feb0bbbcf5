import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { codeBlocks } from "../support/markdown.ts";
import { folder } from "../support/server.ts";
import { SITE } from "./page.ts";
import { expect, settled, slowTest, WORKSPACES } from "./workspaces.ts";

/** The manual's own files, and a page for each element. */
function buildHandbook(file, address) {
  const files = Object.fromEntries(
    codeBlocks("docs/embedding.md").flatMap(({ title, code }) => (title ? [[title, code]] : [])),
  );
  // Instant navigation follows the sitemap, which needs it.
  files["mkdocs.yml"] += `site_url: ${address}\n`;
  files["docs/index.md"] = "# Welcome\n";
  for (const name of Object.keys(WORKSPACES))
    files[`docs/${name}.md`] =
      `# About ${name}\n\n<div><cairn-${name}></cairn-${name}></div>\n\n${"More.\n\n".repeat(30)}`;
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(file(path)), { recursive: true });
    writeFileSync(file(path), text);
  }
  cpSync(SITE, file("docs/cairn"), { recursive: true });
  execFileSync("mkdocs", ["build", "--quiet", "--config-file", file("mkdocs.yml")]);
}

slowTest(
  "the elements live in a MkDocs Material site, through instant navigation",
  async ({ page, host, view, outside }, info) => {
    const file = (path) => info.outputPath(path);
    const built = folder(file("site"), "/handbook/");
    const { origin } = await host((path) => built(path.replace(/\/$/, "/index.html")));
    buildHandbook(file, `${origin}/handbook/`);
    await page.goto(`${origin}/handbook/`, { waitUntil: "networkidle" });
    await page.evaluate(() => Object.assign(window, { isSameDocument: true }));
    // Material has one of its own, for its search.
    const workerCount = () => page.workers().filter((worker) => worker.url().includes("/cairn/")).length;
    const follow = (title) => page.locator(".md-nav--primary").getByRole("link", { name: title }).click();

    for (const name of [...Object.keys(WORKSPACES), "route"]) {
      await follow(`About ${name}`);
      await settled(page, name);
      await expect.poll(workerCount).toBe(1);
    }
    // Each of these letters is one of Material's shortcuts.
    await view.type("38.38945, -110.8013, ");
    await page.keyboard.type("fnps");
    await expect(page.getByLabel("Understood as")).toContainText("fnps");

    await follow("Welcome");
    await expect.poll(workerCount).toBe(0);
    await page.goBack();
    await settled(page, "route");
    expect(await page.evaluate(() => window.isSameDocument)).toBe(true);
    expect(outside).toEqual([]);
  },
);
