import { html, nothing, type TemplateResult } from "lit";
import { type Blockage, CairnError, type Position, type Route } from "../../api/index.ts";
import { counted, formatAngle, formatDistance, formatDuration } from "../../ui/format.ts";
import type { Message } from "../../ui/messages.ts";
import { icon, iconButton, warningNotices } from "../../ui/parts.ts";
import { withSettingLabels } from "../settings.ts";
import { describeNarrow, describeSpot, describeViolation, formatMargin, HAZARDS } from "../words.ts";
import type { Workspace } from "../workspace.ts";

/** Brings a place on the route into view. */
export type GoTo = (place: Position & { distance_m: number }) => void;

const MOST_LISTED = 200;

export function placeList<Place extends Parameters<GoTo>[0]>(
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

export function violationList(route: Route, goTo: GoTo): TemplateResult | typeof nothing {
  return placeList("Violations", route.violations, (violation) => describeViolation(violation, route), goTo);
}

export function narrowList({ narrow }: Route, goTo: GoTo): TemplateResult | typeof nothing {
  if (narrow.length === 0) return nothing;
  return html`<details><summary>${counted(narrow.length, "narrow place")}</summary>${placeList("Narrow places", narrow, describeNarrow, goTo)}</details>`;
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

/** Why there is no way through, in short. The Route section has the rest. */
export function noWay({ planning, audit }: Workspace, showDetails: () => void): Message | undefined {
  const { failure, blockage } = planning;
  if (!failure || !blockage || audit.file) return undefined;
  const text = withSettingLabels((failure instanceof CairnError && failure.summary) || failure.message);
  return { tone: "error", text, about: failure, action: { label: "Details", run: showDetails } };
}

/** It stays for as long as the check does. */
export function verdict({ audit }: Workspace, showDetails: () => void): Message | undefined {
  if (!audit.current) return undefined;
  const { violations, length_m, max_side_tilt_deg, margin_m } = audit.current;
  const summary = `over ${formatDistance(length_m)}. The worst side tilt is ${formatAngle(max_side_tilt_deg)}. The least margin is ${formatMargin(margin_m)}.`;
  const isPassed = violations.length === 0;
  return {
    tone: isPassed ? "passed" : "error",
    text: isPassed
      ? html`<b>Passed:</b> no violations ${summary}`
      : html`<b>Failed:</b> ${counted(violations.length, "violation")} ${summary}`,
    action: { label: "Details", run: showDetails },
    onDismiss: () => audit.close(),
  };
}

export function auditSection(workspace: Workspace, goTo: GoTo): TemplateResult | typeof nothing {
  const { audit } = workspace;
  const { file, current: route } = audit;
  if (!file) return nothing;
  const useAsWaypoints = () => {
    audit.close();
    void workspace.read({ waypoints: [file] });
  };
  return html`
    <section class="stack audit" aria-labelledby="audit-title">
      <div class="row spread"><h2 id="audit-title">Route check</h2>${iconButton("close", "Close the check", () => audit.close())}</div>
      <strong class="label">${file.name}</strong>
      ${route?.logged_time_s ? html`<p class="muted">Its log took ${formatDuration(route.logged_time_s)}, where this rover would take ${formatDuration(route.time_s)}.</p>` : nothing}
      ${route ? [violationList(route, goTo), narrowList(route, goTo), worstSpots(route, goTo)] : nothing}
      ${warningNotices(route?.warnings.map(withSettingLabels))}
      <div class="row">
        <button class="grow" ?disabled=${!workspace.canExport(audit)} @click=${() => workspace.exports.route("check.html")}>${icon("download")} Report</button>
        <button class="grow" @click=${useAsWaypoints}>Use as waypoints</button>
      </div>
    </section>`;
}
