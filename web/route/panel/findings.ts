import { html, nothing, type TemplateResult } from "lit";
import type { Blockage, Position, Route, Violation } from "../../api/index.ts";
import { formatAngle, formatDistance } from "../../ui/format.ts";
import { errorNotice, icon, iconButton, warningNotices } from "../../ui/parts.ts";
import { describeSpot, HAZARDS } from "../words.ts";
import type { Workspace } from "../workspace.ts";
import { withSettingLabels } from "./rover.ts";

/** Brings a place on the route into view. */
export type GoTo = (place: Position & { distance_m: number }) => void;

const MOST_LISTED = 200;

function placeList<Place extends Parameters<GoTo>[0]>(
  label: string,
  places: Place[],
  describe: (place: Place) => string,
  goTo: GoTo,
): TemplateResult | typeof nothing {
  if (places.length === 0) return nothing;
  const item = (place: Place) =>
    html`<li><button @click=${() => goTo(place)}><span>${describe(place)}</span><span class="muted">at ${formatDistance(place.distance_m)}</span></button></li>`;
  return html`<ul class="choices" aria-label=${label}>${places.slice(0, MOST_LISTED).map(item)}</ul>`;
}

function describeViolation({ kind, value, zone }: Violation, { zones }: Route): string {
  const detail =
    zone !== null
      ? zones[zone]?.name
      : value !== null && (kind === "step" ? `${value.toFixed(2)} m` : formatAngle(value));
  return detail ? `${HAZARDS[kind].name}: ${detail}` : HAZARDS[kind].name;
}

export function violationList(route: Route, goTo: GoTo): TemplateResult | typeof nothing {
  return placeList("Violations", route.violations, (violation) => describeViolation(violation, route), goTo);
}

export function worstSpots(route: Route, goTo: GoTo): TemplateResult | typeof nothing {
  if (route.worst.length === 0) return nothing;
  return html`<details><summary>Worst spots</summary>${placeList("Worst spots", route.worst, describeSpot, goTo)}</details>`;
}

export function blockageLegend({ causes }: Blockage): TemplateResult {
  const cause = ({ kind, share }: Blockage["causes"][number]) =>
    html`<li class="row"><i class="dot" .style=${`background: ${HAZARDS[kind].colour}`}></i><span class="grow">${HAZARDS[kind].name}</span>${Math.round(100 * share)}%</li>`;
  return html`
    <div class="echo stack">
      <p class="muted">The rover can reach the blue ground. The dots are where it is cut off:</p>
      <ul class="causes" aria-label="What blocks the edge">${causes.filter(({ share }) => share >= 0.005).map(cause)}</ul>
    </div>`;
}

function verdict({ violations, length_m, max_side_tilt_deg }: Route): TemplateResult {
  const summary = `over ${formatDistance(length_m)}. The worst side tilt is ${formatAngle(max_side_tilt_deg)}.`;
  const count = violations.length;
  return count === 0
    ? html`<p class="notice passed">${icon("check")}<span><b>Passed:</b> no violations ${summary}</span></p>`
    : html`<p class="notice error">${icon("warning")}<span><b>Failed:</b> ${count} violation${count === 1 ? "" : "s"} ${summary}</span></p>`;
}

export function auditSection(workspace: Workspace, goTo: GoTo): TemplateResult | typeof nothing {
  const { audit } = workspace;
  const { file, route } = audit;
  if (!file) return nothing;
  const useAsWaypoints = () => {
    audit.close();
    void workspace.readWaypoints(file.data);
  };
  return html`
    <section class="stack audit" aria-labelledby="audit-title" aria-live="polite">
      <div class="row spread"><h2 id="audit-title">Route check</h2>${iconButton("close", "Close the check", () => audit.close())}</div>
      <strong class="label">${file.name}</strong>
      ${route ? [verdict(route), violationList(route, goTo), worstSpots(route, goTo)] : nothing}
      ${warningNotices(route?.warnings.map(withSettingLabels))} ${errorNotice(audit.error, withSettingLabels)}
      <div class="row">
        <button class="grow" ?disabled=${!route} @click=${() => workspace.save("check.html", route)}>${icon("download")} Report</button>
        <button class="grow" @click=${useAsWaypoints}>Use as waypoints</button>
      </div>
    </section>`;
}
