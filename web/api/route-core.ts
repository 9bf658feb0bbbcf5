import { transfer } from "comlink";
import { Core, sharedAsset } from "./core.ts";
import { unwrap } from "./errors.ts";
import type { WorkerHooks } from "./types.ts";
import type { RouteModule } from "./worker/route-module.ts";
import type { RouteService } from "./worker/route-service.ts";

export type RouteCore = Core<RouteModule, RouteService>;

/** Only the worker that georeferences needs PROJ's database. */
export function startRouteCore(role: "site" | "decoder", hooks: WorkerHooks = {}): RouteCore {
  if (role === "decoder") return new Core("route", hooks);
  // It comes while the module is compiled and the worker starts.
  const database = sharedAsset("proj-db.bin", (blob) => blob).then((packed) => packed.arrayBuffer());
  // Its failure is met below, unless the module's own comes first.
  database.catch(() => {});
  return new Core("route", hooks, async (service) => {
    const bytes = await database;
    unwrap(await service.installDatabase(transfer(bytes, [bytes])));
  });
}
