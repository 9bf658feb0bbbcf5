import { Autosave } from "./autosave.ts";
import { type Entry, isSame, newId, requireReadable, type Source, type Upgrade, VERSION } from "./entry-store.ts";
import { type Direction, History } from "./history.ts";

/** What the shared code has to know of a workspace's documents, which are plain data and never changed in place. */
export interface Kind<Document> {
  workspace: string;
  title(document: Document): string;
  fileIds?(document: Document): string[];
  upgrade?: Upgrade<Document>;
}

/** A document, and the entry that it is a state of. */
export interface Step<Document> {
  entry: Entry<Document>;
  document: Document;
}

interface Listener<Document> {
  onDocument(before?: Document): void;
  /** Anything else that shows has changed. */
  onChange(): void;
}

export function newEntry<Document>(kind: Kind<Document>, document: Document, source: Source): Entry<Document> {
  const stamp = { version: VERSION, id: newId(), workspace: kind.workspace, revision: "", writer: newId() };
  return { ...stamp, ...contentOf(kind, document), source, is_edited: false };
}

function contentOf<Document>(kind: Kind<Document>, document: Document) {
  return { document, title: kind.title(document), file_ids: kind.fileIds?.(document) ?? [], used_ms: Date.now() };
}

/** The open document, which is all that is ever edited, with its history and the work that came before it. */
export class Work<Document> {
  readonly history = new History<Step<Document>>();
  autosave?: Autosave<Document>;
  /** Those that have been open here. */
  #opened: Entry<Document>[] = [];
  readonly #files = new Map<string, Blob | (() => Promise<Blob>)>();

  constructor(
    private readonly kind: Kind<Document>,
    private readonly listener: Listener<Document>,
  ) {}

  get document(): Document | undefined {
    return this.history.present?.document;
  }

  get entry(): Entry<Document> | undefined {
    return this.history.present?.entry;
  }

  get isSaved(): boolean {
    return Boolean(this.entry && this.autosave?.has(this.entry));
  }

  /** The one used last comes first. */
  get recent(): Entry<Document>[] {
    const { unsaved = this.#opened, stored = [] } = this.autosave ?? {};
    const others = stored.filter(({ id }) => !unsaved.some((entry) => entry.id === id));
    return [...unsaved, ...others].sort((a, b) => b.used_ms - a.used_ms);
  }

  /** Without those of a newer release, whose documents may have any shape. */
  get readable(): Entry<Document>[] {
    return this.recent.filter(({ version }) => version === VERSION);
  }

  /** Earlier states of this work, then other work. */
  get earlier(): Document[] {
    return [...this.history.past, ...this.readable].map(({ document }) => document);
  }

  keepIn(database: string): void {
    const owner = { open: () => this.entry, file: (id: string) => this.file(id), onChange: this.listener.onChange };
    this.autosave = new Autosave(database, this.kind.workspace, owner, this.kind.upgrade);
    if (this.entry) this.autosave.save(this.entry);
  }

  /** Successive edits of one `gesture` are undone together. */
  edit(document: Document, gesture?: string): void {
    const { entry } = this;
    if (!entry || isSame(document, this.document)) return;
    entry.is_edited = true;
    if (entry.source === "starter") entry.source = "user";
    this.#show(() => this.history.push({ entry, document }, gesture));
  }

  /** Starts another piece of work. The one before it stays in `recent`, and Undo returns to it. */
  open(document: Document, source: Source = "user"): void {
    if (!isSame(document, this.document)) this.goTo({ entry: newEntry(this.kind, document, source), document });
  }

  /** Fetches what it takes to `goTo` one of `recent`. */
  async fetch(listed: Entry<Document>): Promise<Step<Document>> {
    requireReadable(listed);
    const wanted = listed.file_ids.filter((id) => !this.#files.has(id));
    for (const [id, blob] of (await this.autosave?.entryStore.files(wanted)) ?? []) this.#files.set(id, blob);
    const known = this.#opened.find(({ id, revision }) => id === listed.id && revision === listed.revision);
    const entry = known ?? { ...listed, writer: newId() };
    return { entry, document: entry.document };
  }

  /** Undoes or redoes if `step` is the next one in `direction`. Otherwise adds it to the history. */
  goTo(step: Step<Document>, direction?: Direction): void {
    const isNext = direction && this.history.peek(direction) === step;
    if (!this.#opened.includes(step.entry)) this.#opened.push(step.entry);
    this.#show(() => (isNext ? this.history.travel(direction) : this.history.push(step)));
  }

  rename(listed: Entry<Document>, name: string): void {
    for (const entry of [listed, ...this.#opened]) if (entry.id === listed.id) entry.name = name || undefined;
    void this.autosave?.rename(listed);
    this.listener.onChange();
  }

  /** Work that is open stays on the screen, and its next edit stores it again. */
  async remove(listed: Entry<Document>): Promise<void> {
    this.#opened = this.#opened.filter(({ id }) => id !== listed.id);
    await this.autosave?.remove(listed);
    // There may be room for them now.
    this.autosave?.retry();
    this.listener.onChange();
  }

  /** Gives a file's content, or the means to make it if it is ever stored. */
  attach(id: string, content: Blob | (() => Promise<Blob>)): void {
    this.#files.set(id, content);
    if (this.entry?.file_ids.includes(id)) this.autosave?.save(this.entry, id);
  }

  /** A file's content, if it is already in memory. */
  heldFile(id: string): Blob | undefined {
    const content = this.#files.get(id);
    return content instanceof Blob ? content : undefined;
  }

  async file(id: string): Promise<Blob> {
    const content = this.#files.get(id);
    if (!content) throw new Error("one of its files is no longer in this browser");
    const blob = content instanceof Blob ? content : await content();
    if (this.#files.get(id) === content) this.#files.set(id, blob);
    return blob;
  }

  #show(move: () => void): void {
    const before = this.document;
    move();
    const { entry, document } = this.history.present as Step<Document>;
    Object.assign(entry, contentOf(this.kind, document));
    this.listener.onDocument(before);
    this.autosave?.save(entry);
    this.listener.onChange();
  }
}
