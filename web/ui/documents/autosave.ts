import { type Entry, EntryStore, type Upgrade } from "./entry-store.ts";

const CAUSES: Record<string, string> = {
  QuotaExceededError: "this browser's storage is full",
  VersionError: "this browser's storage was written by a newer Cairn",
  SecurityError: "this browser lets the page store nothing",
};

export function storageFailure(error: unknown, what: string, remedy = ""): Error {
  const { name, message } = error as Error;
  return new Error(`${what}: ${CAUSES[name] ?? message.replace(/\.$/, "")}. ${remedy}`.trim());
}

/** Web Storage throws where it is forbidden or full. Nothing here depends on it alone. */
function ifAllowed<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export interface Owner<Document> {
  /** The entry on the screen. */
  open(): Entry<Document> | undefined;
  file(id: string): Promise<Blob>;
  onChange(): void;
}

/** Keeps entries in the browser's storage as they change, and knows truly whether they are there. */
export class Autosave<Document> {
  readonly entryStore: EntryStore<Document>;
  /** As last read or written. */
  stored: Entry<Document>[] = [];
  /** Why the last write failed, and why something that was stored cannot be read. */
  writeError?: Error;
  readError?: Error;
  /** Resolves once `stored` has been read. */
  readonly ready: Promise<void>;
  readonly #key: string;
  readonly #unsaved = new Set<Entry<Document>>();
  readonly #changedFiles = new Set<string>();
  #channel?: BroadcastChannel;
  #turn: Promise<unknown>;
  #isWriteDue = false;

  constructor(
    database: string,
    workspace: string,
    private readonly owner: Owner<Document>,
    upgrade?: Upgrade<Document>,
  ) {
    this.entryStore = new EntryStore(database, workspace);
    this.#key = `${database} ${workspace}`;
    this.#turn = this.ready = this.#start(upgrade);
  }

