import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Problem } from "./problems.ts";
import { isPlan, type Project } from "./project.ts";

type Place = NonNullable<Problem["place"]>;

const PLAN_TOKENS: [RegExp, string][] = [
  [/^\/\/.*/, "comment"],
  [/^"[^"]*"/, "string"],
  [/^(Floor plan|Defaults|Space|Column|Divider|Entryway|Window|var|import)\b/, "keyword"],
  [/^(Rectangle|Polygon|Circle|uniform|discrete|normal|world|this|spaced|not aligned)\b/, "string"],
  [/^-?\d[\d.]*( ?(m|deg|rad)\b)?/, "number"],
  [/^\w+(?= ?[:=])/, "propertyName"],
];

const planLanguage = StreamLanguage.define({
  token(stream) {
    const found = PLAN_TOKENS.find(([pattern]) => stream.match(pattern));
    if (!found) stream.match(/^(\w+|.)/);
    return found?.[1] ?? null;
  },
});

const highlighting = HighlightStyle.define([
  { tag: tags.comment, class: "comment" },
  { tag: tags.keyword, class: "keyword" },
  { tag: tags.propertyName, class: "key" },
  { tag: [tags.string, tags.number], class: "literal" },
]);

/** Left to type over a selection, Chromium carries its colour along in a style attribute, which a strict policy reports. */
const typingOver = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || !data || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

/** Shows a project's open file, and keeps each file's history of edits. */
export class Editor {
  isReadOnly = false;
  readonly #view: EditorView;
  readonly #states = new Map<Project, Map<string, EditorState>>();
  #shown?: { project: Project; path: string; revision: number };
  #loading: Promise<void> = Promise.resolve();
  #marked = "";

  constructor(
    parent: HTMLElement,
    private readonly onEdit: (path: string, text: string) => void,
  ) {
    this.#view = new EditorView({ parent, root: parent.getRootNode() as ShadowRoot });
  }

  /** A new `revision` reads the file again. */
  show(project: Project, revision: number, problems: Problem[]): void {
    const path = project.openPath;
    this.#loading = this.#loading.then(async () => {
      const shown = this.#shown;
      if (shown?.project !== project || shown.path !== path || shown.revision !== revision) {
        // A file that has gone from the disk is reported by the expansion.
        this.#load(project, path, await project.text(path).catch(() => ""));
        this.#shown = { project, path, revision };
      }
      this.#mark(problems.filter(({ place }) => place?.path === path));
    });
  }

  /** Call it after `show`. */
  async reveal(place: Place): Promise<void> {
    await this.#loading;
    const anchor = this.#range(place).from;
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.#view.focus();
  }

  remove(): void {
    this.#view.destroy();
  }

  #load(project: Project, path: string, text: string): void {
    if (this.#shown) this.#statesOf(this.#shown.project).set(this.#shown.path, this.#view.state);
    const state =
      this.#statesOf(project).get(path) ?? EditorState.create({ doc: text, extensions: this.#extensions(path) });
    const isCurrent = state.doc.eq(state.toText(text));
    // As an edit, so that it can be undone.
    this.#view.setState(
      isCurrent ? state : state.update({ changes: { from: 0, to: state.doc.length, insert: text } }).state,
    );
    this.#marked = "";
  }

  #statesOf(project: Project): Map<string, EditorState> {
    if (!this.#states.has(project)) this.#states.set(project, new Map());
    return this.#states.get(project) as Map<string, EditorState>;
  }

  #extensions(path: string): Extension {
    return [
      lineNumbers(),
      highlightActiveLine(),
      history(),
      typingOver,
      EditorState.changeFilter.of((change) => !this.isReadOnly || !change.annotation(Transaction.userEvent)),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      isPlan(path) ? planLanguage : yaml(),
      syntaxHighlighting(highlighting),
      EditorView.contentAttributes.of({ "aria-label": `Text of ${path}`, tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && this.onEdit(path, state.doc.toString())),
    ];
  }

  /** From the place to the end of its line, or else the whole line. */
  #range({ line, column }: Place): { from: number; to: number } {
    const { doc } = this.#view.state;
    const { from, to } = doc.line(Math.min(line, doc.lines));
    return { from: from + column - 1 < to ? from + column - 1 : from, to };
  }

  #mark(problems: Problem[]): void {
    // Marks that stay follow the text as it is edited, which their line numbers would not.
    const marked = JSON.stringify(problems);
    if (marked === this.#marked) return;
    this.#marked = marked;
    const diagnostics = problems.flatMap(({ place, severity }): Diagnostic[] =>
      place ? [{ ...this.#range(place), severity, message: place.text }] : [],
    );
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }
}
