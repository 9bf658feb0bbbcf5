import { download } from "../api/download.ts";
import { CairnError, type Ground, Scenarios } from "../api/index.ts";
import { type NamedFile, saveFile } from "../ui/files.ts";
import { Task } from "../ui/task.ts";
import { EXAMPLES, exampleProject, outdoorFiles, plansFiles } from "./examples.ts";
import { Preview } from "./preview.ts";
import { type Problem, problemOf } from "./problems.ts";
import { type Content, isPlan, isVast, Project } from "./project.ts";

/** Long enough to finish typing a word. */
const TYPING_PAUSE_MS = 300;
const LINK_VERSION = "1";
const EDIT_PREFIX = "file:";

const codeOf = ({ error }: Task) => (error as CairnError | undefined)?.code;
const stemOf = (path: string) => path.replace(/^.*\//, "").replace(/\.\w+$/, "");

/** What the element shows and does, without its DOM. */
export class Workspace {
  readonly scenarios: Scenarios;
  /** Opening a project closes none, so that no edit is lost. */
  readonly projects = Object.keys(EXAMPLES).map(exampleProject);
  project = this.projects[0] as Project;
  /** Of the last expansion of this entry that succeeded. */
  preview?: Preview;
  selected = 0;
  readonly expanding: Task;
  /** Opening files and downloading them. */
  readonly transferring: Task;
  /** Counts the times that files changed other than by typing. */
  revision = 0;
  #isFresh = false;

  constructor(
    private readonly onChange: () => void,
    onWorkerFailure: (error: Error) => void,
  ) {
    this.scenarios = new Scenarios({ onWorkerFailure });
    this.expanding = new Task(onChange);
    this.transferring = new Task(onChange);
  }

  /** The preview, if it shows the files as they now are. */
  get current(): Preview | undefined {
    return this.#isFresh ? this.preview : undefined;
  }

  get problems(): Problem[] {
    const { error } = this.expanding;
    if (error) return [problemOf(error.message, "error")];
    return this.preview?.campaign.warnings.map((warning) => problemOf(warning, "warning")) ?? [];
  }

  /** Whether the last expansion failed for what the files say, so that trying again would not help. */
  get needsEdit(): boolean {
    return ![undefined, "worker_failed", "download_failed"].includes(codeOf(this.expanding));
  }

  /** An example with its edits. Files of the user's own stay out of links. */
  get state(): string {
    const { key, edits } = this.project;
    if (!key) return "";
    const query = new URLSearchParams({ v: LINK_VERSION, example: key });
    for (const [path, text] of edits) query.set(EDIT_PREFIX + path, text);
    return query.toString();
  }

  set state(text: string) {
    const query = new URLSearchParams(text);
    const project = this.projects.find(({ key }) => key === query.get("example"));
    if (!project || query.get("v") !== LINK_VERSION) return;
    project.edits.clear();
    for (const path of project.textPaths) {
      const edited = query.get(EDIT_PREFIX + path);
      if (edited !== null) project.edit(path, edited);
    }
    this.revision++;
    this.show(project);
  }

  show(project: Project, entry = project.entry): void {
    if (!this.projects.includes(project)) this.projects.push(project);
    if (entry !== project.entry) project.entry = project.openPath = entry;
    this.project = project;
    this.expanding.cancel();
    this.transferring.cancel();
    this.#dropPreview();
    this.selected = 0;
    void this.expand();
  }

  /** Opening a .vast file also expands it. */
  openPath(path: string): void {
    this.project.openPath = path;
    if (isVast(path) && path !== this.project.entry) this.show(this.project, path);
    this.onChange();
  }

  edit(path: string, text: string): void {
    this.project.edit(path, text);
    void this.expand(TYPING_PAUSE_MS);
  }

  revert(): void {
    this.project.edits.delete(this.project.openPath);
    this.revision++;
    void this.expand();
  }

  select(index: number): void {
    this.selected = index;
    this.onChange();
  }

  expand(afterMs = 0): Promise<void> {
    this.#isFresh = false;
    return this.expanding.run(
      async (call) => {
        await new Promise((resolve) => setTimeout(resolve, afterMs));
        call.signal.throwIfAborted();
        const { sources, entry } = this.project;
        const preview = new Preview(await this.scenarios.expand(sources, { entry, ...call }), this.onChange);
        const replaced = this.preview;
        await preview.prepare(Math.min(this.selected, preview.campaign.names.length - 1));
        if (call.signal.aborted) {
          preview.release();
          // The worker no longer holds the campaign that is on show.
          if (this.preview === replaced) this.#dropPreview();
        }
        return preview;
      },
      (preview) => {
        this.preview?.release();
        this.preview = preview;
        this.#isFresh = true;
        this.select(Math.min(this.selected, preview.campaign.names.length - 1));
      },
    );
  }

  openFiles(files: NamedFile[]): Promise<void> {
    return this.#open(async () => files);
  }

  openUrl(url: string, entry?: string): Promise<void> {
    const { pathname, href } = new URL(url, location.href);
    return this.#open(
      async (signal) => [{ name: pathname.replace(/^.*\//, ""), data: await download(url, { signal }) }],
      { src: href, entry },
    );
  }

  /** Adds the site's map to the user's own files, or else opens it alone, with a .vast file that uses it. */
  openGround(ground: () => Promise<Ground | undefined>): Promise<void> {
    return this.transferring.run(
      async () => {
        const site = await ground();
        if (!site) throw new CairnError({ code: "no_site", message: "Open a site in Route first, then come back." });
        return { site, map: await this.scenarios.mapOfGround(site) };
      },
      ({ site, map }) => {
        const example = outdoorFiles(Math.min(site.cells[0] * site.cell_m[0], site.cells[1] * site.cell_m[1]));
        const wouldOverwrite = map.some(({ name }) => this.project.has(this.project.folder + name));
        const project =
          this.project.key || wouldOverwrite ? new Project(`Outdoors: ${site.name}`, example) : this.project;
        project.add(new Map([...example].filter(([name]) => !project.has(project.folder + name))));
        project.add(new Map(map.map(({ name, data }) => [name, new Blob([data])])));
        this.revision++;
        this.show(project, `${project.folder}outdoors.vast`);
      },
    );
  }

  downloadCampaign(): Promise<void> {
    const name = `${stemOf(this.project.entry)}.zip`;
    return this.transferring.run(
      async (call) => this.current?.campaign.zip(call),
      (bytes) => bytes && saveFile(name, bytes),
    );
  }

  downloadSources(): Promise<void> {
    const name = `${stemOf(this.project.entry)}-sources.zip`;
    return this.transferring.run(
      (call) => this.scenarios.pack(this.project.sources, call),
      (bytes) => saveFile(name, bytes),
    );
  }

  close(): void {
    this.expanding.cancel();
    this.transferring.cancel();
    this.#dropPreview();
    this.scenarios.close();
  }

  #dropPreview(): void {
    this.preview?.release();
    this.preview = undefined;
  }

  #open(
    fetchFiles: (signal: AbortSignal) => Promise<{ name: string; data: Blob }[]>,
    { src, entry }: { src?: string; entry?: string } = {},
  ): Promise<void> {
    return this.transferring.run(
      async (call) => {
        const given = await fetchFiles(call.signal);
        const [first] = given;
        const isArchive = first && given.length === 1 && /\.zip$/i.test(first.name);
        const files = isArchive ? await this.scenarios.unpack(first.data, call) : given;
        const contents = new Map(files.map(({ name, data }) => [name.replace(/^\/+/, ""), new Blob([data])]));
        const project = this.#projectFor(contents, first?.name.split("/").find(Boolean) ?? "");
        if (entry && !project.has(entry)) {
          throw new CairnError({ code: "file_access", message: `There is no file ${entry} in ${project.title}.` });
        }
        return Object.assign(project, { src });
      },
      (project) => this.show(project, entry),
    );
  }

  /** Files without a .vast file are floorplans to look at, or else what the user's own project still lacked. */
  #projectFor(files: Map<string, Content>, title: string): Project {
    const paths = [...files.keys()];
    if (paths.some(isVast)) return new Project(title, files);
    const isOwn = !this.project.key;
    const lacksFile = isOwn && codeOf(this.expanding) === "file_access";
    if (paths.some(isPlan) && !lacksFile) return new Project(title, new Map([...plansFiles(paths), ...files]));
    if (!isOwn || paths.length === 0) {
      throw new CairnError({
        code: "unsupported_file",
        message: "There is no .vast, .fpm or .variation file among these.",
      });
    }
    this.project.add(files);
    this.revision++;
    return this.project;
  }
}
