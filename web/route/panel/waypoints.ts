import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Waypoint, WaypointList } from "../../api/index.ts";
import { numberWithin } from "../../ui/documents/fields.ts";
import { pickButton } from "../../ui/files.ts";
import { iconButton, inputError, inputValue, warningNotices } from "../../ui/parts.ts";
import { Task } from "../../ui/task.ts";
import { describePosition, positionOf } from "../positions.ts";
import { WARNINGS } from "../state/intake.ts";
import { withSidecars } from "../state/shapefiles.ts";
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
    const { leftBehind, draft } = workspace;
    const { waypoints } = workspace.plan;
    if (isReadOnly) {
      return html`
        <section class="stack" aria-labelledby="waypoints-title">
          <h2 id="waypoints-title">Waypoints</h2>
          <ol class="waypoints" tabindex="0">${waypoints.map((waypoint, index) => html`<li class="row ${waypoint.skip ? "skipped" : ""}">${summaryOf(waypoint, index)}</li>`)}</ol>
          ${warningNotices(WARNINGS.get(waypoints))}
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
          ${leftBehind ? html`<button class="quiet" @click=${() => draft.edit(leftBehind)}>Bring back the last ${leftBehind.waypoints.length}</button>` : nothing}
          ${waypoints.length > 0 ? html`<button class="quiet" @click=${() => draft.edit({ waypoints: [], from: undefined })}>Clear</button>` : nothing}
        </div>
        ${waypoints.length > 0 ? html`<ol class="waypoints">${waypoints.map((waypoint, index) => this.#row(waypoint, index))}</ol>` : nothing}
        <p class="muted">${hints[Math.min(waypoints.length, 2)]}</p>
        ${warningNotices(WARNINGS.get(waypoints))} ${this.#pasteFold()}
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

  #editor(waypoint: Waypoint, index: number): TemplateResult {
    const { label, arrival_radius_m, skip = false } = waypoint;
    const { draft, fields, planner } = this.workspace;
    const { waypoints } = draft.plan;
    const change = (more: Partial<Waypoint>) => draft.changeWaypoint(index, more);
    const move = async (text: string) => {
      const [found] = (await planner.readWaypoints(text).catch(() => undefined))?.waypoints ?? [];
      if (!found) throw new Error(`Give a position, such as ${describePosition(waypoint)}.`);
      // The list may have changed meanwhile.
      const at = draft.plan.waypoints.indexOf(waypoint);
      if (at >= 0) draft.moveWaypoint(at, positionOf(found));
    };
    return html`
      <div class="echo editor stack">
        <div class="fields">
          ${fields.labelled({ name: `label-${index}`, label: "Name", value: label, onCommit: (text) => change({ label: text }) })}
          ${fields.labelled({
            name: `arrival-${index}`,
            label: "Arrival radius (m)",
            value: arrival_radius_m,
            step: "any",
            onCommit: (text) => change({ arrival_radius_m: numberWithin(text || "0", 0, 1000) || undefined }),
          })}
        </div>
        ${fields.labelled({ name: `position-${index}`, label: "Position", value: describePosition(waypoint), onCommit: move })}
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
    const use = (isAppended: boolean) => {
      const { waypoints: before, from } = workspace.plan;
      const waypoints = isAppended ? [...before, ...found] : found;
      WARNINGS.set(waypoints, understood?.warnings ?? []);
      // A new list starts a new drive, but more targets leave the rover where it is.
      workspace.draft.edit({ waypoints, from: isAppended ? from : undefined });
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
          <textarea rows="4" aria-label="Coordinates, one waypoint a line" spellcheck="false" aria-invalid=${Boolean(this.#parsing.error)} placeholder=${example}
            .value=${this.#text} @input=${(event: Event) => this.#parse(inputValue(event))}></textarea>
          ${inputError(this.#parsing.error?.message)} ${warningNotices(understood?.warnings)}
          ${
            found.length > 0
              ? html`<ol class="waypoints echo" aria-label="Understood as">${found.slice(0, LONGEST_ECHO).map((waypoint, index) => html`<li class="row">${summaryOf(waypoint, index)}</li>`)}</ol>`
              : nothing
          }
          ${found.length > LONGEST_ECHO ? html`<p class="muted">And ${found.length - LONGEST_ECHO} more.</p>` : nothing}
          <div class="row">
            <button class="grow primary" ?disabled=${!isReady} @click=${() => use(false)}>Use these</button>
            <button class="grow" ?disabled=${!isReady} @click=${() => use(true)}>Append</button>
            ${pickButton("Open file", (files) => files[0] && workspace.read({ waypoints: withSidecars(files) }), "grow")}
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
