import { html, nothing, type TemplateResult } from "lit";
import type { Route, Simulation, SimulationOptions } from "../../api/index.ts";
import { counted, formatDistance, formatDuration, formatShare } from "../../ui/format.ts";
import { onSubmit, unfoldInvalid, warningNotices } from "../../ui/parts.ts";
import { withSettingLabels } from "../settings.ts";
import { describeViolation } from "../words.ts";
import type { Workspace } from "../workspace.ts";
import { type GoTo, placeList } from "./findings.ts";

function findings(simulation: Simulation, route: Route, goTo: GoTo): TemplateResult {
  const { breach_share, runs, max_cross_track_m, mean_time_s, breaches, note, warnings } = simulation;
  return html`
    <p class="headline"><b>${formatShare(breach_share)}</b> of ${counted(runs, "run")} break a limit</p>
    <dl class="facts">
      <dt>Furthest off the line</dt><dd>${formatDistance(max_cross_track_m)}</dd>
      <dt>Time, with stops</dt><dd>${formatDuration(mean_time_s)}</dd>
    </dl>
    ${placeList("Where runs break a limit", breaches, (breach) => `${describeViolation(breach, route)}, in ${formatShare(breach.share)}`, goTo)}
    <p class="row muted"><i class="track-key"></i>Safe run ${breach_share > 0 ? html`<i class="track-key breach"></i>Breaks a limit` : nothing}</p>
    ${warningNotices(warnings.map(withSettingLabels))}
    <p class="muted">${note}</p>`;
}

export function rehearsalSection(workspace: Workspace, goTo: GoTo): TemplateResult {
  const { rehearsal, shown, audit } = workspace;
  const start = onSubmit(async (value) => {
    // A setting that was still being typed counts.
    await workspace.settled();
    await workspace.shown.settled();
    const follower = value("follower") as SimulationOptions["follower"];
    await rehearsal.rehearse({ follower, runs: Number(value("runs")), seed: 1 });
  });
  return html`
    <section class="stack rehearsal" aria-labelledby="rehearsal-title">
      <div class="row spread">
        <h2 id="rehearsal-title">Rehearsal</h2>
        ${rehearsal.current ? html`<button class="quiet" @click=${() => rehearsal.clear()}>Clear the tracks</button>` : nothing}
      </div>
      <p class="muted">Drives ${audit.file ? "the route being checked" : "the route"} many times, with a model of an autopilot and of position error.</p>
      <form class="stack" @submit=${start} @invalid=${unfoldInvalid}>
        <details>
          <summary>Rehearsal settings</summary>
          <div class="fields">
            <label class="field">Autopilot
              <select name="follower"><option value="ardupilot">ArduPilot</option><option value="px4">PX4</option></select>
            </label>
            <label class="field">Runs<input name="runs" type="number" min="1" max="1000" value="100" required /></label>
          </div>
        </details>
        <button ?disabled=${!workspace.canExport(shown)}>Rehearse</button>
      </form>
      <div class="stack" aria-live="polite">${rehearsal.current && shown.current ? findings(rehearsal.current, shown.current, goTo) : nothing}</div>
    </section>`;
}
