import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Waypoint } from "../../api/index.ts";
import { iconButton } from "../../ui/parts.ts";
import { describePosition } from "../positions.ts";
import type { Workspace } from "../workspace.ts";
import { optionalNumber, readPosition } from "./inputs.ts";

export function waypointEditor(
  workspace: Workspace,
  waypoint: Waypoint,
  index: number,
  reorder: (to: number) => void,
): TemplateResult {
  const { label, skip = false } = waypoint;
  const { draft, fields, rover } = workspace;
  const change = (more: Partial<Waypoint>) => draft.changeWaypoint(index, more);
  const move = async (text: string) => {
    const position = await readPosition(workspace, text, waypoint);
    // The list may have changed meanwhile.
    const at = draft.plan.waypoints.indexOf(waypoint);
    if (at >= 0) draft.moveWaypoint(at, position);
  };
  const radius = (key: "arrival_radius_m" | "search_radius_m", label: string) =>
    fields.labelled(
      optionalNumber({ name: `${key}-${index}`, label, value: waypoint[key] }, [0, 1000], (value) =>
        change({ [key]: value || undefined }),
      ),
    );
  const amount = (key: "value" | "wait_s", label: string, usual: number, most: number) =>
    fields.labelled(
      optionalNumber(
        { name: `${key}-${index}`, label, value: waypoint[key], placeholder: String(usual) },
        [0, most],
        (value) => change({ [key]: value }),
      ),
    );
  const ofTarget = () => [
    radius("search_radius_m", "Search radius (m)"),
    amount("value", "Value", 1, 1e6),
    amount("wait_s", "Wait (s)", rover?.wait_s ?? 0, 86_400),
  ];
  return html`
    <div class="echo editor stack">
      <div class="fields">
        ${fields.labelled({ name: `label-${index}`, label: "Name", value: label, onCommit: (text) => change({ label: text }) })}
        ${radius("arrival_radius_m", "Arrival radius (m)")}
      </div>
      ${fields.labelled({ name: `position-${index}`, label: "Position", value: describePosition(waypoint), onCommit: move })}
      ${index > 0 ? html`<div class="fields thirds">${ofTarget()}</div>` : nothing}
      ${waypoint.search_radius_m ? html`<p class="muted">The search sees ${rover?.sensor_range_m} m to each side. That is the rover's “Sensor range”, under Pace and searches.</p>` : nothing}
      <div class="row">
        <label class="row grow"><input type="checkbox" .checked=${live(skip)} @change=${() => change({ skip: !skip })} />Skip</label>
        ${iconButton("up", "Move up", () => reorder(index - 1), index > 0)}
        ${iconButton("down", "Move down", () => reorder(index + 1), index + 1 < draft.plan.waypoints.length)}
      </div>
    </div>`;
}
