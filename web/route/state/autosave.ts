import type { SiteInfo } from "../../api/index.ts";
import type { Workspace } from "../workspace.ts";
import { exampleOrigin, filesOrigin } from "./origins.ts";
import { Store, type Work } from "./store.ts";

export function describeStorageFailure(error: unknown, what: string): Error {
  const { name, message } = error as Error;
  const cause = name === "QuotaExceededError" ? "this browser's storage is full" : message.replace(/\.$/, "");
  return new Error(`${what}: ${cause}.`);
}

/** Keeps the workspace in the browser's storage, and brings it back. */
export class Autosave {
  error?: Error;
  readonly #store: Store;
  /** The site that the store holds for this page. */
  #stored?: { site: SiteInfo; id: string };
  #savedWork = "";
  #savedSite?: SiteInfo;
  #isWriting = false;
  #isRestoring = false;
  /** Work that could not be read is not written over, until the user opens terrain of their own. */
  #isHeld = false;

  constructor(
    name: string,
    private readonly workspace: Workspace,
  ) {
    this.#store = new Store(name);
  }

  /** Whether all that is shown would survive a reload. */
  get isSaved(): boolean {
    if (this.workspace.origin?.isLinked) return false;
    return !this.#isRestoring && !this.#isWriting && !this.#isHeld && !this.error && Boolean(this.#stored);
  }

  /** Opens what was saved, or else the example; unless the element has left the page by the time that is read. */
  async restore(element: Node): Promise<void> {
    const { workspace } = this;
    this.#isRestoring = true;
    try {
      const saved = await this.#store.read();
      if (workspace.loading.isRunning || !element.isConnected) return;
      if (!saved) return await workspace.openExample();
      const { work, site, siteId } = saved;
      Object.assign(workspace.layers, { imagery: work.imagery, own: work.own_imagery });
      const origin = site
        ? filesOrigin(workspace.planner, [{ name: "autosave.cairn", data: site }])
        : exampleOrigin(workspace.planner);
      Object.assign(origin, { credit: work.terrain_credit, mission: async () => work.mission });
      await workspace.open(origin);
      if (workspace.attempt?.origin === origin && workspace.loading.error) throw workspace.loading.error;
      if (workspace.origin === origin && workspace.site) this.#stored = { site: workspace.site, id: siteId };
    } catch (error) {
      this.error = describeStorageFailure(error, "Your saved work could not be opened, and has been left as it is");
      this.#isHeld = true;
      await workspace.openExample();
    } finally {
      this.#isRestoring = false;
      workspace.onChange();
    }
  }

  /** Call it after any change. One write runs at a time, and the next takes whatever is newest. */
  async save(): Promise<void> {
    const { origin, planner, mission, layers, loading } = this.workspace;
    const { site } = planner;
    if (this.#isRestoring || this.#isWriting || loading.isRunning || !site || !origin) return;
    if (origin.isLinked || (this.#isHeld && origin.isSynthetic)) return;
    const work: Work = {
      mission,
      is_synthetic: Boolean(origin.isSynthetic),
      terrain_credit: origin.credit,
      imagery: layers.imagery,
      own_imagery: layers.own,
    };
    const text = JSON.stringify(work);
    if (text === this.#savedWork && site === this.#savedSite) return;
    [this.#savedWork, this.#savedSite, this.#isWriting, this.#isHeld] = [text, site, true, false];
    try {
      await this.#write(work, site);
      this.error = undefined;
    } catch (error) {
      this.error = describeStorageFailure(error, "Your work is not being autosaved");
      this.error.message += " Save it as a site file.";
    }
    this.#isWriting = false;
    this.workspace.onChange();
  }

  async #write(work: Work, site: SiteInfo): Promise<void> {
    if (this.#stored?.site === site && (await this.#store.writeWork(work, this.#stored.id))) return;
    const { planner } = this.workspace;
    const [file] = work.is_synthetic
      ? []
      : await planner.exportFiles({ name: "site.cairn", mission: { waypoints: [], rover: work.mission.rover } });
    if (planner.site !== site) return;
    const id = `${Date.now()}-${Math.random()}`;
    await this.#store.writeAll(work, id, file && new Blob([file.data]));
    this.#stored = { site, id };
  }
}
