import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { cp, mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join, relative, resolve } from "node:path";
import { build, type InlineConfig, type Plugin } from "vite";
import { MODULES, WASM_BUILD } from "./build.ts";
import { thirdPartyNotices } from "./notices.ts";
import { runPackage, stage } from "./shell.ts";
import { sha256 } from "./toolchain/cache.ts";
import { packedProjDatabase, projDatabase } from "./toolchain/database.ts";

const LIB = "dist/lib";
export const SITE = "dist/site";
const ENTRIES = {
  // The query makes it a copy. The index that the elements import must not be an entry, or its classes stay in one chunk.
  cairn: "web/api/index.ts?package",
  site: "web/site/index.ts",
  "cairn-elements": "web/elements.ts",
  "cairn-route": "web/route/index.ts",
  "cairn-obstacles": "web/obstacles/index.ts",
  "cairn-scenarios": "web/scenarios/index.ts",
  "cairn-maze": "web/maze/index.ts",
};

/** Lets the workers import Emscripten's glue from `folder`. */
export function withGlue(folder: string): Pick<InlineConfig, "resolve" | "plugins"> {
  // Vite names a module by its real path, and the build's folder may be a link.
  const real = realpathSync(folder);
  return {
    resolve: { alias: [{ find: /^#module\/(\w+)$/, replacement: resolve(real, "$1.mjs") }] },
    plugins: [
      {
        // The glue is handed its compiled module. Seeing this address, Vite would inline a second copy.
        name: "leave-wasm-out",
        enforce: "pre",
        transform: (code, id) =>
          id.startsWith(real) ? code.replace(/new URL\(.\w+\.wasm., ?import\.meta\.url\)\.href/, '""') : null,
      },
    ],
  };
}

/** Otherwise an element that takes one class from the package's index would download all four. */
const SEPARABLE_CLASSES: Plugin = {
  name: "separable-classes",
  transform: (_, id) => (/\/web\/api\/(?!worker\/)/.test(id) ? { moduleSideEffects: false } : null),
};

/** The chunks stay side by side, since web/api finds the worker and the WebAssembly beside itself. */
async function bundleScripts(entry: Record<string, string>): Promise<void> {
  const glue = withGlue(WASM_BUILD);
  await build({
    configFile: false,
    publicDir: false,
    logLevel: "warn",
    ...glue,
    plugins: [glue.plugins, SEPARABLE_CLASSES],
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

/** The package's WebSocket in Node. It is a file apart, since a browser's bundle gets only a stub of `ws`. */
async function bundleNodeSocket(): Promise<void> {
  await build({
    configFile: false,
    publicDir: false,
    logLevel: "warn",
    ssr: { noExternal: true },
    build: {
      outDir: LIB,
      emptyOutDir: false,
      target: "es2023",
      ssr: createRequire(import.meta.url).resolve("ws"),
      rolldownOptions: {
        // It does without these add-ons.
        external: ["bufferutil", "utf-8-validate"],
        output: { format: "cjs", minify: true, comments: false, entryFileNames: "node-socket.cjs" },
      },
    },
  });
}

/** For subresource integrity, by path. */
async function hashesOf(folder: string): Promise<Record<string, string>> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  const hashes: Record<string, string> = {};
  for (const path of paths.sort()) {
    const hash = createHash("sha256").update(await readFile(path));
    hashes[relative(folder, path)] = `sha256-${hash.digest("base64")}`;
  }
  return hashes;
}

const idOf = (hashes: Record<string, string>) => sha256(JSON.stringify(hashes)).slice(0, 12);

/**
 * A release lies in a folder named after its contents, so no cache can put another's file in its place. The page and
 * the scripts that others link to only point into it.
 */
async function assembleSite(): Promise<void> {
  const unnamed = join(SITE, "lib/RELEASE");
  await cp("public", SITE, { recursive: true });
  await cp(LIB, unnamed, { recursive: true });
  await cp("web/site/site.css", join(unnamed, "site.css"));
  const release = idOf(await hashesOf(SITE));
  await rename(unnamed, join(SITE, "lib", release));
  const page = await readFile("public/index.html", "utf8");
  await writeFile(join(SITE, "index.html"), page.replaceAll("RELEASE", release));
  for (const name of Object.keys(ENTRIES))
    await writeFile(join(SITE, `lib/${name}.js`), `export * from "./${release}/${name}.js";\n`);
}

/** The service worker lists every other file of the site, so it changes whenever one of them does. */
async function bundleServiceWorker(): Promise<void> {
  const files = await hashesOf(SITE);
  // Some servers redirect index.html to its folder, and a redirect cannot be served from a cache.
  const { "index.html": page, ...rest } = files;
  await build({
    configFile: false,
    publicDir: false,
    logLevel: "warn",
    define: {
      RELEASE: JSON.stringify({ id: idOf(files), files: { "": page, ...rest } }),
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

/** Starts `dist` afresh, with the scripts and the site. */
export async function bundleSite(): Promise<void> {
  const [database, notices] = [await packedProjDatabase(), await thirdPartyNotices()];
  await stage("Bundle the site", async () => {
    await rm("dist", { recursive: true, force: true });
    await bundleScripts(ENTRIES);
    await bundleNodeSocket();
    for (const name of MODULES) {
      await bundleScripts({ [`${name}-worker`]: `web/api/worker/${name}.ts` });
      await cp(join(WASM_BUILD, `${name}.wasm`), join(LIB, `${name}.wasm`));
    }
    await writeFile(join(LIB, "proj-db.bin"), database);
    await writeFile(join(LIB, "THIRD-PARTY-NOTICES.txt"), notices);
    await assembleSite();
    await bundleServiceWorker();
  });
}

/** Adds what only the package needs: its types and its command line. */
export async function bundlePackage(): Promise<void> {
  await stage("Bundle the package", async () => {
    await runPackage("tsc", ["--project", "web/tsconfig.json"]);
    await mkdir("dist/cli");
    await writeFile("dist/cli/cairn.cjs", await readFile("cpp/cli/launcher.cjs"), { mode: 0o755 });
    await cp(join(WASM_BUILD, "cairn.cjs"), "dist/cli/program.cjs");
    await cp(join(WASM_BUILD, "cairn.wasm"), "dist/cli/cairn.wasm");
    await cp(await projDatabase(), "dist/cli/proj.db");
  });
}
