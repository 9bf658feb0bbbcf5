import { html, nothing, type TemplateResult } from "lit";
import type { Spread, Stress } from "../../api/index.ts";
import { formatChange, formatDistance, formatPercent } from "../../ui/format.ts";
import { onSubmit, unfoldInvalid, warningNotices } from "../../ui/parts.ts";
import { heatColour } from "../map/heat-layer.ts";
import { withSettingLabels } from "../settings.ts";
import type { Workspace } from "../workspace.ts";

const BARS = 16;

function histogram({ outcomes }: Stress, { min, max }: Spread): TemplateResult | typeof nothing {
  if (max === min) return nothing;
  const bars = outcomes.flatMap(({ detour }) =>
    detour === null ? [] : Math.min(Math.floor((BARS * (detour - min)) / (max - min)), BARS - 1),
  );
  const counts = Array.from({ length: BARS }, (_, bar) => bars.filter((each) => each === bar).length);
  const edge = (bar: number) => formatChange(min + ((max - min) * bar) / BARS);
  const column = (count: number, bar: number) =>
    html`<i .style=${`height: ${(100 * count) / Math.max(...counts)}%`} title="${edge(bar)} to ${edge(bar + 1)}: ${count}"></i>`;
  return html`
    <div>
      <div class="histogram" role="img" aria-label="How the detours are spread">${counts.map(column)}</div>
      <p class="row spread muted"><span>${formatChange(min)}</span><span>Detour</span><span>${formatChange(max)}</span></p>
    </div>`;
}

function findings(stress: Stress): TemplateResult {
  const { reachable_share, trials, legs, detour, length_m } = stress;
  const extra = (share: number) => `${formatChange(share)}, ${formatDistance(Math.abs(share) * length_m)}`;
  const cutLeg = ({ from, to, reachable_share: share }: Stress["legs"][number]) =>
    share < 1 ? html`<dt>Leg ${from + 1} → ${to + 1}</dt><dd>Cut in ${formatPercent(1 - share)}</dd>` : nothing;
  const ramp = [0, 0.1, 0.25, 0.5, 0.75, 1].map((share) => `rgb(${heatColour(share).slice(0, 3)}) ${100 * share}%`);
  return html`
    <p class="headline reachable-share"><b>${formatPercent(reachable_share, trials > 100 ? 1 : 0)}</b> of ${trials} trials still reach every target</p>
    <dl class="facts">
      ${legs.map(cutLeg)}
      ${
        detour
          ? html`<dt>Median detour</dt><dd>${extra(detour.median)}</dd>
            <dt>Nine in ten under</dt><dd>${extra(detour.p90)}</dd>
            <dt>Worst</dt><dd>${extra(detour.max)}</dd>`
          : nothing
      }
    </dl>
    ${detour ? histogram(stress, detour) : nothing}
    <p class="row muted">
      Few routes<i class="ramp grow" .style=${`background: linear-gradient(90deg, ${ramp})`}></i>All
      ${reachable_share < 1 ? html`<i class="dot cut"></i>Cut here` : nothing}
    </p>
    ${warningNotices(stress.warnings.map(withSettingLabels))}`;
}

export function stressSection(workspace: Workspace): TemplateResult {
  const { stress, planning } = workspace;
  const field = (label: string, name: string, value: number, max?: number) =>
    html`<label class="field">${label}<input name=${name} type="number" min="0" max=${max ?? nothing} step="any" value=${value} required /></label>`;
  const start = onSubmit((value) => {
    const number = (name: string) => Number(value(name));
    void stress.test({
      trials: number("trials"),
      seed: number("seed"),
      coverage: number("percent") / 100,
      min_size_m: number("min_size_m"),
      max_size_m: number("max_size_m"),
    });
  });
  return html`
    <section class="stack stress" aria-labelledby="stress-title">
      <div class="row spread">
        <h2 id="stress-title">Stress test</h2>
        ${stress.current ? html`<button class="quiet" @click=${() => stress.clear()}>Clear the results</button>` : nothing}
      </div>
      <p class="muted">A survey misses the rocks that came after it. This drops random ones on the site, and replans among them.</p>
      <form class="stack" @submit=${start} @invalid=${unfoldInvalid}>
        <details>
          <summary>Rocks and trials</summary>
          <div class="fields">
            ${field("Coverage (%)", "percent", 10, 50)} ${field("Rocks from (m)", "min_size_m", 1)} ${field("Rocks up to (m)", "max_size_m", 4)}
            ${field("Trials", "trials", 100)} ${field("Seed", "seed", 1)}
          </div>
        </details>
        <button ?disabled=${!workspace.canExport(planning)}>Run test</button>
      </form>
      <div class="stack" aria-live="polite">${stress.current ? findings(stress.current) : nothing}</div>
    </section>`;
}
