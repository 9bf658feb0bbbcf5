import type { CallOptions, ExportedFile } from "../../api/index.ts";
import { saveFile } from "../files.ts";
import { describeError, type Labels, withLabels } from "../labels.ts";
import { Task } from "../task.ts";
import { storageFailure } from "./autosave.ts";
import type { Entry, Source } from "./entry-store.ts";
import { type Faults, Fields } from "./fields.ts";
import type { Direction } from "./history.ts";
import type { Result } from "./result.ts";
import { type Kind, Work } from "./work.ts";

type Download = Omit<ExportedFile, "warnings"> & Partial<ExportedFile>;

/** What every workspace does with its document: open, undo, bring back and export. It knows nothing of how it is shown. */
export abstract class BaseWorkspace<Document> {
  readonly work: Work<Document>;
  readonly fields: Fields;
  /** Reading anything that will replace or change the document. It changes nothing unless all of it succeeds. */
  readonly opening: Task;
  readonly saving: Task;
  /** A notice about the last action, shown until the next change. */
  note?: string;
  /** False until the element starts, and while it is off the page. Nothing may start a worker then. */
  isAwake = false;
  #opened?: Promise<void>;

  constructor(
    kind: Kind<Document>,
    readonly onChange: () => void,
  ) {
    this.work = new Work(kind, { onDocument: (before) => this.#onDocument(before), onChange });
    this.fields = new Fields(() => this.faults, onChange);
    this.opening = new Task(onChange);
    this.saving = new Task(onChange);
  }

  /** Why the document has no result. */
  abstract get failure(): Error | undefined;

  /** Opens what a first visit shows. */
  abstract openExample(source: Source): unknown;

  /** The result that fails when the document's values are not valid. */
  protected abstract get judge(): Result<unknown>;

  /** Starts on the results of a new document. */
  abstract follow(before?: Document): void;

  /** The message of `failure`, by the name of the field at fault, if there is one. */
  protected get faults(): Faults {
    return {};
  }

  /** What the page calls the settings that the core's messages name. */
  protected get labels(): Labels {
    return {};
  }

  describe(error: Error): string {
    return describeError(error, this.labels);
  }

  /** Waits until what was typed is in the document, and has been judged. */
  async settled(): Promise<void> {
    await this.fields.commit();
    await this.judge.settled();
  }

  /** Whether to offer an export of `result`. It is offered while the result is pending too, since the export waits. */
  canExport(result?: Result<unknown>): boolean {
    if (!this.work.document) return false;
    if (this.fields.isTyping) return true;
    return !this.fields.firstFault && (!result || result.isPending || result.current !== undefined);
  }

  canTravel(direction: Direction): boolean {
    return Boolean(this.work.history.peek(direction)) || (direction === "undo" && this.fields.hasRefusal);
  }

  async travel(direction: Direction): Promise<void> {
    // Undo first clears a refused value, which is the latest edit even though the document never took it.
    const step = direction === "undo" && this.fields.hasRefusal ? undefined : this.work.history.peek(direction);
    this.fields.reset();
    if (step) await this.enter(step.document, () => this.work.goTo(step, direction));
  }

  async reopen(entry: Entry<Document>): Promise<void> {
    await this.#reopen(entry, "user");
  }

  /** Opens what was open before. False if there is nothing, or it fails, and the workspace still needs a document. */
  async restore(): Promise<boolean> {
    const { autosave } = this.work;
    await autosave?.ready;
    const isOvertaken = () => Boolean(this.work.document) || this.opening.isRunning || !this.isAwake;
    const entry = autosave?.lastOpen;
    if (autosave && entry && !isOvertaken()) {
      await this.#reopen(entry, entry.source);
      const { error } = this.opening;
      if (error)
        autosave.readError = storageFailure(error, "Your saved work could not be opened, and has been left as it is");
      this.opening.dismiss();
    }
    return isOvertaken();
  }

  /** Makes sure that a document is open, even after an opening has failed. The failure stays on show. */
  async restoreOr(openStarter = () => this.openExample("starter")): Promise<void> {
    await this.opened();
    const { error } = this.opening;
    if (this.work.document) return;
    if (!(await this.restore())) await openStarter();
    this.opening.error ??= error;
    this.onChange();
  }

  /** Waits until nothing is being opened. */
  async opened(): Promise<void> {
    while (this.opening.isRunning) await this.#opened;
  }

  cancelOpening(): void {
    this.opening.cancel();
    this.note = "Opening was cancelled. Nothing has changed.";
  }

  /** Readies whatever `document` needs, and then calls `commit`. */
  protected enter(_document: Document, commit: () => void): Promise<void> | void {
    this.opening.cancel();
    commit();
  }

  /** Runs `work` as the one thing that is being opened. What was typed goes first. */
  protected open(work: (call: Required<CallOptions>) => Promise<void>): Promise<void> {
    void this.fields.commit();
    this.note = undefined;
    this.opening.cancel();
    this.#opened = this.opening.run(work);
    return this.#opened;
  }

  /** The same, after whatever is being opened now, which it adds to. */
  protected async openNext(work: (call: Required<CallOptions>) => Promise<void>): Promise<void> {
    // Not `opened`, after which another that was waiting could get in first.
    while (this.opening.isRunning) await this.#opened;
    if (this.isAwake) await this.open(work);
  }

  /** Downloads what `write` makes of a result, once that is the result of all that is on the screen. */
  export<Value>(
    result: () => Result<Value>,
    write: (value: Value, call: Required<CallOptions>) => Promise<Download[]>,
  ): Promise<void> {
    return this.download(async (call) => {
      for (;;) {
        await this.settled();
        const value = await result().settled();
        const { document } = this.work;
        call.signal.throwIfAborted();
        if (value === undefined || this.fields.firstFault) {
          this.note = "Nothing was downloaded.";
          return [];
        }
        const [outcome] = await Promise.allSettled([write(value, call)]);
        // An edit meanwhile has made it stale.
        if (document !== this.work.document) continue;
        if (outcome.status === "rejected") throw outcome.reason;
        return outcome.value;
      }
    });
  }

  download(write: (call: Required<CallOptions>) => Promise<Download[]>): Promise<void> {
    return this.saving.run(write, (files) => {
      for (const { name, data } of files) saveFile(name, data);
      const warnings = files.flatMap((file) => file.warnings ?? []);
      if (warnings.length > 0) this.note = warnings.map((warning) => withLabels(warning, this.labels)).join("\n");
    });
  }

  async #reopen(listed: Entry<Document>, source: Source): Promise<void> {
    await this.open(async ({ signal }) => {
      const step = await this.work.fetch(listed);
      signal.throwIfAborted();
      step.entry.source = source;
      await this.enter(step.document, () => this.work.goTo(step));
    });
  }

  #onDocument(before?: Document): void {
    this.note = undefined;
    this.saving.dismiss();
    this.opening.dismiss();
    if (this.isAwake) this.follow(before);
  }
}