  get unsaved(): Entry<Document>[] {
    return [...this.#unsaved];
  }

  /** Whether closing the page now would lose something, in spite of `writeJournal`. */
  get isAtRisk(): boolean {
    const files = new Set(this.stored.flatMap(({ file_ids }) => file_ids));
    return this.unsaved.some(
      ({ file_ids, is_edited }) => (this.writeError && is_edited) || file_ids.some((id) => !files.has(id)),
    );
  }

  /** What this tab had open before a reload. On a new visit, the user's own latest work comes before any link. */
  get lastOpen(): Entry<Document> | undefined {
    const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    const id = ifAllowed(() => sessionStorage.getItem(this.#key));
    const isReturn = navigation?.type !== "navigate";
    return (
      this.stored.find((entry) => entry.id === id && (isReturn || entry.source === "user")) ??
      this.stored.find(({ source }) => source === "user") ??
      this.stored.find(({ is_edited }) => is_edited)
    );
  }

  has(entry: Entry<Document>): boolean {
    const isIt = ({ id, revision }: Entry<Document>) => id === entry.id && revision === entry.revision;
    return !this.#unsaved.has(entry) && this.stored.some(isIt);
  }

  /** One write runs at a time, and the next takes whatever is newest. */
  save(entry: Entry<Document>, changedFileId?: string): void {
    this.#unsaved.add(entry);
    if (changedFileId) this.#changedFiles.add(changedFileId);
    if (this.#isWriteDue) return;
    this.#isWriteDue = true;
    void this.#inTurn(async () => {
      this.#isWriteDue = false;
      let failure: unknown;
      for (const each of this.unsaved) await this.#write(each).catch((error) => (failure = error));
      if (failure) throw failure;
    });
  }

  /** Resolves when the writes asked for so far have ended, well or not. */
  async flush(): Promise<void> {
    await this.#turn;
  }

  rename(entry: Entry<Document>): Promise<void> {
    const { name } = entry;
    return this.#inTurn(() => this.entryStore.rename(entry.id, name));
  }

  remove(entry: Entry<Document>): Promise<void> {
    for (const each of this.#unsaved) if (each.id === entry.id) this.#unsaved.delete(each);
    return this.#inTurn(() => this.entryStore.remove(entry.id));
  }

  /** Tries again the writes that failed. */
  retry(): void {
    for (const entry of this.#unsaved) this.save(entry);
  }

  /** Hears what other tabs store, until `disconnect`. */
  connect(): void {
    this.#channel ??= new BroadcastChannel(this.#key);
    this.#channel.onmessage = () => this.#catchUp();
    this.#catchUp();
  }

  disconnect(): void {
    this.#channel?.close();
    this.#channel = undefined;
  }

  /** For a page that is going away. IndexedDB would not finish in time, so the next visit makes these writes. */
  writeJournal(): void {
    this.#rememberOpen();
    for (const entry of this.#unsaved)
      ifAllowed(() => localStorage.setItem(this.#journalKey(entry), JSON.stringify(entry)));
  }

  #journalKey({ writer }: Entry<Document>): string {
    return `${this.#key} journal ${writer}`;
  }

  #rememberOpen(): void {
    const open = this.owner.open();
    if (open) ifAllowed(() => sessionStorage.setItem(this.#key, open.id));
  }

  async #start(upgrade?: Upgrade<Document>): Promise<void> {
    const report = (error: unknown) => {
      this.readError = storageFailure(error, "Your saved work could not be opened, and has been left as it is");
    };
    if (upgrade) await this.entryStore.upgrade(upgrade).catch(report);
    const keys = ifAllowed(() => Object.keys(localStorage)) ?? [];
    for (const key of keys.filter((key) => key.startsWith(`${this.#key} journal `)))
      await this.#replay(key).catch(report);
    try {
      this.stored = await this.entryStore.list();
    } catch (error) {
      report(error);
    }
    this.owner.onChange();
  }

  async #replay(key: string): Promise<void> {
    const entry: Entry<Document> | null = JSON.parse(localStorage.getItem(key) ?? "null");
    const placed = entry && (await this.entryStore.put(entry));
    if (placed && "id" in placed && sessionStorage.getItem(this.#key) === entry.id)
      sessionStorage.setItem(this.#key, placed.id);
    localStorage.removeItem(key);
    this.#channel?.postMessage("changed");
  }

  async #write(entry: Entry<Document>): Promise<void> {
    const snapshot = { ...entry };
    const files = new Map<string, Blob>();
    let placed: Entry<Document> | string[] = snapshot.file_ids.filter((id) => this.#changedFiles.delete(id));
    while (Array.isArray(placed)) {
      for (const id of placed) files.set(id, await this.owner.file(id));
      placed = await this.entryStore.put(snapshot, files);
    }
    Object.assign(entry, { id: placed.id, revision: placed.revision });
    this.stored = [placed, ...this.stored.filter(({ id }) => id !== entry.id)];
    if (entry.document !== snapshot.document || entry.file_ids.some((id) => this.#changedFiles.has(id))) return;
    this.#unsaved.delete(entry);
    ifAllowed(() => localStorage.removeItem(this.#journalKey(entry)));
  }

  #inTurn(change: () => Promise<void>): Promise<void> {
    const turn = this.#turn.then(async () => {
      try {
        await change();
        this.writeError = undefined;
        this.stored = await this.entryStore.list();
      } catch (error) {
        const remedy = "Delete some recent work, or download this.";
        const failure = storageFailure(error, "Your work is not being autosaved", remedy);
        if (failure.message !== this.writeError?.message) this.writeError = failure;
      }
      this.#rememberOpen();
      this.#channel?.postMessage("changed");
      this.owner.onChange();
    });
    this.#turn = turn;
    return turn;
  }

  /** If another tab has changed the entry that is open here, this tab's version is stored beside it. */
  #catchUp(): void {
    this.#turn = this.#turn.then(async () => {
      this.stored = await this.entryStore.list().catch(() => this.stored);
      const open = this.owner.open();
      if (open && !this.has(open) && this.stored.some(({ id }) => id === open.id)) this.save(open);
      this.owner.onChange();
    });
  }
}
