import { html, nothing, type TemplateResult } from "lit";
import { join } from "lit/directives/join.js";
import type { Route, Waypoint, WaypointList } from "../../api/index.ts";
import { pickButton } from "../../ui/files.ts";
import { iconButton, inputError, inputValue, warningNotices } from "../../ui/parts.ts";
import { Task } from "../../ui/task.ts";
import { describePosition } from "../positions.ts";
import { WARNINGS } from "../state/intake.ts";
import { withSidecars } from "../state/shapefiles.ts";
import { droppedFrom, formatCover } from "../words.ts";
import type { Workspace } from "../workspace.ts";
import { waypointEditor } from "./waypoint-editor.ts";

const LONGEST_ECHO = 50;

function summaryOf(waypoint: Waypoint, index: number, route?: Route): TemplateResult {
  return html`
    <span class="pin ${index === 0 ? "start" : ""} ${droppedFrom(route).includes(index) ? "dropped" : ""}">${index + 1}</span>
    <span class="grow label">${waypoint.label || (index === 0 ? "Start" : "Target")}</span>
    <span class="muted">${describePosition(waypoint)}</span>`;
}

/** What is special about it, and what the route makes of it. */
function remarksOn(
  { search_radius_m, value, wait_s }: Waypoint,
  index: number,
  route?: Route,
): TemplateResult | typeof nothing {
  const search = route?.stops[route.order.indexOf(index)]?.search;
  const remarks = [
    droppedFrom(route).includes(index) && html`<b>Dropped for time</b>`,
    route?.contact?.dark_waypoints.includes(index) && html`<b>Out of contact</b>`,
    search_radius_m && `Search ${search_radius_m} m${search ? `, ${formatCover(search.covered_share)} covered` : ""}`,
    typeof value === "number" && `Value ${value}`,
    wait_s && `Wait ${wait_s} s`,
  ].filter(Boolean);
  return remarks.length > 0 ? html`<p class="muted remarks">${join(remarks, " · ")}</p>` : nothing;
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
    const route = workspace.planning.current;
    if (isReadOnly) {
      return html`
        <section class="stack" aria-labelledby="waypoints-title">
          <h2 id="waypoints-title">Waypoints</h2>
          <ol class="waypoints" tabindex="0">${waypoints.map((waypoint, index) => html`<li class=${waypoint.skip ? "skipped" : ""}><div class="row">${summaryOf(waypoint, index, route)}</div>${remarksOn(waypoint, index, route)}</li>`)}</ol>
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
        ${waypoints.length > 0 ? html`<ol class="waypoints">${waypoints.map((waypoint, index) => this.#row(waypoint, index, route))}</ol>` : nothing}
        <p class="muted">${hints[Math.min(waypoints.length, 2)]}</p>
        ${warningNotices(WARNINGS.get(waypoints))} ${this.#pasteFold()}
      </section>`;
  }

  #row(waypoint: Waypoint, index: number, route?: Route): TemplateResult {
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
          ${summaryOf(waypoint, index, route)}
          <span class="row tight">${iconButton("edit", `Edit waypoint ${index + 1}`, toggle)}${iconButton("close", `Remove waypoint ${index + 1}`, remove)}</span>
        </div>
        ${remarksOn(waypoint, index, route)}
        ${this.#edited === index ? waypointEditor(this.workspace, waypoint, index, (to) => this.#reorder(index, to)) : nothing}
      </li>`;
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
