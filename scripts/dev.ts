// Serves the page straight from its sources, and reloads it after each edit.
import { watch } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { createServer, mergeConfig, type Plugin, type ViteDevServer } from "vite";
import { buildWasm, MODULES, WASM_BUILD } from "./build.ts";
import { withGlue } from "./bundle.ts";
import { packedProjDatabase } from "./toolchain/database.ts";

/** Not the port of `npm start`, whose service worker would answer with the site that it stored. */
const DEFAULT_PORT = 8381;

/** The modules as they are before the optimiser, which takes longer than an edit does to compile. */
const DRAFTS = join(WASM_BUILD, "draft");
const TARGETS = MODULES.map((name) => `${name}-draft`);

/** An editor saves a file in several steps. */
const SETTLING_MS = 100;

/** Answers for the files that the bundle would put beside the scripts. */
function builtFiles(database: Uint8Array): Plugin {
  const page = async (server: ViteDevServer) => {
    const text = await readFile("public/index.html", "utf8");
    const fromSources = text.replace("lib/RELEASE/site.js", "/web/site/index.ts").replace("lib/RELEASE", "/web/site");
    return server.transformIndexHtml("/index.html", fromSources);
  };
  return {
    name: "built-files",
    resolveId(id) {
      const [, module] = /^\/web\/api\/(\w+)-worker\.js/.exec(id) ?? [];
      return module ? resolve(`web/api/worker/${module}.ts`) : null;
    },
    configureServer(server) {
      const serve = (path: string, type: string, content: () => Promise<string | Uint8Array>) =>
        server.middlewares.use((request, response, next) => {
          if (request.url?.split("?")[0] !== path) return next();
          content().then((body) => response.writeHead(200, { "content-type": type }).end(body), next);
        });
      serve("/", "text/html", () => page(server));
      serve("/web/api/proj-db.bin", "application/octet-stream", async () => database);
      for (const name of MODULES)
        serve(`/web/api/${name}.wasm`, "application/wasm", () => readFile(join(DRAFTS, `${name}.wasm`)));
    },
  };
}

function rebuildOnEdit(server: ViteDevServer): void {
  const rebuild = async () => {
    try {
      await buildWasm(TARGETS);
      server.moduleGraph.invalidateAll();
      server.ws.send({ type: "full-reload" });
    } catch (error) {
      const { message } = error as Error;
      console.error(`\n${message}`);
      server.ws.send({ type: "error", err: { message, stack: "" } });
    }
  };
  let queue = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;
  watch("cpp", { recursive: true }, () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      queue = queue.then(rebuild);
    }, SETTLING_MS);
  });
}

export async function dev(): Promise<void> {
  await buildWasm(TARGETS);
  const server = await createServer(
    mergeConfig(withGlue(DRAFTS), {
      configFile: false,
      appType: "custom",
      clearScreen: false,
      cacheDir: "build/vite",
      plugins: [builtFiles(await packedProjDatabase())],
      optimizeDeps: { entries: ["web/site/index.ts", "web/api/worker/*.ts"] },
      server: {
        host: "127.0.0.1",
        port: Number(process.env.PORT ?? DEFAULT_PORT),
        watch: { ignored: ["**/build/**", "**/dist/**"] },
      },
    }),
  );
  await server.listen();
  rebuildOnEdit(server);
  console.log(`\nCairn is at ${server.resolvedUrls?.local[0]} and follows your edits (Ctrl+C stops it)`);
}
