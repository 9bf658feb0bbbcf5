// One script for all four elements. Each is fetched once the document has one, and starts when it is scrolled to.
import { DEFAULTS } from "./ui/defaults.ts";
import { WORKSPACES } from "./workspaces.ts";

export type { CairnMaze } from "./maze/index.ts";
export type { CairnObstacles } from "./obstacles/index.ts";
export type { CairnRoute } from "./route/index.ts";
export type { CairnScenarios } from "./scenarios/index.ts";

const unused = new Map(Object.entries(WORKSPACES));
const additions = new MutationObserver(defineThoseInUse);

function defineThoseInUse(): void {
  for (const [name, { load }] of unused) {
    if (document.getElementsByTagName(`cairn-${name}`).length === 0) continue;
    unused.delete(name);
    void load();
  }
  if (unused.size === 0) additions.disconnect();
}

DEFAULTS.loading = "lazy";
additions.observe(document, { childList: true, subtree: true });
defineThoseInUse();
