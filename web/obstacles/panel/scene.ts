import { html, nothing, type TemplateResult } from "lit";
import { withLabels } from "../../ui/labels.ts";
import { icon, menuField, onSubmit, warningNotices } from "../../ui/parts.ts";
import { LABELS } from "../choices.ts";
import { SIZES, type Workspace } from "../workspace.ts";
import { numberField } from "./controls.ts";

function terrainRow(workspace: Workspace, offersSite: boolean): TemplateResult {
  const { site, choices, opening } = workspace;
  const names = {
    built_in: "Built-in canyons (synthetic)",
    site: choices.site && site ? site.name : "The site open in Route",
  };
  const pick = (name: string) => (name === "site" ? workspace.useSite() : workspace.useBuiltIn());
  const isSite = choices.site !== "";
  if (!offersSite) return html`<p class="muted">${names.built_in}</p>`;
  return html`
    <div class="row terrain edits" aria-busy=${opening.isRunning}>
      ${menuField("Terrain", names, isSite ? "site" : "built_in", pick)}
      ${isSite ? html`<button title="Take the site that Route has open now" @click=${() => workspace.useSite()}>Refresh</button>` : nothing}
    </div>`;
}

export function sceneSection(workspace: Workspace, offersSite: boolean): TemplateResult {
  const { choices, site, failure, isStale, shown } = workspace;
  const sizes = [...SIZES.filter((size) => size < workspace.largestSize), workspace.largestSize, choices.size];
  const isOtherSite = choices.site && site && site.id !== choices.site;
  return html`
    <section class="stack" aria-labelledby="scene-title">
      <div class="row spread">
        <h2 id="scene-title">Scene</h2>
        ${choices.start || choices.goal ? html`<button class="quiet edits" @click=${() => workspace.choose({ start: "", goal: "" })}>Reset start and goal</button>` : nothing}
      </div>
      ${terrainRow(workspace, offersSite)}
      <p class="viewing">${choices.size} × ${choices.size} cells, seed ${choices.seed}, index ${choices.index}</p>
      <div class="numbers edits">
        ${menuField("Size (cells)", Object.fromEntries(sizes.map((size) => [size, String(size)])), String(choices.size), (size) => workspace.choose({ size: Number(size) }))}
        ${numberField(workspace, "seed", 1)} ${numberField(workspace, "index", 1)}
        <button @click=${() => workspace.choose({ index: workspace.choices.index + 1 })}>Next</button>
      </div>
      ${shown?.choices.splits ? html`<p class="muted split">This scene is in the split <b>${shown.scene.split}</b>.</p>` : nothing}
      ${warningNotices(shown?.scene.warnings.map((warning) => withLabels(warning, LABELS)))}
      ${warningNotices(isOtherSite ? ["This scene was made on another site than the one open in Route, so the ground and the routes differ."] : [])}
      ${isStale && !failure ? html`<button @click=${() => workspace.make()}>Make the scene</button>` : nothing}
    </section>`;
}

export function downloadBar(workspace: Workspace): TemplateResult {
  const isReady = workspace.canExport(workspace.making) && !workspace.saving.isRunning;
  return html`
    <form class="row" @submit=${onSubmit((value) => workspace.save(Number(value("count"))))}>
      <button type="button" class="grow primary" aria-label="Download scene" ?disabled=${!isReady} @click=${() => workspace.save()}>${icon("download")} Download</button>
      <button ?disabled=${!isReady} title="The first scenes of this seed, with these settings">Batch of</button>
      <input name="count" class="count" type="number" min="1" value="20" required aria-label="Scenes in the batch" />
    </form>`;
}
