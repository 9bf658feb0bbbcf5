import { html, nothing, type TemplateResult } from "lit";
import { ref } from "lit/directives/ref.js";
import { repeat } from "lit/directives/repeat.js";
import { icon, iconButton, inputValue } from "../parts.ts";
import type { Entry } from "./entry-store.ts";
import type { BaseWorkspace } from "./workspace.ts";

const MOST_LISTED = 6;
const WHEN = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

const takeFocus = (element?: Element) => queueMicrotask(() => (element as HTMLElement | undefined)?.focus());

/** Whether all that is on the screen would survive a reload. */
export function isAllSaved({ work, fields }: BaseWorkspace<unknown>): boolean {
  return work.isSaved && !fields.isTyping && !fields.hasRefusal;
}

/** The top of every panel: recent work, whether this is saved, and undo. */
export class WorkBar {
  #isOpen = false;
  #showsAll = false;
  /** What is being done to one entry of the list. */
  #action?: { kind: "name" | "delete"; id: string };

  render(workspace: BaseWorkspace<unknown>): TemplateResult {
    const { autosave } = workspace.work;
    const toggle = () => {
      [this.#isOpen, this.#showsAll, this.#action] = [!this.#isOpen, false, undefined];
      workspace.onChange();
    };
    const travel = (direction: "undo" | "redo", label: string) =>
      iconButton(direction, label, () => workspace.travel(direction), workspace.canTravel(direction));
    return html`
      <div class="work edits">
        <div class="row tight">
          ${autosave ? html`<button class="quiet" aria-expanded=${this.#isOpen} @click=${toggle}>Recent work${icon("chevron")}</button>` : nothing}
          <span class="grow row saved muted">${autosave ? this.#status(workspace) : nothing}</span>
          ${travel("undo", "Undo")} ${travel("redo", "Redo")}
        </div>
        ${this.#isOpen ? this.#list(workspace) : nothing}
      </div>`;
  }

  #status(workspace: BaseWorkspace<unknown>): unknown {
    const { autosave, document } = workspace.work;
    if (!document) return nothing;
    if (isAllSaved(workspace)) return html`${icon("check")}Saved in this browser`;
    if (autosave?.writeError) return html`<b class="unsaved">Not saved</b>`;
    return autosave?.unsaved.length ? "Saving…" : "Not saved";
  }

  #list(workspace: BaseWorkspace<unknown>): TemplateResult {
    const { recent } = workspace.work;
    const listed = this.#showsAll ? recent : recent.slice(0, MOST_LISTED);
    const startAfresh = () => {
      this.#isOpen = false;
      workspace.openExample("user");
      workspace.onChange();
    };
    const showAll = () => {
      this.#showsAll = true;
      workspace.onChange();
    };
    return html`
      <ul class="recent" aria-label="Recent work">
        ${repeat(
          listed,
          ({ id }) => id,
          (entry) => html`<li class="row tight">${this.#row(entry, workspace)}</li>`,
        )}
        ${listed.length < recent.length ? html`<li><button class="quiet" @click=${showAll}>Show all ${recent.length}</button></li>` : nothing}
      </ul>
      <button class="quiet" @click=${startAfresh}>Start afresh from the example</button>`;
  }

  #row(entry: Entry<unknown>, workspace: BaseWorkspace<unknown>): TemplateResult {
    const { work } = workspace;
    const name = entry.name ?? entry.title;
    const begin = (kind?: "name" | "delete") => {
      this.#action = kind && { kind, id: entry.id };
      workspace.onChange();
    };
    const action = this.#action?.id === entry.id ? this.#action.kind : undefined;
    if (action === "name") {
      const finish = (event: Event) => {
        const key = (event as KeyboardEvent).key;
        if (this.#action?.id !== entry.id || (key && key !== "Enter" && key !== "Escape")) return;
        if (key !== "Escape") work.rename(entry, inputValue(event).trim());
        begin();
      };
      return html`<input class="grow" aria-label="Name of this work" maxlength="80" value=${entry.name ?? ""} placeholder=${entry.title}
        ${ref(takeFocus)} @keydown=${finish} @blur=${finish} />`;
    }
    if (action === "delete") {
      return html`
        <span class="grow question">Delete ${name}?</span>
        <button class="quiet danger" @click=${() => work.remove(entry).then(() => begin())}>Delete</button>
        <button class="quiet" ${ref(takeFocus)} @click=${() => begin()}>Keep</button>`;
    }
    const isOpen = entry.id === work.entry?.id;
    const reopen = () => {
      this.#isOpen = false;
      if (!isOpen) void workspace.reopen(entry);
      workspace.onChange();
    };
    const facts = [entry.name && entry.title, entry.source === "link" && "from a link", WHEN.format(entry.used_ms)];
    return html`
      <button class="grow entry" aria-current=${isOpen} @click=${reopen}>
        <span>${name}</span><span class="muted">${facts.filter(Boolean).join(" · ")}</span>
      </button>
      ${iconButton("edit", `Name ${name}`, () => begin("name"))} ${iconButton("close", `Delete ${name}`, () => begin("delete"))}`;
  }
}
