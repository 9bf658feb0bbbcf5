import { html, nothing, type TemplateResult } from "lit";
import type { Position } from "../../api/index.ts";
import { iconButton, inputError, menuField, onSubmit } from "../../ui/parts.ts";
import { Task } from "../../ui/task.ts";
import type { UseTool } from "../map/tools.ts";
import { describePosition, positionOf } from "../positions.ts";
import type { Workspace } from "../workspace.ts";
import { timeField } from "./budget.ts";

/** Replanning from where the rover has got to. */
export class ResumeFold {
  readonly #parsing: Task;
  /** "#" and the index of the last target reached, or "" for none. A bare number would reorder the menu. */
  #lastReached = "";

  constructor(
    private readonly workspace: Workspace,
    private readonly useTool: UseTool,
  ) {
    this.#parsing = new Task(workspace.onChange);
  }

  render(): TemplateResult {
    const { draft, planner } = this.workspace;
    const { from, waypoints, time_budget_s } = draft.plan;
    const targets = this.#targets().map((index) => [
      `#${index}`,
      `${index + 1}: ${waypoints[index]?.label || "Target"}`,
    ]);
    const read = (text: string) =>
      this.#parsing.run(
        () => planner.readWaypoints(text),
        (list) => this.#resume(list.waypoints[0] as Position),
      );
    return html`
      ${
        from
          ? html`<p class="row"><span class="pin here">R</span><span class="grow">Leaving from</span><span class="muted">${describePosition(from)}</span>
            ${iconButton("close", "Leave from the start again", () => draft.edit({ from: undefined }))}</p>`
          : nothing
      }
      ${from && time_budget_s ? timeField(this.workspace, "time_used_s") : nothing}
      <details>
        <summary>Replan from the rover's position</summary>
        <form class="stack" @submit=${onSubmit((value) => read(value("position")))}>
          <div class="fields">
            <label class="field">Where it is now<input name="position" required autocomplete="off" /></label>
            ${menuField(
              "Last target reached",
              { "": "None yet", ...Object.fromEntries(targets) },
              this.#lastReached,
              (key) => {
                this.#lastReached = key;
              },
            )}
          </div>
          ${inputError(this.#parsing.error?.message)}
          <div class="row">
            <button class="grow primary">Replan</button>
            <button type="button" class="grow" @click=${() => this.useTool({ kind: "position", onDone: (position) => this.#resume(position) })}>Pick on the map</button>
          </div>
        </form>
      </details>`;
  }

  /** In the order that they are driven. */
  #targets(): number[] {
    const { planning, plan } = this.workspace;
    const [start, ...rest] = planning.route?.order ?? plan.waypoints.flatMap(({ skip }, index) => (skip ? [] : index));
    return rest.filter((index) => index !== start);
  }

  #resume(position: Position): void {
    const targets = this.#targets();
    const reached = targets.slice(0, targets.findIndex((index) => `#${index}` === this.#lastReached) + 1);
    this.#lastReached = "";
    this.workspace.draft.resume(positionOf(position), reached);
  }
}
