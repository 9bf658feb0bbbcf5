import type { Mission, TileSource } from "../../api/index.ts";
import type { Imagery } from "../map/imagery.ts";

const VERSION = 1;
const TABLE = "work";

/** What is autosaved, besides the site. docs/site-file.md describes it. */
export interface Work {
  mission: Mission;
  /** The built-in site is made again, not stored. */
  is_synthetic: boolean;
  terrain_credit?: TileSource["credit"];
  /** A key of the imagery on offer, and the user's own source. */
  imagery: string;
  own_imagery?: Imagery;
}

/** Which site a record belongs to, since another tab may have stored its own in between. */
type StoredWork = Work & { version: number; site_id: string };

function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** The work and its site, in IndexedDB. Each write is one transaction, so a crash leaves the old pair or the new. */
export class Store {
  constructor(private readonly name: string) {}

  read(): Promise<{ work: Work; siteId: string; site?: Blob } | undefined> {
    return this.#inTransaction("readonly", async (table) => {
      const [work, site] = await Promise.all([
        resultOf<StoredWork | undefined>(table.get("work")),
        resultOf<Blob | undefined>(table.get("site")),
      ]);
      if (work && work.version > VERSION) {
        throw new Error(`It is version ${work.version}, from a newer Cairn; this one reads up to version ${VERSION}.`);
      }
      return work && { work, siteId: work.site_id, site };
    });
  }

  /** Returns false, and writes nothing, if the stored site is another one. */
  writeWork(work: Work, siteId: string): Promise<boolean> {
    return this.#inTransaction("readwrite", async (table) => {
      if ((await resultOf<StoredWork | undefined>(table.get("work")))?.site_id !== siteId) return false;
      table.put({ ...work, version: VERSION, site_id: siteId } satisfies StoredWork, "work");
      return true;
    });
  }

  writeAll(work: Work, siteId: string, site?: Blob): Promise<void> {
    return this.#inTransaction("readwrite", async (table) => {
      table.put({ ...work, version: VERSION, site_id: siteId } satisfies StoredWork, "work");
      table.put(site, "site");
    });
  }

  async #inTransaction<T>(mode: IDBTransactionMode, use: (table: IDBObjectStore) => Promise<T>): Promise<T> {
    const opening = indexedDB.open(this.name);
    opening.onupgradeneeded = () => opening.result.createObjectStore(TABLE);
    const database = await resultOf(opening);
    const transaction = database.transaction(TABLE, mode, { durability: "strict" });
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const using = use(transaction.objectStore(TABLE));
    // Half a write must not be committed.
    using.catch(() => transaction.error ?? transaction.abort()).catch(() => {});
    try {
      return (await Promise.all([using, committed]))[0];
    } finally {
      database.close();
    }
  }
}
