/** Emscripten's glue code; scripts/bundle.ts resolves the name. */
declare module "#route-module" {
  const createModule: import("./worker/module.ts").CreateModule;
  export default createModule;
}

declare module "comlink/dist/esm/node-adapter.mjs" {
  export { default } from "comlink/dist/esm/node-adapter.js";
}
