import { html, nothing, type TemplateResult } from "lit";
import type { BaseWorkspace } from "./documents/workspace.ts";
import { icon, iconButton } from "./parts.ts";

export interface Message {
  tone: "error" | "passed" | "note";
  text: unknown;
  /** Once it is dismissed, it stays away for as long as it is about the same thing. */
  about?: object;
  onDismiss?(): void;
  action?: { label: string; run(): void };
}

/** Errors and verdicts. They lie over the stage, or on a phone above the download bar, so they are always in sight. */
export class Messages {
  readonly #dismissed = new WeakSet<object>();

  render(workspace: BaseWorkspace<unknown>, more: (Message | Error | undefined)[]): unknown {
    const { work, opening, saving, fields, failure, note, onChange } = workspace;
    const all = [work.autosave?.readError, work.autosave?.writeError, opening.error, saving.error, ...more];
    if (!fields.isFaultInView) all.push(failure);
    const messages = all.flatMap((each): Message[] => {
      if (!(each instanceof Error)) return each ? [each] : [];
      // The element says so once, however many calls it cut short.
      if ("code" in each && each.code === "worker_failed") return [];
      return [{ tone: "error", text: workspace.describe(each), about: each }];
    });
    const dismiss = ({ about, onDismiss }: Message) => {
      if (about) this.#dismissed.add(about);
      onDismiss?.();
      onChange();
    };
    if (note) messages.push({ tone: "note", text: note, onDismiss: () => (workspace.note = undefined) });
    return messages
      .filter(
        ({ about, text }, index) =>
          !(about && this.#dismissed.has(about)) && messages.findIndex((other) => other.text === text) === index,
      )
      .map((message) => card(message, () => dismiss(message)));
  }
}

function card({ tone, text, action }: Message, onDismiss: () => void): TemplateResult {
  return html`
    <div class="notice ${tone}">
      ${icon(tone === "passed" ? "check" : "warning")}
      <p class="grow">
        <span role=${tone === "error" ? "alert" : nothing}>${text}</span>
        ${action ? html`<button class="place" @click=${action.run}>${action.label}</button>` : nothing}
      </p>
      ${iconButton("close", "Dismiss", onDismiss)}
    </div>`;
}
