// Everything in which a browser and Node differ, outside the worker.
import type { Endpoint } from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import { download } from "./download.ts";

export const IS_NODE = typeof process === "object" && Boolean(process.versions?.node);

/** The files that the build puts beside this module. An app's bundler copies them only if each is spelt out like this. */
const ASSETS = {
  "route.wasm": () => new URL(/* @vite-ignore */ "./route.wasm", import.meta.url),
  "grids.wasm": () => new URL(/* @vite-ignore */ "./grids.wasm", import.meta.url),
  "maze.wasm": () => new URL(/* @vite-ignore */ "./maze.wasm", import.meta.url),
  "route-worker.js": () => new URL(/* @vite-ignore */ "./route-worker.js", import.meta.url),
  "grids-worker.js": () => new URL(/* @vite-ignore */ "./grids-worker.js", import.meta.url),
  "maze-worker.js": () => new URL(/* @vite-ignore */ "./maze-worker.js", import.meta.url),
  "proj-db.bin": () => new URL(/* @vite-ignore */ "./proj-db.bin", import.meta.url),
  "node-socket.cjs": () => new URL(/* @vite-ignore */ "./node-socket.cjs", import.meta.url),
};

export type AssetName = keyof typeof ASSETS;

export function assetUrl(name: AssetName): URL {
  return ASSETS[name]();
}

export async function readAsset(name: AssetName): Promise<Blob> {
  if (!IS_NODE) return download(assetUrl(name));
  const { readFile } = await import("node:fs/promises");
  return new Blob([await readFile(assetUrl(name))]);
}

export interface Thread {
  endpoint: Endpoint;
  /** An idle thread must not keep Node from exiting. */
  setBusy(isBusy: boolean): void;
  terminate(): void;
}

export async function startThread(script: URL, onDeath: (reason: string) => void): Promise<Thread> {
  if (IS_NODE) {
    const { Worker } = await import("node:worker_threads");
    // Flags such as --input-type, inherited, would stop the worker from starting.
    const worker = new Worker(script, { execArgv: [] });
    worker.on("error", (error) => onDeath(error.message));
    worker.on("exit", () => onDeath("it exited"));
    return {
      endpoint: nodeEndpoint(worker),
      setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
      terminate: () => void worker.terminate(),
    };
  }
  // A worker's script has to be of the page's origin, but what that imports does not.
  const isForeign = script.origin !== location.origin;
  const loader = isForeign
    ? URL.createObjectURL(new Blob([`import ${JSON.stringify(script.href)};`], { type: "text/javascript" }))
    : undefined;
  const worker = new Worker(loader ?? script, { type: "module" });
  worker.addEventListener("error", (event) => onDeath(event.message ?? `${script} could not be loaded`));
  worker.addEventListener("message", ({ data }) => {
    if (data?.lifeLock) void navigator.locks.request(data.lifeLock, () => onDeath("it was ended"));
  });
  return {
    endpoint: worker,
    setBusy: () => {},
    terminate: () => {
      worker.terminate();
      if (loader) URL.revokeObjectURL(loader);
    },
  };
}

/** Node 20 has no WebSocket, so the build puts a copy of `ws` beside this module. */
export async function socketClass(): Promise<new (url: string) => WebSocket> {
  if (!IS_NODE) return WebSocket;
  const [{ createRequire }, { fileURLToPath }] = await Promise.all([import("node:module"), import("node:url")]);
  const path = fileURLToPath(assetUrl("node-socket.cjs"));
  return createRequire(path)(path);
}

export async function coreCount(): Promise<number> {
  return IS_NODE ? (await import("node:os")).availableParallelism() : navigator.hardwareConcurrency;
}
