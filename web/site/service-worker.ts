// Keeps the whole page for use with no network. One release is stored whole or not at all, so old and new never mix.

/** The build fills this in: each file of the site, and its hash for subresource integrity. */
declare const RELEASE: { id: string; files: Record<string, string> };

interface LifeEvent {
  waitUntil(work: Promise<unknown>): void;
}

// Declared here because TypeScript cannot load a worker's globals beside those of the page.
const worker = globalThis as unknown as {
  registration: { scope: string };
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: "install" | "activate" | "message", listener: (event: LifeEvent) => void): void;
  addEventListener(
    type: "fetch",
    listener: (event: { request: Request; respondWith(response: Promise<Response>): void }) => void,
  ): void;
};

const { id, files } = RELEASE;
const { scope } = worker.registration;
/** Several copies of Cairn can share an origin. */
const PREFIX = `cairn-page ${scope} `;
const CACHE = PREFIX + id;

async function install(): Promise<void> {
  const requests = Object.entries(files).map(
    ([path, integrity]) => new Request(scope + path, { integrity, cache: "no-cache" }),
  );
  await (await caches.open(CACHE)).addAll(requests);
}

async function activate(): Promise<void> {
  for (const name of await caches.keys()) if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  await worker.clients.claim();
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
// A new release waits until the user asks for it, or closes every tab.
worker.addEventListener("message", (event) => event.waitUntil(worker.skipWaiting()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.startsWith(scope)
    ? request.url
        .slice(scope.length)
        .replace(/[?#].*/, "")
        .replace(/^index\.html$/, "")
    : undefined;
  if (request.method !== "GET" || path === undefined || !Object.hasOwn(files, path)) return;
  event.respondWith(
    caches.match(scope + path, { cacheName: CACHE, ignoreVary: true }).then((kept) => kept ?? fetch(request)),
  );
});
