import { download } from "../api/download.ts";
import { CairnError, type CallOptions, type Ground, type ScenarioFile, Scenarios } from "../api/index.ts";
import { newId, type Source } from "../ui/documents/entry-store.ts";
import { Result } from "../ui/documents/result.ts";
import { BaseWorkspace } from "../ui/documents/workspace.ts";
import type { NamedFile } from "../ui/files.ts";
import { exampleProject, FIRST_EXAMPLE, outdoorFiles } from "./examples.ts";
import { onSoundEntry, type Trial, take } from "./intake.ts";
import { readLink } from "./link.ts";
import { Preview } from "./preview.ts";
import { garbledTextProblems, type Problem, problemOf, problemOfError } from "./problems.ts";
import {
  folderOf,
  has,
  isVast,
  nameOf,
  newProject,
  type Project,
  pathsOf,
  SCENARIOS,
  textPathsOf,
  withEdit,
  withFiles,
} from "./project.ts";

/** Long enough to finish typing a word. */
const TYPING_PAUSE_MS = 300;
/** Typing after a longer pause is undone apart. */
const UNDO_PAUSE_MS = 800;

const stemOf = (path: string) => nameOf(path).replace(/\.\w+$/, "");

/** What the element shows and does, without its DOM. */
export class Workspace extends BaseWorkspace<Project> {
  readonly scenarios: Scenarios;
  readonly expanding: Result<Preview>;
  /** The file in the editor, the configuration in the viewer, and what the gallery's names must hold. */
  openPath = "";
  selected = 0;
  filter = "";
  /** Of the user's files, by id, once they have been read. */
  readonly #texts = new Map<string, string | undefined>();
  /** The work, and the .vast file of it, that the gallery is of. */
  #shown: unknown[] = [];
  #typedMs = 0;

  constructor(onChange: () => void, onWorkerFailure: () => void) {
    super(SCENARIOS, onChange);
    this.scenarios = new Scenarios({ onWorkerFailure });
    this.expanding = new Result(() => [this.work.document], onChange);
  }

  get project(): Project {
    return this.work.document ?? FIRST_EXAMPLE;
  }

  /** Of the last expansion of this entry that succeeded. */
  get preview(): Preview | undefined {
    return this.expanding.last;
  }

  get problems(): Problem[] {
    const { error } = this.expanding;
    const { edits } = this.project;
    const garbled = Object.entries({ [this.openPath]: this.openText ?? "", ...edits }).flatMap(([path, text]) =>
      garbledTextProblems(path, text, Object.hasOwn(edits, path)),
    );
    if (error) return [problemOfError(error), ...garbled];
    return [...garbled, ...(this.preview?.campaign.remarks.map((remark) => problemOf(remark, "warning")) ?? [])];
  }

  /** Mistakes in the files are listed under the editor. */
  get failure(): undefined {
    return undefined;
  }

  /** Whether the last expansion failed for what the files say, so that trying again would not help. */
  get needsEdit(): boolean {
    const code = (this.expanding.error as CairnError | undefined)?.code;
    return ![undefined, "worker_failed", "download_failed"].includes(code);
  }

  /** Nothing while it is being read. */
  get openText(): string | undefined {
    const { edits, texts, files } = this.project;
    const id = files[this.openPath];
    if (id && !this.#texts.has(id)) {
      this.#texts.set(id, undefined);
      void this.#read(id).then(this.onChange);
    }
    return edits[this.openPath] ?? texts[this.openPath] ?? this.#texts.get(id ?? "");
  }

  openExample(source: Source, example = FIRST_EXAMPLE): void {
    this.opening.cancel();
    this.work.open(example, source);
  }

  /** With the edits that it was left with. */
  async chooseExample(key: string): Promise<void> {
    const edited = this.work.readable.find(({ document, is_edited }) => document.example === key && is_edited);
    if (edited) await this.reopen(edited);
    else this.openExample("user", exampleProject(key));
  }

  openLink(state: string): void {
    void this.open(async () => this.work.open(readLink(state), "link"));
  }

