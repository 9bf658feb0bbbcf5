import { defaultKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Problem } from "./problems.ts";
import { isPlan } from "./project.ts";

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

/** The least change that turns one text into another. */
function difference(old: string, text: string): { from: number; to: number; insert: string } {
  const shorter = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === text[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) };
}

/** Shows a file of the project. Its undo is the workspace's. */
export class Editor {
  isReadOnly = false;
  readonly #view: EditorView;
  #file: unknown[] = [];
  #text?: string;
  #marked = "";

  constructor(
    parent: HTMLElement,
    private readonly onEdit: (text: string) => void,
  ) {
    this.#view = new EditorView({ parent, root: parent.getRootNode() as ShadowRoot });
  }

  /** `owner` tells files of the same path apart. There is no `text` while the file is being read. */
  show(owner: unknown, path: string, text: string | undefined, problems: Problem[]): void {
    const view = this.#view;
    if (owner !== this.#file[0] || path !== this.#file[1] || (text === undefined) !== (this.#text === undefined)) {
      const extensions = [this.#extensions(path), EditorState.readOnly.of(text === undefined)];
      view.setState(EditorState.create({ doc: text, extensions }));
      this.#marked = "";
    } else if (text !== undefined && text !== this.#text) {
      const changes = difference(view.state.doc.toString(), view.state.toText(text).toString());
      const selection = { anchor: changes.from + changes.insert.length };
      view.dispatch({ changes, selection, scrollIntoView: true, annotations: Transaction.remote.of(true) });
    }
    [this.#file, this.#text] = [[owner, path], text];
    this.#mark(problems.filter(({ place }) => place?.path === path));
  }

  /** Call it after `show`. */
  reveal(place: Place): void {
    const anchor = this.#range(place).from;
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.#view.focus();
  }

  remove(): void {
    this.#view.destroy();
  }

  #extensions(path: string): Extension {
    return [
      lineNumbers(),
      highlightActiveLine(),
      typingOver,
      EditorState.changeFilter.of((change) => !this.isReadOnly || !change.annotation(Transaction.userEvent)),
      keymap.of(defaultKeymap),
      isPlan(path) ? planLanguage : yaml(),
      syntaxHighlighting(highlighting),
      EditorView.contentAttributes.of({ "aria-label": `Text of ${path}`, tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        if (!docChanged || transactions.some((each) => each.annotation(Transaction.remote))) return;
        this.#text = state.doc.toString();
        this.onEdit(this.#text);
      }),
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
