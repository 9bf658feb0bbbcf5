import type { DriveLog } from "../../api/index.ts";
import { Automatic } from "../../ui/documents/automatic.ts";
import { newId } from "../../ui/documents/entry-store.ts";
import type { Work } from "../../ui/documents/work.ts";
import type { RouteDocument, TrackFile } from "./document.ts";

/** The document's driven track. It is one of its files, so that it can grow without an edit. */
export class Track {
  readonly reading: Automatic<void>;
  /** The last that the user has opened from a file. */
  opened?: DriveLog;
  readonly #logs = new Map<string, DriveLog>();
  readonly #unstored = new Set<string>();

  constructor(
    private readonly work: Work<RouteDocument>,
    onChange: () => void,
  ) {
    const job = () => (this.file && !this.log ? async () => void (await this.read()) : undefined);
    this.reading = new Automatic(() => [this.file?.id], job, onChange);
  }

  get file(): TrackFile | undefined {
    return this.work.document?.track;
  }

  /** Nothing until its file has been read. */
  get log(): DriveLog | undefined {
    return this.file && this.#logs.get(this.file.id);
  }

  async read(): Promise<DriveLog | undefined> {
    const { file } = this;
    if (!file) return undefined;
    const log: DriveLog = this.log ?? JSON.parse(await (await this.work.file(file.id)).text());
    if (!this.#logs.has(file.id)) this.#logs.set(file.id, log);
    return this.#logs.get(file.id);
  }

  /** Makes a file of it, for a document to name. */
  keep(log: DriveLog, is_recorded = false): TrackFile {
    const id = newId();
    if (!is_recorded) this.opened = log;
    this.grow(id, log);
    this.store();
    return { id, name: log.name, is_recorded };
  }

  /** Shows `document`, which has another track. A recording has no other copy, so it stays behind in the recent work. */
  replaceIn(document: RouteDocument): void {
    if (this.file?.is_recorded) this.work.open(document);
    else this.work.edit(document);
  }

  remove(): void {
    const { document } = this.work;
    if (document) this.work.edit({ ...document, track: undefined });
  }

  /** It is in memory only, until `store`. */
  grow(id: string, log: DriveLog): void {
    this.#logs.set(id, log);
    this.#unstored.add(id);
  }

  store(): void {
    for (const id of this.#unstored) this.work.attach(id, async () => new Blob([JSON.stringify(this.#logs.get(id))]));
    this.#unstored.clear();
  }
}
