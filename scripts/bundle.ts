import { createHash } from "node:crypto";
import { cp, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { WASM_BUILD } from "./build.ts";
import { thirdPartyNotices } from "./notices.ts";
import { runPackage } from "./shell.ts";
import { sha256 } from "./toolchain/cache.ts";

const LIB = "dist/lib";
export const SITE = "dist/site";
const MODULES = ["route", "grids", "maze"];
const ENTRIES = {
  cairn: "web/api/index.ts",
  site: "web/site/index.ts",
  "cairn-route": "web/route/index.ts",
  "cairn-obstacles": "web/obstacles/index.ts",
  "cairn-scenarios": "web/scenarios/index.ts",
  "cairn-maze": "web/maze/index.ts",
};

/** The chunks stay side by side, since web/api finds the worker and the WebAssembly beside itself. */
async function bundleScripts(entry: Record<string, string>): Promise<void> {
  await build({
    configFile: false,
    publicDir: false,
    logLevel: "warn",
    resolve: { alias: [{ find: /^#module\/(\w+)$/, replacement: resolve(WASM_BUILD, "$1.mjs") }] },
    plugins: [
      {
        // The glue is handed its compiled module. Seeing this address, Vite would inline a second copy.
        name: "leave-wasm-out",
        enforce: "pre",
        transform: (code, id) =>
          id.includes(WASM_BUILD) ? code.replace(/new URL\("\w+\.wasm",import\.meta\.url\)\.href/, '""') : null,
      },
    ],
    build: {
      outDir: LIB,
      emptyOutDir: false,
      target: "es2023",
      lib: { entry, formats: ["es"] },
      // Left in, the comments that keep this build's hands off the assets would do the same in an app's.
      rolldownOptions: {
        external: /^node:/,
        output: { minify: true, comments: false, chunkFileNames: "[name]-[hash].js" },
      },
    },
  });
}

/** The service worker lists every other file of the site, so it changes whenever one of them does. */
async function bundleServiceWorker(): Promise<void> {
  const files: Record<string, string> = {};
  for (const entry of await readdir(SITE, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const path = join(entry.parentPath, entry.name);
    files[relative(SITE, path)] = `sha256-${createHash("sha256")
      .update(await readFile(path))
      .digest("base64")}`;
  }
  // Some servers redirect index.html to its folder, and a redirect cannot be served from a cache.
  const { "index.html": page, ...rest } = files;
  await build({
    configFile: false,
    publicDir: false,
    logLevel: "warn",
    define: {
      RELEASE: JSON.stringify({ id: sha256(JSON.stringify(files)).slice(0, 12), files: { "": page, ...rest } }),
    },
    build: {
      outDir: SITE,
      emptyOutDir: false,
      lib: {
        entry: "web/site/service-worker.ts",
        formats: ["iife"],
        name: "worker",
        fileName: () => "service-worker.js",
      },
    },
  });
}

/** Assembles `dist` from the WebAssembly build. `toolchainPrefix` holds PROJ's database. */
export async function bundle(toolchainPrefix: string): Promise<void> {
  await rm("dist", { recursive: true, force: true });
  await bundleScripts(ENTRIES);
  for (const name of MODULES) {
    await bundleScripts({ [`${name}-worker`]: `web/api/worker/${name}.ts` });
    await cp(join(WASM_BUILD, `${name}.wasm`), join(LIB, `${name}.wasm`));
  }
  await runPackage("tsc", ["--project", "web/tsconfig.json"]);

  const database = join(toolchainPrefix, "share/proj/proj.db");
  await writeFile(join(LIB, "proj-db.bin"), gzipSync(await readFile(database)));

  await mkdir("dist/cli");
  const program = await readFile(join(WASM_BUILD, "cairn.cjs"), "utf8");
  await writeFile("dist/cli/cairn.cjs", `#!/usr/bin/env node\n${program}`, { mode: 0o755 });
  await cp(join(WASM_BUILD, "cairn.wasm"), "dist/cli/cairn.wasm");
  await cp(database, "dist/cli/proj.db");

  await writeFile(join(LIB, "THIRD-PARTY-NOTICES.txt"), await thirdPartyNotices());

  await cp("public", SITE, { recursive: true });
  await cp(LIB, join(SITE, "lib"), { recursive: true });
  await bundleServiceWorker();
}
