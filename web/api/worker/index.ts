import { expose } from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import { Service } from "./service.ts";

if ("WorkerGlobalScope" in globalThis) {
  expose(new Service());
} else {
  // Node holds messages until there is a listener.
  import("node:worker_threads").then(({ parentPort }) => parentPort && expose(new Service(), nodeEndpoint(parentPort)));
}
