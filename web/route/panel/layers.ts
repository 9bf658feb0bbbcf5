import { html, nothing, svg, type TemplateResult } from "lit";
import { inputValue } from "../../ui/parts.ts";
import { LEGEND, type Rgb } from "../map/palette.ts";
import { FRICTION, frictionLevel, type PictureStyle, SHADOW } from "../map/picture-layer.ts";
import type { Workspace } from "../workspace.ts";
import { checkbox } from "./inputs.ts";

export function drivabilityLegend(): TemplateResult {
  return legendOf(LEGEND);
}

export function legendOf(entries: { name: string; colour: Rgb }[]): TemplateResult {
  const swatches = entries.map(
    ({ name, colour }) =>
      html`<li class="row"><svg viewBox="0 0 10 10" aria-hidden="true">${svg`<rect width="10" height="10" rx="2" fill="rgb(${colour.join(" ")})" />`}</svg>${name}</li>`,
  );
  return html`<ul class="legend muted">${swatches}</ul>`;
}

/** A ramp between two levels, as it looks over the ground. */
function shades({ rgbaOf }: PictureStyle, levels: number[], [low, high]: string[]): TemplateResult {
  const colours = levels
    .map(rgbaOf)
    .map(([red, green, blue, alpha = 0]) => `rgb(${red} ${green} ${blue} / ${alpha / 255})`);
  return html`<p class="row shades">${low}<i class="ramp grow" .style=${`background: linear-gradient(90deg, ${colours}), #e2d2b6`}></i>${high}</p>`;
}

function frictionKey(mostFactor: number): TemplateResult {
  return html`<div class="legend muted">${shades(FRICTION, [1, frictionLevel(mostFactor)], ["×1", `×${+mostFactor.toPrecision(3)}`])}</div>`;
}

function shadowKey(leastLossDb: number): TemplateResult {
  const lossesDb = [leastLossDb, Math.max(40, leastLossDb + 10)];
  return html`
    <div class="legend muted">
      ${shades(
        SHADOW,
        lossesDb,
        lossesDb.map((lossDb) => `${lossDb} dB`),
      )}
      <p><i class="key dark-key"></i>Route out of contact</p>
    </div>`;
}

/** The card on the map. `isExploring` while the map shows the world. */
export function layersCard(workspace: Workspace, isExploring: boolean): TemplateResult {
  const { layers, site, plan, isSynthetic, onChange } = workspace;
  const hasGaps = workspace.shownRoute?.stops.some(({ search }) => search?.uncovered.length);
  const offered = isExploring || (site?.center && !isSynthetic) ? layers.offered : {};
  const toggle = (key: "hillshade" | "drivability" | "friction" | "shadow", name: string, legend?: () => unknown) => {
    const change = (isOn: boolean) => {
      layers[key] = isOn;
      onChange();
    };
    return [checkbox(name, layers[key], change), layers[key] ? legend?.() : nothing];
  };
  const choices = [...Object.entries(offered).map(([key, { name }]) => [key, name]), ["none", "No imagery"]];
  return html`
    <div class="card layers" role="group" aria-label="Map layers">
      ${
        choices.length > 1
          ? html`<select aria-label="Imagery" @change=${(event: Event) => workspace.chooseImagery({ imagery: inputValue(event) })}>
            ${choices.map(([key, name]) => html`<option value=${key} .selected=${key === layers.imagery}>${name}</option>`)}
          </select>`
          : nothing
      }
      ${toggle("hillshade", "Hillshade")} ${toggle("drivability", "Drivability", drivabilityLegend)}
      ${site?.friction ? toggle("friction", "Friction", () => frictionKey(site.friction?.max_factor ?? 1)) : nothing}
      ${plan.radio ? toggle("shadow", "Radio shadow", () => shadowKey(plan.radio?.max_loss_db ?? 6)) : nothing}
      ${hasGaps ? html`<p class="legend muted row"><i class="dot uncovered-key"></i>Not searched</p>` : nothing}
    </div>`;
}
