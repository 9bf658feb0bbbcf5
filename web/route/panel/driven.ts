import { html, nothing, type TemplateResult } from "lit";
import type { Comparison } from "../../api/index.ts";
import { isSame } from "../../ui/documents/entry-store.ts";
import { pickButton } from "../../ui/files.ts";
import { counted, formatDistance, formatDuration } from "../../ui/format.ts";
import { icon, iconButton, warningNotices } from "../../ui/parts.ts";
import { withSettingLabels } from "../settings.ts";
import { withoutBlanks } from "../state/document.ts";
import type { Review } from "../state/field-run.ts";
import { describeSpot, describeViolation } from "../words.ts";
import type { Workspace } from "../workspace.ts";
import { waypointTable } from "./arrivals.ts";
import { type GoTo, placeList } from "./findings.ts";
import { fieldFold, retryButton } from "./inputs.ts";

function facts(review: Review): TemplateResult {
  const { mean_cross_track_m: meanM, p95_cross_track_m: p95M } = review;
  const rows = {
    Driven: `${formatDistance(review.length_m)}, of ${formatDistance(review.route.length_m)} planned`,
    "Off the line": meanM !== null && `${formatDistance(meanM)} on average`,
    "95% within": p95M !== null && formatDistance(p95M),
    "Furthest off": formatDistance(review.max_cross_track_m),
    "Past the margin": review.outside_margin_m > 0 ? `For ${formatDistance(review.outside_margin_m)}` : "Never",
    Detours: review.detour_m > 0 && formatDistance(review.detour_m),
  };
  return html`<dl class="facts">${Object.entries(rows).map(([name, value]) => (value ? html`<dt>${name}</dt><dd>${value}</dd>` : nothing))}</dl>`;
}

/** A plan's clock starts when the rover sets off, and a log's when it was switched on. */
const sinceSetOff = (timeS: number, { set_off_s }: Comparison) => formatDuration(Math.max(0, timeS - (set_off_s ?? 0)));

function arrivals(review: Review): TemplateResult {
  const rows = review.arrivals.map(({ waypoint, label, reached, nearest_m, planned_s, time_s }) => {
    const real = time_s === null ? "Reached" : sinceSetOff(time_s, review);
    const cells = [
      formatDuration(planned_s),
      reached ? real : html`<span class="missed">Missed</span>`,
      formatDistance(nearest_m),
    ];
    return { index: waypoint, name: label, cells };
  });
  return waypointTable("Real arrivals", ["Planned", "Real", "Nearest"], rows);
}

function suggestion({ suggested }: Comparison, { draft, mission }: Workspace): TemplateResult | typeof nothing {
  const { position_error_m, speed_m_s } = suggested;
  const settings = withoutBlanks({ position_error_m, speed_m_s }) as Record<string, number>;
  const words = [
    position_error_m !== null && `a GNSS error of ${position_error_m} m`,
    speed_m_s !== null && `a speed of ${speed_m_s} m/s`,
  ].filter(Boolean);
  if (words.length === 0) return nothing;
  const isTaken = Object.entries(settings).every(([key, value]) => Reflect.get(mission.rover ?? {}, key) === value);
  return html`
    <div class="offer stack">
      <p>For next time, the track suggests ${words.join(" and ")}.</p>
      <button ?disabled=${isTaken} @click=${() => draft.edit({ rover: { ...draft.plan.rover, ...settings } })}>${isTaken ? "The rover has these settings" : "Use these settings"}</button>
    </div>`;
}

function findings(review: Review, workspace: Workspace, goTo: GoTo): TemplateResult {
  const { time_s, planned_time_s, violations, worst, route, warnings } = review;
  return html`
    ${time_s === null ? nothing : html`<p class="headline"><b>${sinceSetOff(time_s, review)}</b> from setting off, of ${formatDuration(planned_time_s)} planned</p>`}
    <p class="muted"><i class="key driven-key"></i>Driven &ensp; <i class="key planned-key"></i>${workspace.track.log?.mission ? "As planned at the start" : "Planned"}</p>
    ${facts(review)} ${arrivals(review)}
    ${placeList("Limits that the track broke", violations, (violation) => describeViolation(violation, route), goTo)}
    ${placeList("Tilts met", worst, describeSpot, goTo)}
    ${warningNotices(warnings.map(withSettingLabels))} ${suggestion(review, workspace)}`;
}

/** Replanning on the way has skipped targets and moved the start, which the next run will not want. */
function backToStart({ track, plan, draft, field }: Workspace): TemplateResult | typeof nothing {
  const mission = track.log?.mission;
  if (!mission || field.live.isOn || !plan.from || isSame(plan.from, mission.from)) return nothing;
  const { waypoints, from, heading_deg, time_used_s } = mission;
  return html`<button @click=${() => draft.edit({ waypoints, from, heading_deg, time_used_s })}>Restore the targets that it set off with</button>`;
}

/** `goTo` is given distances along the track, not the route. */
export function drivenFold(workspace: Workspace, goTo: GoTo): TemplateResult {
  const { track, field, exports, shown } = workspace;
  const { review, live } = field;
  const { file, log } = track;
  const absence = () => {
    if (live.isOn) return "It is compared with the plan when you stop listening.";
    if (log && log.points.length < 2) return "It has too few positions to compare.";
    return log && !log.mission && !shown.isPending && !shown.current
      ? "There is no route to compare it with."
      : undefined;
  };
  const opened = (name: string) => html`
    <div class="row">
      <strong class="label">${name}</strong><span class="grow muted count">${log ? counted(log.points.length, "position") : nothing}</span>
      ${iconButton("close", "Remove the track", () => track.remove(), !live.isOn)}
    </div>
    ${review.current ? findings(review.current, workspace, goTo) : html`<p class="muted">${absence()}</p>`}
    ${retryButton(review, "Compare with the plan")} ${backToStart(workspace)}`;
  return fieldFold(
    "driven-track",
    "Driven track",
    file && (live.isOn && file.is_recorded ? "recording" : file.is_recorded ? "recorded" : "opened"),
    html`
      ${file ? opened(file.name) : html`<p class="muted">Compares a GPX, CSV or NMEA log with the plan. A run that is recorded here is compared too.</p>`}
      <div class="row">
        ${live.isOn ? nothing : pickButton(html`${icon("open")} Open a track`, (files) => files[0] && workspace.read({ track: files }), "grow")}
        ${file?.is_recorded ? html`<button class="grow" @click=${() => exports.recording()}>${icon("download")} Track CSV</button>` : nothing}
      </div>`,
  );
}
