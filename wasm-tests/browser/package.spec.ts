// The package as its users get it: installed into a project outside the checkout.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { build, createLogger, createServer } from "vite";
import { cairn, ROOT, scratchFolder, USER_ENV } from "../support/files.ts";
import { codeBlocks } from "../support/markdown.ts";
import { folder, serve } from "../support/server.ts";

const INSTALLS = {
  "from npm pack": ({ run }) => {
    // The build is the one under test. Lit comes from the checkout, so that no registry is needed.
    const tarball = run("npm", "pack", "--ignore-scripts", "--silent", ROOT).trim();
    run(
      "npm",
      "install",
      "--offline",
      "--ignore-scripts",
      "--no-audit",
      `./${tarball}`,
      join(ROOT, "node_modules/lit"),
    );
  },
  "from a git URL": ({ run }) => {
    test.skip(!process.env.CAIRN_FULL, "It compiles the last commit afresh.");
    test.setTimeout(60 * 60_000);
    run(
      "npm",
      "install",
      "--prefer-offline",
      "--no-audit",
      `git+${pathToFileURL(ROOT)}#${run("git", "-C", ROOT, "rev-parse", "HEAD").trim()}`,
    );
  },
};

const TYPED_USE = `
import { CairnError, Maze, Obstacles, Planner, type Route, Scenarios } from "cairn-planner";

const call = { signal: AbortSignal.timeout(1000), onProgress: ({ fraction }: { fraction: number }) => void fraction };
export const route: Route = await new Planner().plan({ waypoints: [{ lat: 38.4, lon: -110.8 }] }, call);
export const coverage: number = (await new Obstacles().scene({ size: 64 }, call)).ratio_actual;
export const names: readonly string[] = (await new Scenarios().expand("a.vast", call)).names;
export const reached: boolean = (await new Maze().fly("safe", call)).reached;
export const isRefusal = (error: unknown) => error instanceof CairnError && error.code === "no_route";
// @ts-expect-error: were the types lost, anything would pass.
new Maze().fly("straight");
`;

const TYPED_ELEMENTS = `
import type { Route } from "cairn-planner";
import "cairn-planner/elements";
import "cairn-planner/route";
import "cairn-planner/obstacles";
import "cairn-planner/scenarios";
import "cairn-planner/maze";

export const shown: Route | undefined = document.createElement("cairn-route").route;
// @ts-expect-error: it is a number.
document.createElement("cairn-maze").time = "soon";
`;

/** Each of the other modules has a worker and WebAssembly of its own for the bundler to find; one element loads late. */
const OTHER_SYSTEMS = `
import { Maze, Obstacles } from "cairn-planner";
import "cairn-planner/elements";
document.body.insertAdjacentHTML("beforeend", '<cairn-obstacles loading="eager"></cairn-obstacles>');
window.others = [(await new Maze().spheres(1)).length, (await new Obstacles().scene({ size: 64 })).routes.length];
`;

