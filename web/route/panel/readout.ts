// The live position's figures, large enough for a phone at arm's length.
import { html, nothing, type TemplateResult } from "lit";
import type { Headway } from "../../api/index.ts";
import { formatDistance, formatDuration } from "../../ui/format.ts";
import type { Live } from "../state/live.ts";
import { formatMargin } from "../words.ts";
import type { Workspace } from "../workspace.ts";

const WAITING = {
  connecting: "Connecting…",
  live: "Waiting for a fix…",
  stale: "Waiting for a fix…",
  no_fix: "No fix yet",
  reconnecting: "Reconnecting…",
};
const LOST = {
  connecting: "Reconnecting",
  live: "Stale fix",
  stale: "Stale fix",
  no_fix: "Fix lost",
  reconnecting: "Reconnecting",
};
const STANDINGS = { inside: "Inside it", doubtful: "May be past it", outside: "Past it" };

function signal(
  { status: { state, message }, fix, freshFix, ageS = 0, headway }: Live,
  { plan, audit }: Workspace,
): TemplateResult {
  if (freshFix) {
    const next = audit.file ? null : (headway?.next ?? null);
    const target = next === null ? "" : ` · Next: ${next + 1} ${plan.waypoints[next]?.label ?? ""}`;
    const accuracy =
      freshFix.accuracy_m === null ? "accuracy unknown" : `±${formatDistance(Math.max(freshFix.accuracy_m, 0.1))}`;
    return html`<p class="signal"><b role="status">Live</b> <span>${accuracy}${target}</span></p>`;
  }
  const age = ageS < 60 ? `${Math.round(ageS)} s` : formatDuration(ageS);
  return html`
    <p class="signal ${fix ? "lost" : "waiting"}">
      <b role="status">${(fix ? LOST : WAITING)[state]}</b>${fix ? `: last fix ${age} ago` : nothing} <small>${message}</small>
    </p>`;
}

function figures(headway: Headway, live: Live, budgetS?: number): TemplateResult {
  const { cross_track_m, margin_m, standing, narrow, time_left_s, length_left_m } = headway;
  const isFresh = Boolean(live.freshFix);
  // Always two lines of detail, so that the buttons below stay still.
  const figure = (name: string, value: string, [first, second]: string[], tone = "") =>
    html`<div class=${isFresh ? tone : ""}><dt>${name}</dt><dd><b>${value}</b> <span>${first}</span> <span>${second}</span></dd></div>`;
  const allowedS = budgetS === undefined ? undefined : Math.max(0, budgetS - live.timeUsedS);
  const ahead = narrow ? (narrow.ahead_m > 0 ? formatDistance(narrow.ahead_m) : "Now") : "None";
  const narrowness = narrow
    ? [`Margin ${formatMargin(narrow.margin_m)}`, `For ${formatDistance(narrow.length_m)}`]
    : [];
  const left = [
    `${formatDistance(length_left_m)} to go`,
    allowedS === undefined ? "" : `Budget ${formatDuration(allowedS)}`,
  ];
  return html`
    <dl class=${isFresh ? "" : "old"}>
      ${figure("Off the line", formatDistance(cross_track_m), [`Margin ${formatMargin(margin_m)}`, STANDINGS[standing]], standing)}
      ${figure("Next narrow", ahead, narrowness, narrow?.ahead_m === 0 ? "doubtful" : "")}
      ${figure("Time left", formatDuration(time_left_s), left, time_left_s > (allowedS ?? Infinity) ? "outside" : "")}
    </dl>`;
}

export function readout(workspace: Workspace): TemplateResult | typeof nothing {
  const { field, plan, shown } = workspace;
  const { live } = field;
  if (!live.isOn) return nothing;
  const { headway, searched, failure } = live;
  const obstacle = live.obstacle();
  const absence = shown.isPending ? "Planning…" : shown.current ? failure?.message : "There is no route to follow.";
  const canEndSearch = searched !== undefined && live.obstacle(searched) === undefined;
  return html`
    <section class="readout" aria-label="Live readout">
      ${signal(live, workspace)} ${headway ? figures(headway, live, plan.time_budget_s) : html`<p class="muted">${absence}</p>`}
      <div class="row">
        <button class="grow primary" ?disabled=${obstacle !== undefined} @click=${() => live.replan()}>${(live.freshFix && obstacle) || "Replan from here"}</button>
        ${canEndSearch ? html`<button title="Ends this search, and replans for the rest" @click=${() => live.replan(searched)}>Found it</button>` : nothing}
        <button @click=${() => live.stop()}>Stop</button>
      </div>
    </section>`;
}
