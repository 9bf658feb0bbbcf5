// Work in IndexedDB. docs/site-file.md describes the records.
import { type IDBPDatabase, type IDBPTransaction, openDB } from "idb";

export const VERSION = 2;
/**
 * Of work that was only opened, counted by source so that links push out nothing of the user's. What was edited or named
 * stays until the user deletes it.
 */
const MOST_UNTOUCHED = 6;
const TABLES = ["entries", "files", "work"];

/** How work came to be opened: as the example of a first visit, by someone's link, or by the user's own choice. */
export type Source = "starter" | "link" | "user";

/** One piece of work. */
export interface Entry<Document> {
  version: number;
  id: string;
  workspace: string;
  document: Document;
  /** Of the files that the document refers to, which are stored apart so that an edit does not write them again. */
  file_ids: string[];
  /** What the document is about, and what the user has called it. */
  title: string;
  name?: string;
  source: Source;
  is_edited: boolean;
  used_ms: number;
  /** Changes with each write of another document. Empty until the first. */
  revision: string;
  /** Who has it open. A writer may replace its own revisions, even one whose write it did not see end. */
  writer: string;
}

/** Turns the records of version 1, which held one mission, into an entry and its files. */
export type Upgrade<Document> = (work: unknown, site?: Blob) => { entry: Entry<Document>; files: Map<string, Blob> };

/** A file is stored as its bytes only where the browser will not store a Blob. */
type StoredFile = Blob | ArrayBuffer;
type Transaction = IDBPTransaction<unknown, string[], "readwrite">;

/** `crypto.randomUUID` needs HTTPS. */
export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(36) as string;

export const isSame = (one: unknown, other: unknown) => one === other || JSON.stringify(one) === JSON.stringify(other);

export function requireReadable({ version }: { version: number }, newest = VERSION): void {
  if (version > newest) throw new Error(`it is version ${version}, from a newer Cairn`);
}

const asBlob = (file: StoredFile) => (file instanceof Blob ? file : new Blob([file]));

const isUntouched = ({ is_edited, name, version }: Entry<unknown>) => !is_edited && !name && version === VERSION;

/** One workspace's entries. Each change is one transaction, so a crash leaves all of it or none. */
export class EntryStore<Document> {
  constructor(
    private readonly database: string,
    private readonly workspace: string,
  ) {}

  /** The one used last comes first. */
  list(): Promise<Entry<Document>[]> {
    return this.#use(async (database) => this.#ours(await database.getAll("entries")));
  }

