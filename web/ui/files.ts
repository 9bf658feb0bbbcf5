import { html, type TemplateResult } from "lit";

export interface NamedFile {
  /** With the folders that it was dropped in. */
  name: string;
  data: File;
}

/** A button that opens the system's picker of files, or of a folder. */
export function pickButton(
  content: unknown,
  onPick: (files: NamedFile[]) => void,
  className = "",
  isForFolder = false,
): TemplateResult {
  const open = (event: Event) => ((event.currentTarget as Element).nextElementSibling as HTMLInputElement).click();
  const picked = (event: Event) => {
    const input = event.target as HTMLInputElement;
    onPick([...(input.files ?? [])].map((data) => ({ name: data.webkitRelativePath || data.name, data })));
    // So that picking the same file again counts as a change.
    input.value = "";
  };
  return html`<button type="button" class=${className} @click=${open}>${content}</button><input type="file" ?multiple=${!isForFolder} ?webkitdirectory=${isForFolder} hidden @change=${picked} />`;
}

/** Everything in a drop, folders included. Call it during the event. */
async function droppedFiles(transfer: DataTransfer): Promise<NamedFile[]> {
  const found = [...transfer.items].map((item) => {
    const [entry, data] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesUnder(entry) : data ? [{ name: data.name, data }] : [];
  });
  return (await Promise.all(found)).flat();
}

async function filesUnder(entry: FileSystemEntry): Promise<NamedFile[]> {
  if (entry.isFile) {
    const data = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ name: entry.fullPath, data }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: NamedFile[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map(filesUnder))).flat());
  }
}

export function saveFile(name: string, bytes: Uint8Array<ArrayBuffer>): void {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Listens for `dragover`, `dragleave` and `drop` on a workspace, ahead of any editor that would paste the file's text. */
export class DropTarget {
  readonly capture = true;
  #isOver = false;

  constructor(
    private readonly host: { requestUpdate(): void },
    private readonly invitation: string,
    private readonly onDrop: (files: NamedFile[]) => unknown,
  ) {}

  async handleEvent(event: DragEvent): Promise<void> {
    const transfer = event.dataTransfer;
    if (!transfer?.types.includes("Files")) return;
    event.preventDefault();
    this.#isOver = event.type === "dragover";
    this.host.requestUpdate();
    if (event.type === "drop") this.onDrop(await droppedFiles(transfer));
  }

  /** Covers the workspace while files are over it. */
  overlay(): TemplateResult | undefined {
    return this.#isOver ? html`<div class="drop"><p>${this.invitation}</p></div>` : undefined;
  }
}
