/** Emscripten's glue code; scripts/bundle.ts resolves the name. */
declare module "#module/*" {
  const createModule: import("./worker/engine.ts").CreateModule<unknown>;
  export default createModule;
}

declare module "comlink/dist/esm/node-adapter.mjs" {
  export { default } from "comlink/dist/esm/node-adapter.js";
}