for (const [source, install] of Object.entries(INSTALLS)) {
  test.describe(`Installed ${source}`, () => {
    // Otherwise each failure would be followed by another install.
    test.describe.configure({ mode: "serial" });
    let project;
    let native;
    const run = (command, ...args) =>
      execFileSync(command, args, { cwd: project.path, env: USER_ENV, encoding: "utf8", timeout: 60 * 60_000 });
    const write = (name, text) => writeFileSync(project.file(name), text);
    const mission = ["demo/synthetic-badlands.laz", "--waypoints", "demo/synthetic-waypoints.csv"];

    function planNatively(...options) {
      const paths = mission.map((word) => (word.startsWith("--") ? word : project.file(word)));
      return cairn("native", ["plan", ...paths, ...options, "--json"]).json;
    }

    test.beforeAll(() => {
      project = scratchFolder();
      write("package.json", JSON.stringify({ name: "rover-team", private: true, type: "module" }));
      install({ run });
      run("node_modules/.bin/cairn", "example", "-o", "demo");
      native = planNatively();
      for (const { title, code } of codeBlocks("docs/install.md")) {
        if (title) write(title, title === "main.js" ? code + OTHER_SYSTEMS : code);
      }
    });
    test.afterAll(() => project?.remove());

    test("the command line plans the native program's route", () => {
      const route = JSON.parse(run("npx", "--no", "cairn", "plan", ...mission, "--json"));
      expect(route.length_m).toBeCloseTo(native.length_m, 3);
    });

    test("the README's ten lines plan a route, and Node then exits", () => {
      const { code } = codeBlocks("README.md").find(({ language }) => language === "js");
      expect(code.trim().split("\n").length).toBeLessThanOrEqual(10);
      write("plan.js", code);
      write("rover.yaml", "max_side_tilt_deg: 22");
      const { length_m } = planNatively("--rover", project.file("rover.yaml"));
      expect(run(process.execPath, "plan.js")).toBe(`${Math.round(length_m)} m\n`);
      expect(readFileSync(project.file("route.csv"), "utf8")).toMatch(/^lat,lon/);
    });

    test("the types pass in strict projects, with and without the DOM", () => {
      write("api.ts", TYPED_USE);
      write("elements.ts", TYPED_ELEMENTS);
      const inNode = {
        module: "nodenext",
        lib: ["es2023"],
        types: ["node"],
        typeRoots: [join(ROOT, "node_modules/@types")],
      };
      const inBrowser = { module: "preserve", lib: ["es2023", "dom"], types: [] };
      for (const [options, files] of [
        [inNode, ["api.ts"]],
        [inBrowser, ["api.ts", "elements.ts"]],
      ]) {
        const strict = { strict: true, skipLibCheck: false, noEmit: true, target: "es2023" };
        write("tsconfig.json", JSON.stringify({ compilerOptions: { ...strict, ...options }, files }));
        expect(run("sh", "-c", '"$0" || echo failed', join(ROOT, "node_modules/.bin/tsc"))).toBe("");
      }
    });

    async function expectWorkingApp(page, address) {
      const errors = [];
      page.on("pageerror", (error) => errors.push(error.message));
      await page.goto(address);
      await expect(page.locator("body > output")).toHaveText(`${Math.round(native.length_m)} m`);
      await page.waitForFunction(() => document.querySelector("cairn-route").route && window.others);
      await page.waitForFunction(() => document.querySelector("cairn-obstacles").scene);
      expect(await page.evaluate(() => window.others)).toEqual([20, 6]);
      expect(errors).toEqual([]);
    }

    test("the manual's app works in Vite's development server", async ({ page }) => {
      const server = await createServer({
        root: project.path,
        logLevel: "error",
        server: { host: "127.0.0.1", port: 0 },
      });
      try {
        await server.listen();
        await expectWorkingApp(page, server.resolvedUrls.local[0]);
      } finally {
        await server.close();
      }
    });

    test("Vite builds it without a warning, and it works under a sub-path", async ({ page }) => {
      const warnings = [];
      const customLogger = {
        ...createLogger("error"),
        warn: (text) => warnings.push(text),
        warnOnce: (text) => warnings.push(text),
      };
      await build({
        root: project.path,
        base: "/app/",
        customLogger,
        logLevel: "warn",
        // These two warnings are of a large script and of a busy machine.
        build: { chunkSizeWarningLimit: 1000, rolldownOptions: { checks: { bundlerTimings: false } } },
      });
      expect(warnings).toEqual([]);
      const server = await serve(folder(project.file("dist"), "/app/"));
      await expectWorkingApp(page, `${server.origin}/app/`).finally(server.close);
    });

    test("it holds its licence, the notices and the manual, and no sources", () => {
      const installed = project.file("node_modules/cairn-planner");
      expect(readdirSync(installed).sort()).toEqual(["LICENSE", "README.md", "dist", "docs", "package.json"]);
      const notices = readFileSync(join(installed, "dist/lib/THIRD-PARTY-NOTICES.txt"), "utf8");
      expect(notices).toContain("epsg.org/terms-of-use");
    });
  });
}