  /** Opening a .vast file also expands it. */
  async showFile(path: string): Promise<void> {
    const id = this.project.files[path];
    if (id && this.#texts.get(id) === undefined) await this.#read(id);
    if (!has(this.project, path)) return;
    if (isVast(path)) this.work.edit({ ...this.project, entry: path });
    this.openPath = path;
    this.onChange();
  }

  type(text: string): void {
    if (performance.now() - this.#typedMs > UNDO_PAUSE_MS) this.work.history.endGesture();
    this.#typedMs = performance.now();
    this.work.edit(withEdit(this.project, this.openPath, text), `typing ${this.openPath}`);
  }

  revert(): void {
    this.work.edit(withEdit(this.project, this.openPath));
  }

  select(index: number): void {
    this.selected = index;
    this.onChange();
  }

  expand(afterMs = 0): Promise<void> {
    const { project } = this;
    return this.expanding.make(async (call) => {
      await new Promise((resolve) => setTimeout(resolve, afterMs));
      const preview = new Preview(await this.#expand(project, call), this.onChange);
      const replaced = this.preview;
      const selected = () => Math.min(this.selected, preview.campaign.names.length - 1);
      await preview.prepare(selected());
      // The worker no longer holds the campaign that is on show.
      if (this.preview === replaced) this.#dropPreview();
      if (call.signal.aborted) preview.release();
      else this.selected = selected();
      return preview;
    });
  }

  openFiles(files: NamedFile[]): Promise<void> {
    return this.#open(async () => files);
  }

  openUrl(url: string, entry?: string): Promise<void> {
    const { pathname, href } = new URL(url, location.href);
    return this.#open(async (call) => [{ name: nameOf(pathname), data: await download(url, call) }], href, entry);
  }

  /** Adds the site's map to the user's own files, or else opens it alone, with a .vast file that uses it. */
  openGround(ground: () => Promise<Ground | undefined>): Promise<void> {
    return this.open(async ({ signal }) => {
      const site = await ground();
      if (!site) throw new CairnError({ code: "no_site", message: "Open a site in Route first, then come back." });
      const map = await this.scenarios.mapOfGround(site);
      const title = `Outdoors: ${site.name}`;
      const open = this.project;
      const isHere = !open.example && (open.ground || !map.some(({ name }) => has(open, folderOf(open) + name)));
      const earlier = isHere ? undefined : this.work.readable.find(({ document }) => document.title === title);
      const step = earlier && (await this.work.fetch(earlier));
      signal.throwIfAborted();
      if (step) this.work.goTo(step);

      const base = isHere || step ? this.project : newProject(title, {});
      const folder = folderOf(base);
      const template = Object.entries(outdoorFiles(site)).map(([name, text]) => [folder + name, text] as const);
      const texts = { ...base.texts, ...Object.fromEntries(template.filter(([path]) => !base.files[path])) };
      const files = this.#attach(map.map(({ name, data }) => ({ name: folder + name, data })));
      const project = {
        ...withFiles({ ...base, texts }, files),
        entry: `${folder}outdoors.vast`,
        ground: Object.keys(files),
      };
      if (base.title.startsWith("Outdoors: ")) project.title = title;
      if (isHere || step) this.work.edit(project);
      else this.work.open(project);
    });
  }

  downloadCampaign(): Promise<void> {
    return this.export(
      () => this.expanding,
      async ({ campaign }, call) => {
        const { project } = this;
        let data = await campaign.zip(call);
        // Besides each configuration's copy, the map from Route is at the top level, where scripts may look for it.
        const map = (await this.#sources(project)).filter(({ name }) => project.ground?.includes(name));
        if (map.length > 0) {
          const beside = map.map((file) => ({ ...file, name: nameOf(file.name) }));
          data = await this.scenarios.pack([...(await this.scenarios.unpack(data, call)), ...beside], call);
        }
        return [{ name: `${stemOf(project.entry)}.zip`, data }];
      },
    );
  }

  /** Even with a mistake in them. */
  downloadSources(): Promise<void> {
    const { project } = this;
    return this.download(async (call) => [
      {
        name: `${stemOf(project.entry)}-sources.zip`,
        data: await this.scenarios.pack(await this.#sources(project), call),
      },
    ]);
  }

  close(): void {
    for (const task of [this.expanding, this.opening, this.saving]) task.cancel();
    this.#dropPreview();
    this.scenarios.close();
  }

  protected get judge(): Result<Preview> {
    return this.expanding;
  }

  follow(before?: Project): void {
    const { project } = this;
    const shown = [this.work.entry, project.entry];
    if (shown.some((part, index) => part !== this.#shown[index])) {
      [this.#shown, this.openPath, this.selected, this.filter] = [shown, project.entry, 0, ""];
      this.expanding.cancel();
      this.#dropPreview();
    } else {
      // Undo shows the file that it changes.
      const changed = textPathsOf(project).find((path) => before && before.edits[path] !== project.edits[path]);
      this.openPath = changed ?? (has(project, this.openPath) ? this.openPath : project.entry);
    }
    void this.expand(this.work.history.isInGesture ? TYPING_PAUSE_MS : 0);
  }

  #dropPreview(): void {
    this.expanding.last?.release();
    this.expanding.last = undefined;
  }

  async #read(id: string): Promise<string> {
    // A file that has gone from the disk is reported by the expansion.
    const text = await this.work
      .file(id)
      .then((blob) => blob.text())
      .catch(() => "");
    this.#texts.set(id, text);
    return text;
  }

  #sources(project: Project): Promise<ScenarioFile[]> {
    const { edits, texts, files } = project;
    const source = async (name: string) => ({
      name,
      data:
        Object.hasOwn(edits, name) || !Object.hasOwn(files, name)
          ? (edits[name] ?? texts[name] ?? "")
          : await this.work.file(files[name] as string),
    });
    return Promise.all(pathsOf(project).map(source));
  }

  async #expand(project: Project, call: Required<CallOptions>): ReturnType<Scenarios["expand"]> {
    const sources = await this.#sources(project);
    // Or it would cancel the expansion that has replaced it.
    call.signal.throwIfAborted();
    return this.scenarios.expand(sources, { entry: project.entry, ...call });
  }

  /** Gives their ids by path. */
  #attach(files: { name: string; data: BlobPart }[]): Project["files"] {
    const attached = files.map(({ name, data }) => {
      const id = newId();
      this.work.attach(id, new Blob([data]));
      return [name.replace(/^\/+/, ""), id];
    });
    return Object.fromEntries(attached);
  }

  async #open(
    fetchFiles: (call: CallOptions) => Promise<{ name: string; data: Blob }[]>,
    src?: string,
    entry?: string,
  ): Promise<void> {
    let hasTried = false;
    // Files dropped one after another each belong to the project that the one before has made.
    await this[src ? "open" : "openNext"](async (call) => {
      const given = await fetchFiles(call);
      const [first] = given;
      const isArchive = first && given.length === 1 && /\.zip$/i.test(first.name);
      const files = this.#attach(isArchive ? await this.scenarios.unpack(first.data, call) : given);
      const attempt: Trial = async (project) => {
        hasTried = true;
        this.expanding.cancel();
        const outcome = await this.#expand(project, call).catch((error: Error) => error);
        call.signal.throwIfAborted();
        return outcome;
      };
      const title = first?.name.split("/").find(Boolean) ?? "";
      const open = src ? undefined : await this.#described();
      const taken = await take(files, title, open, attempt);
      if (entry && !has(taken.project, entry))
        throw new CairnError({ code: "file_access", message: `There is no file ${entry} in ${title}.` });
      const project = entry
        ? { ...taken.project, entry }
        : taken.isNew
          ? await onSoundEntry(taken.project, attempt)
          : taken.project;
      call.signal.throwIfAborted();
      hasTried = false;
      if (taken.isNew) this.work.open({ ...project, src }, src ? "link" : "user");
      // With whatever has been typed meanwhile.
      else if (this.project === open?.project) this.work.edit(project);
      else this.work.edit(withFiles({ ...this.project, loose: project.loose }, project.files));
    });
    // A trial has taken the place of the open project's campaign.
    if (hasTried && this.isAwake) void this.expand();
  }

  async #described(): Promise<Parameters<typeof take>[2]> {
    await this.expanding.settled();
    const { project } = this;
    const { edits, texts, files } = project;
    const { failure } = this.expanding;
    const textOf = (path: string) => edits[path] ?? texts[path] ?? this.#read(files[path] as string);
    return { project, failure, texts: failure ? await Promise.all(textPathsOf(project).map(textOf)) : [] };
  }
}
