import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Waypoint, WaypointList } from "../../api/index.ts";
import { pickButton } from "../../ui/files.ts";
import { errorNotice, iconButton, inputValue, warningNotices } from "../../ui/parts.ts";
import { Task } from "../../ui/task.ts";
import { describePosition } from "../positions.ts";
import type { Workspace } from "../workspace.ts";

const LONGEST_ECHO = 50;

function summaryOf(waypoint: Waypoint, index: number): TemplateResult {
  return html`
    <span class="pin ${index === 0 ? "start" : ""}">${index + 1}</span>
    <span class="grow label">${waypoint.label || (index === 0 ? "Start" : "Target")}</span>
    <span class="muted">${describePosition(waypoint)}</span>`;
}

export class WaypointsSection {
  readonly #parsing: Task;
  #text = "";
  #understood?: WaypointList;
  /** The indices of the waypoint that is open for editing, and of the one being dragged up or down the list. */
  #edited?: number;
  #dragged?: number;

  constructor(private readonly workspace: Workspace) {
    this.#parsing = new Task(workspace.onChange);
  }

  render(isReadOnly: boolean): TemplateResult {
    const { workspace } = this;
    const { waypoints, setAside, draft } = workspace;
    if (isReadOnly) {
      return html`
        <section class="stack" aria-labelledby="waypoints-title">
          <h2 id="waypoints-title">Waypoints</h2>
          <ol class="waypoints" tabindex="0">${waypoints.map((waypoint, index) => html`<li class="row ${waypoint.skip ? "skipped" : ""}">${summaryOf(waypoint, index)}</li>`)}</ol>
          ${errorNotice(workspace.reading.error)} ${warningNotices(workspace.waypointWarnings)}
        </section>`;
    }
    const hints = [
      "Click the map to place the start.",
      "Now click a target.",
      "Click the map to add one; drag to replan.",
    ];
    return html`
      <section class="stack" aria-labelledby="waypoints-title">
        <div class="row tight">
          <h2 id="waypoints-title" class="grow">Waypoints</h2>
          ${
            waypoints.length === 0 && setAside.length > 0
              ? html`<button class="quiet" @click=${() => workspace.setWaypoints(setAside)}>Bring back the last ${setAside.length}</button>`
              : nothing
          }
          ${waypoints.length > 0 ? html`<button class="quiet" @click=${() => workspace.setWaypoints([], [], waypoints)}>Clear</button>` : nothing}
          ${iconButton("undo", "Undo", () => draft.undo(), draft.canUndo)} ${iconButton("redo", "Redo", () => draft.redo(), draft.canRedo)}
        </div>
        ${waypoints.length > 0 ? html`<ol class="waypoints">${waypoints.map((waypoint, index) => this.#row(waypoint, index))}</ol>` : nothing}
        <p class="muted">${hints[Math.min(waypoints.length, 2)]}</p>
        ${errorNotice(workspace.reading.error)} ${warningNotices(workspace.waypointWarnings)} ${this.#pasteFold()}
      </section>`;
  }

  #row(waypoint: Waypoint, index: number): TemplateResult {
    const { draft } = this.workspace;
    const onDrag = (event: DragEvent) => {
      if (event.type === "dragstart") this.#dragged = index;
      else if (event.type === "dragend") this.#dragged = undefined;
      else if (this.#dragged !== undefined) event.preventDefault();
      if (event.type === "drop" && this.#dragged !== undefined) this.#reorder(this.#dragged, index);
    };
    const remove = () => {
      this.#edited = undefined;
      draft.removeWaypoint(index);
    };
    const toggle = () => {
      this.#edited = this.#edited === index ? undefined : index;
      this.workspace.onChange();
    };
    return html`
      <li class=${waypoint.skip ? "skipped" : ""} @dragover=${onDrag} @drop=${onDrag}>
        <div class="row" draggable="true" @dragstart=${onDrag} @dragend=${onDrag}>
          ${summaryOf(waypoint, index)}
          <span class="row tight">${iconButton("edit", `Edit waypoint ${index + 1}`, toggle)}${iconButton("close", `Remove waypoint ${index + 1}`, remove)}</span>
        </div>
        ${this.#edited === index ? this.#editor(waypoint, index) : nothing}
      </li>`;
  }

  #editor({ label = "", arrival_radius_m, skip = false }: Waypoint, index: number): TemplateResult {
    const { draft, waypoints } = this.workspace;
    const setRadius = (event: Event) =>
      (event.target as HTMLInputElement).reportValidity() &&
      draft.changeWaypoint(index, { arrival_radius_m: Number(inputValue(event)) || undefined });
    return html`
      <div class="echo editor stack">
        <div class="fields">
          <label class="field">Name<input .value=${label} @change=${(event: Event) => draft.changeWaypoint(index, { label: inputValue(event).trim() })} /></label>
          <label class="field">Arrival radius (m)<input type="number" min="0" max="1000" step="any" .value=${String(arrival_radius_m ?? "")} @change=${setRadius} /></label>
        </div>
        <div class="row">
          <label class="row grow"><input type="checkbox" .checked=${live(skip)} @change=${() => draft.changeWaypoint(index, { skip: !skip })} />Skip</label>
          ${iconButton("up", "Move up", () => this.#reorder(index, index - 1), index > 0)}
          ${iconButton("down", "Move down", () => this.#reorder(index, index + 1), index + 1 < waypoints.length)}
        </div>
      </div>`;
  }

  #reorder(from: number, to: number): void {
    this.#edited = this.#edited === from ? to : undefined;
    this.workspace.draft.reorderWaypoint(from, to);
  }

  #pasteFold(): TemplateResult {
    const { workspace } = this;
    const understood = this.#parsing.error ? undefined : this.#understood;
    const found = understood?.waypoints ?? [];
    const use = (how: "setWaypoints" | "appendWaypoints") => {
      workspace[how](found, understood?.warnings);
      void this.#parse("");
    };
    const isReady = found.length > 0 && !this.#parsing.isRunning;
    const example =
      workspace.site?.center === null
        ? "120.5, 40, Start"
        : "38.4064, -110.7919, Start\nN38 24.5 W110 47.2 Post\n12S 518820 4253100";
    return html`
      <details>
        <summary>Paste coordinates or open a file</summary>
        <div class="stack">
          <textarea rows="4" aria-label="Coordinates, one waypoint a line" spellcheck="false" placeholder=${example}
            .value=${this.#text} @input=${(event: Event) => this.#parse(inputValue(event))}></textarea>
          ${errorNotice(this.#parsing.error)} ${warningNotices(understood?.warnings)}
          ${
            found.length > 0
              ? html`<ol class="waypoints echo" aria-label="Understood as">${found.slice(0, LONGEST_ECHO).map((waypoint, index) => html`<li class="row">${summaryOf(waypoint, index)}</li>`)}</ol>`
              : nothing
          }
          ${found.length > LONGEST_ECHO ? html`<p class="muted">And ${found.length - LONGEST_ECHO} more.</p>` : nothing}
          <div class="row">
            <button class="grow primary" ?disabled=${!isReady} @click=${() => use("setWaypoints")}>Use these</button>
            <button class="grow" ?disabled=${!isReady} @click=${() => use("appendWaypoints")}>Append</button>
            ${pickButton("Open file", ([file]) => file && workspace.readWaypoints(file.data), "grow")}
          </div>
        </div>
      </details>`;
  }

  #parse(text: string): Promise<void> {
    this.#text = text;
    return this.#parsing.run(
      async () => (text.trim() ? this.workspace.planner.readWaypoints(text) : undefined),
      (understood) => {
        this.#understood = understood;
      },
    );
  }
}
