import { html, nothing, svg, type TemplateResult } from "lit";
import { inputValue } from "../../ui/parts.ts";
import type { Layers } from "../map/layers.ts";
import { LEGEND, type Rgb } from "../map/palette.ts";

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

/** The card on the map. */
export function layersCard(
  layers: Layers,
  hasImagery: boolean,
  onChange: (change: Partial<Layers>) => void,
  onChooseImagery: (key: string) => void,
): TemplateResult {
  const offered = hasImagery ? layers.offered : {};
  const toggle = (key: "hillshade" | "drivability", name: string) =>
    html`<label class="row"><input type="checkbox" .checked=${layers[key]} @change=${() => onChange({ [key]: !layers[key] })} />${name}</label>`;
  const choices = [...Object.entries(offered).map(([key, { name }]) => [key, name]), ["none", "No imagery"]];
  return html`
    <div class="card layers" role="group" aria-label="Map layers">
      ${
        choices.length > 1
          ? html`<select aria-label="Imagery" @change=${(event: Event) => onChooseImagery(inputValue(event))}>
            ${choices.map(([key, name]) => html`<option value=${key} .selected=${key === layers.imagery}>${name}</option>`)}
          </select>`
          : nothing
      }
      ${toggle("hillshade", "Hillshade")} ${toggle("drivability", "Drivability")}
      ${layers.drivability ? drivabilityLegend() : nothing}
    </div>`;
}
