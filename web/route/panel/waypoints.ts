import { html, nothing, type TemplateResult } from "lit";
import type { Waypoint, WaypointList } from "../../api/index.ts";
import { pickButton } from "../../ui/files.ts";
import { errorNotice, icon, inputValue, warningNotices } from "../../ui/parts.ts";
import { Task } from "../../ui/task.ts";
import { describePosition } from "../positions.ts";
import type { Workspace } from "../workspace.ts";

const LONGEST_ECHO = 50;

function waypointRow(waypoint: Waypoint, index: number, action: unknown = nothing): TemplateResult {
  return html`
    <li class="row">
      <span class="pin ${index === 0 ? "start" : ""}">${index + 1}</span>
      <span class="grow label">${waypoint.label || (index === 0 ? "Start" : "Target")}</span>
      <span class="muted">${describePosition(waypoint)}</span>${action}
    </li>`;
}

export class WaypointsSection {
  readonly #parsing: Task;
  #text = "";
  #understood?: WaypointList;

  constructor(private readonly workspace: Workspace) {
    this.#parsing = new Task(workspace.onChange);
  }

  render(): TemplateResult {
    const { workspace } = this;
    const { waypoints, setAside } = workspace;
    const remove = (index: number) =>
      html`<button class="quiet" aria-label="Remove waypoint ${index + 1}" @click=${() => workspace.removeWaypoint(index)}>${icon("close")}</button>`;
    const hints = [
      "Click the map to place the start.",
      "Now click a target.",
      "Click the map to add one; drag to replan.",
    ];
    return html`
      <section class="stack" aria-labelledby="waypoints-title">
        <div class="row spread">
          <h2 id="waypoints-title">Waypoints</h2>
          ${waypoints.length > 0 ? html`<button class="quiet" @click=${() => workspace.clearWaypoints()}>Clear</button>` : nothing}
          ${
            waypoints.length === 0 && setAside.length > 0
              ? html`<button class="quiet" @click=${() => workspace.setWaypoints(setAside)}>Bring back the last ${setAside.length}</button>`
              : nothing
          }
        </div>
        ${waypoints.length > 0 ? html`<ol class="waypoints">${waypoints.map((waypoint, index) => waypointRow(waypoint, index, remove(index)))}</ol>` : nothing}
        <p class="muted">${hints[Math.min(waypoints.length, 2)]}</p>
        ${errorNotice(workspace.reading.error)} ${warningNotices(workspace.waypointWarnings)} ${this.#pasteFold()}
      </section>`;
  }

  #pasteFold(): TemplateResult {
    const { workspace } = this;
    const understood = this.#parsing.error ? undefined : this.#understood;
    const found = understood?.waypoints ?? [];
    const use = (kept: Waypoint[]) => {
      workspace.setWaypoints([...kept, ...found], understood?.warnings);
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
              ? html`<ol class="waypoints echo" aria-label="Understood as">${found.slice(0, LONGEST_ECHO).map((waypoint, index) => waypointRow(waypoint, index))}</ol>`
              : nothing
          }
          ${found.length > LONGEST_ECHO ? html`<p class="muted">And ${found.length - LONGEST_ECHO} more.</p>` : nothing}
          <div class="row">
            <button class="grow primary" ?disabled=${!isReady} @click=${() => use([])}>Use these</button>
            <button class="grow" ?disabled=${!isReady} @click=${() => use(workspace.waypoints)}>Append</button>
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
