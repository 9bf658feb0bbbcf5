import { html, nothing, svg, type TemplateResult } from "lit";
import { inputValue } from "../../ui/parts.ts";
import type { Imagery } from "../map/imagery.ts";
import { LEGEND } from "../map/palette.ts";

export interface Layers {
  /** A key of the imagery on offer, or "none". */
  imagery: string;
  hillshade: boolean;
  drivability: boolean;
}

/** The card on the map. `offered` is empty where no imagery matches the site. */
export function layersCard(
  layers: Layers,
  offered: Record<string, Imagery>,
  onChange: (change: Partial<Layers>) => void,
): TemplateResult {
  const toggle = (key: "hillshade" | "drivability", name: string) =>
    html`<label class="row"><input type="checkbox" .checked=${layers[key]} @change=${() => onChange({ [key]: !layers[key] })} />${name}</label>`;
  const choices = [...Object.entries(offered).map(([key, { name }]) => [key, name]), ["none", "No imagery"]];
  const swatches = LEGEND.map(
    ({ name, colour }) =>
      html`<li class="row"><svg viewBox="0 0 10 10" aria-hidden="true">${svg`<rect width="10" height="10" rx="2" fill="rgb(${colour.join(" ")})" />`}</svg>${name}</li>`,
  );
  return html`
    <div class="card layers" role="group" aria-label="Map layers">
      ${
        choices.length > 1
          ? html`<select aria-label="Imagery" @change=${(event: Event) => onChange({ imagery: inputValue(event) })}>
            ${choices.map(([key, name]) => html`<option value=${key} ?selected=${key === layers.imagery}>${name}</option>`)}
          </select>`
          : nothing
      }
      ${toggle("hillshade", "Hillshade")} ${toggle("drivability", "Drivability")}
      ${layers.drivability ? html`<ul class="legend muted">${swatches}</ul>` : nothing}
    </div>`;
}