  /** Those that are there. */
  files(ids: string[]): Promise<Map<string, Blob>> {
    return this.#use(async (database) => {
      const { store } = database.transaction("files");
      const found = await Promise.all(ids.map(async (id) => [id, await store.get(id)] as const));
      return new Map(found.filter(([, file]) => file).map(([id, file]) => [id, asBlob(file)]));
    });
  }

  /**
   * Gives the entry as it was stored, which is under a new id if someone else has changed the old one. If it needs files
   * that are neither stored nor given, nothing is written and their ids are returned.
   */
  async put(entry: Entry<Document>, files = new Map<string, Blob>()): Promise<Entry<Document> | string[]> {
    try {
      return await this.#put(entry, files);
    } catch (error) {
      // This is how WebKit refuses a Blob, as it does in a private window. Bytes come second, since they are a copy.
      if ((error as Error).name !== "UnknownError" || files.size === 0) throw error;
      const copies = Array.from(files, async ([id, blob]) => [id, await blob.arrayBuffer()] as const);
      return this.#put(entry, new Map(await Promise.all(copies)));
    }
  }

  rename(id: string, name?: string): Promise<void> {
    return this.#change(async (transaction) => {
      const entries = transaction.objectStore("entries");
      const entry = await entries.get(id);
      if (entry) await entries.put({ ...entry, name });
    });
  }

  remove(id: string): Promise<void> {
    return this.#change(async (transaction) => {
      await transaction.objectStore("entries").delete(id);
      await this.#tidy(transaction);
    });
  }

  upgrade(convert: Upgrade<Document>): Promise<void> {
    return this.#change(async (transaction) => {
      const old = transaction.objectStore("work");
      const [work, site] = await Promise.all([old.get("work"), old.get("site")]);
      if (!work) return;
      requireReadable(work, 1);
      const { entry, files } = convert(work, site);
      await old.clear();
      await this.#write({ ...entry, revision: newId() }, files, transaction);
    });
  }

  #put(entry: Entry<Document>, files: Map<string, StoredFile>): Promise<Entry<Document> | string[]> {
    return this.#change(async (transaction) => {
      const stored = new Set(await transaction.objectStore("files").getAllKeys());
      const missing = entry.file_ids.filter((id) => !stored.has(id) && !files.has(id));
      if (missing.length > 0) return missing;
      const placed = await this.#place(entry, transaction);
      await this.#write(placed, files, transaction);
      if (entry.revision === "" || files.size > 0) await this.#tidy(transaction);
      return placed;
    });
  }

  #ours(entries: Entry<Document>[]): Entry<Document>[] {
    return entries.filter(({ workspace }) => workspace === this.workspace).sort((a, b) => b.used_ms - a.used_ms);
  }

  async #place(entry: Entry<Document>, transaction: Transaction): Promise<Entry<Document>> {
    const entries = transaction.objectStore("entries");
    const isTwin = (other: Entry<Document>) => isUntouched(other) && isSame(other.document, entry.document);
    const old: Entry<Document> | undefined =
      (await entries.get(entry.id)) ??
      (isUntouched(entry) ? this.#ours(await entries.getAll()).find(isTwin) : undefined);
    const revision = newId();
    if (!old) return { ...entry, revision };
    if (isSame(old.document, entry.document)) return { ...old, source: entry.source, used_ms: entry.used_ms };
    if (old.revision === entry.revision || old.writer === entry.writer) return { ...entry, name: old.name, revision };
    return { ...entry, id: newId(), name: old.name && `${old.name} (copy)`, revision };
  }

  async #write(entry: Entry<Document>, files: Map<string, StoredFile>, transaction: Transaction): Promise<void> {
    await Promise.all([
      transaction.objectStore("entries").put(entry),
      ...Array.from(files, ([id, file]) => transaction.objectStore("files").put(file, id)),
    ]);
  }

  async #tidy(transaction: Transaction): Promise<void> {
    const [entries, files] = [transaction.objectStore("entries"), transaction.objectStore("files")];
    const all: Entry<Document>[] = await entries.getAll();
    const untouched = this.#ours(all).filter(isUntouched);
    const surplus = untouched.filter(
      (entry) => untouched.filter(({ source }) => source === entry.source).indexOf(entry) >= MOST_UNTOUCHED,
    );
    const needed = new Set(all.flatMap((entry) => (surplus.includes(entry) ? [] : entry.file_ids)));
    const unneeded = (await files.getAllKeys()).filter((id) => !needed.has(id as string));
    await Promise.all([...surplus.map(({ id }) => entries.delete(id)), ...unneeded.map((id) => files.delete(id))]);
  }

  #change<T>(change: (transaction: Transaction) => Promise<T>): Promise<T> {
    return this.#use(async (database) => {
      const transaction = database.transaction(TABLES, "readwrite", { durability: "strict" });
      const changing = change(transaction);
      // Half a change must not be committed.
      changing.catch(() => transaction.error ?? transaction.abort()).catch(() => {});
      const [result] = await Promise.all([changing, transaction.done]).catch((error) => {
        throw transaction.error ?? error;
      });
      return result;
    });
  }

  /** No connection stays open, so none holds up another release's upgrade. */
  async #use<T>(use: (database: IDBPDatabase) => Promise<T>): Promise<T> {
    const database = await openDB(this.database, VERSION, {
      upgrade(database, oldVersion) {
        if (oldVersion < 1) database.createObjectStore("work");
        database.createObjectStore("entries", { keyPath: "id" });
        database.createObjectStore("files");
      },
    });
    return use(database).finally(() => database.close());
  }
}
