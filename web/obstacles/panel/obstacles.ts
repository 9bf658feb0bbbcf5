import { html, nothing, type TemplateResult } from "lit";
import type { Distribution } from "../../api/index.ts";
import { pickButton } from "../../ui/files.ts";
import { formatPercent } from "../../ui/format.ts";
import { menuField } from "../../ui/parts.ts";
import { TYPED, type TypedKey } from "../choices.ts";
import type { Workspace } from "../workspace.ts";
import { EXPONENTS, type NumberKey, numberField, type Scale, slider } from "./controls.ts";

const COVERAGES: Scale = { min: 0, max: 0.9, step: 0.01, show: formatPercent };
const EXTENTS: Scale = { min: 0.01, max: 0.6, step: 0.01, show: formatPercent };

const DISTRIBUTIONS: Record<Distribution, string> = {
  log_uniform: "Log-uniform",
  uniform: "Uniform",
  beta: "Beta",
  exponential: "Exponential",
};

const PARAMETERS: Record<string, TypedKey[]> = { beta: ["a", "b"], exponential: ["lambda"] };

export function obstaclesSection(workspace: Workspace): TemplateResult {
  const { choices } = workspace;
  /** Either slider pushes the other along. */
  const range = (labels: [string, string], low: NumberKey, high: NumberKey, scale: Scale) => [
    slider(labels[0], choices[low], scale, (value) =>
      workspace.choose({ [low]: value, [high]: Math.max(value, choices[high]) }, low),
    ),
    slider(labels[1], choices[high], scale, (value) =>
      workspace.choose({ [high]: value, [low]: Math.min(value, choices[low]) }, high),
    ),
  ];
  // A value that is refused has to be within reach, even where it is not in use.
  const { faults } = workspace.fields;
  const parameters = Object.entries(PARAMETERS).flatMap(([distribution, keys]) =>
    keys.filter((key) => distribution === choices.distribution || key in faults),
  );
  return html`
    <section class="stack" aria-labelledby="obstacles-title">
      <div class="row spread">
        <h2 id="obstacles-title">Obstacles</h2>
        ${pickButton("Open config.yaml", (files) => workspace.openFiles(files), "quiet")}
      </div>
      <div class="pairs">
        ${slider("Coverage up to", choices.ratio_max, COVERAGES, (ratio_max) => workspace.choose({ ratio_max }, "coverage"))}
        ${menuField<string>("Distribution of n", DISTRIBUTIONS, choices.distribution, (distribution) => workspace.choose({ distribution }))}
        ${range(["Smallest shape", "Largest shape"], "min_ratio", "max_ratio", EXTENTS)}
        ${range(["Lowest exponent n", "Highest exponent n"], "n_min", "n_max", EXPONENTS)}
        ${parameters.map((key) => numberField(workspace, key))}
      </div>
      <details>
        <summary>Advanced</summary>
        <div class="pairs">
          ${menuField<string>("Corners", { cut: "May be cut", strict: "Strict" }, choices.corners, (corners) => workspace.choose({ corners }))}
          ${numberField(workspace, "pixel_size_m")}
          ${menuField<string>("Obstacles are", { blocked: "Blocked", penalty: "Raised ground" }, choices.policy, (policy) => workspace.choose({ policy }))}
          ${numberField(workspace, "rounds", 1)}
          ${workspace.fields.labelled({ name: "splits", label: TYPED.splits, value: choices.splits, placeholder: "train=80,test=20", onCommit: (splits) => workspace.choose({ splits: splits.trim() }) })}
          ${numberField(workspace, "min_relief_m")}
          ${choices.policy === "penalty" || faults.penalty ? numberField(workspace, "penalty") : nothing}
        </div>
      </details>
    </section>`;
}
