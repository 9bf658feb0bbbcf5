import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { CairnError, type CrsEntry, type HeightUnit, type SiteInfo, type TerrainOptions } from "../../api/index.ts";
import { inputError, inputValue, onSubmit } from "../../ui/parts.ts";
import { Task } from "../../ui/task.ts";
import type { Workspace } from "../workspace.ts";

const HEIGHT_UNITS = { "": "As in the file", m: "Metres", ft: "International feet", "us-ft": "US survey feet" };

/** Failures that an option here can cure. */
const CURABLE = ["too_large", "bad_crs", "bad_setting", "bad_usage"];

/** For each list: its label, an example, and how many numbers it has where that is fixed. */
const LISTS = {
  offset_m: { label: "Move east, north (m)", placeholder: "0, 0", count: 2 },
  ignore_classes: { label: "Ignore LAS classes", placeholder: "None", count: undefined },
  bounds: { label: "Crop to two corners", placeholder: "lat, lon, lat, lon", count: 4 },
};
type ListName = keyof typeof LISTS;

const NO_OPTIONS: TerrainOptions = {};

export function numbersIn<T extends number[]>(text: string): T | undefined {
  return text.match(/[^\s,;]+/g)?.map((word) => Number(word.replace("−", "-"))) as T | undefined;
}

function faultIn(name: ListName, text: string): string | undefined {
  const { count, placeholder } = LISTS[name];
  const numbers = numbersIn(text);
  if (!numbers) return undefined;
  if (count)
    return numbers.length === count && numbers.every(Number.isFinite)
      ? undefined
      : `Give ${count} numbers: ${placeholder}.`;
  return numbers.every(Number.isInteger) ? undefined : "Give whole numbers, such as 6, 9.";
}

function facts({ crs_name, datum, height_m, points, known_share, assumptions }: SiteInfo): TemplateResult {
  const accuracy =
    datum?.accuracy_m === null ? ", of unknown accuracy" : datum?.accuracy_m ? `, good to ${datum.accuracy_m} m` : "";
  const rows = {
    System: crs_name,
    "Datum shift": datum && datum.operation + accuracy,
    Heights: `${height_m[0].toFixed(1)} to ${height_m[1].toFixed(1)} m, ${Math.round(100 * known_share)}% of the ground known`,
    Points:
      points &&
      `${points.total.toLocaleString("en")}, with ground every ${points.ground_spacing_m.toFixed(points.ground_spacing_m < 0.2 ? 2 : 1)} m; ${points.dropped.toLocaleString("en")} dropped`,
    Noise:
      points?.noise_m &&
      points.smallest_step_m &&
      `${(100 * points.noise_m).toFixed(1)} cm; the smallest step that shows is ${points.smallest_step_m.toFixed(2)} m`,
    Assumed: assumptions.join(" "),
  };
  return html`<dl class="facts">${Object.entries(rows).map(([name, value]) => (value ? html`<dt>${name}</dt><dd>${value}</dd>` : nothing))}</dl>`;
}

/** What Cairn made of the file, and the means to correct it. */
export class TerrainOptionsFold {
  readonly #search: Task;
  /** Undefined until there is something to search for. */
  #systems?: CrsEntry[];
  #options?: TerrainOptions;
  #faults: Partial<Record<ListName, string>> = {};

  constructor(private readonly workspace: Workspace) {
    this.#search = new Task(workspace.onChange);
  }

  render(): TemplateResult | typeof nothing {
    const { site, terrain, sources, attempt, opening, onChange } = this.workspace;
    const isCurable = opening.error instanceof CairnError && CURABLE.includes(opening.error.code);
    // After any other failure, the options are those of the site still on the map.
    const failed = isCurable || !terrain ? attempt : undefined;
    const source = terrain && sources.of(terrain);
    const request = failed ?? (source && { source, options: terrain.options, isCorrection: true });
    if (!request && !site) return nothing;
    const isOfSite = !failed || failed.isCorrection;
    const options = request?.options ?? NO_OPTIONS;
    const apply = onSubmit((value) => {
      const faults = (Object.keys(LISTS) as ListName[]).map((name) => [name, faultIn(name, value(name))]);
      this.#faults = Object.fromEntries(faults);
      onChange();
      if (!request || faults.some(([, fault]) => fault)) return;
      const chosen: TerrainOptions = {
        crs: value("crs") || undefined,
        z_unit: (value("z_unit") as HeightUnit) || undefined,
        cell_m: value("cell_m") ? Number(value("cell_m")) : undefined,
        bounds: numbersIn(value("bounds")),
        offset_m: numbersIn(value("offset_m")),
        ignore_classes: numbersIn(value("ignore_classes")),
      };
      void this.workspace.openTerrain({ ...request, options: chosen });
    });
    if (options !== this.#options) [this.#options, this.#faults] = [options, {}];
    return html`
      <details ?open=${isCurable || site?.crs === null}>
        <summary>${isOfSite || !isCurable ? "Details and corrections" : "Try that file with other settings"}</summary>
        <form class="stack" @submit=${apply}>
          ${site && isOfSite ? facts(site) : nothing}
          ${
            request
              ? html`${keyed(options, this.#fields(options))}<button>Load again</button>`
              : html`<p class="muted">This browser keeps the site, but not the files that it was made from. To correct or crop it, open them again.</p>`
          }
        </form>
      </details>`;
  }

  #fields(options: TerrainOptions): TemplateResult {
    const list = (name: ListName) => html`
      <label class="field">${LISTS[name].label}
        <input name=${name} value=${options[name]?.join(", ") ?? ""} placeholder=${LISTS[name].placeholder} aria-invalid=${Boolean(this.#faults[name])} />
      </label>
      ${inputError(this.#faults[name])}`;
    return html`
      <label class="field">Coordinate system
        <input name="crs" value=${options.crs ?? ""} placeholder="Search: nad83 utm 12n, utah, 26912" autocomplete="off"
          @input=${(event: Event) => this.#find(inputValue(event))} />
      </label>
      ${this.#systems?.length === 0 ? html`<p class="muted" aria-live="polite">No system has all of those words. Try fewer, or give its EPSG code or WKT.</p>` : nothing}
      ${this.#systems?.length ? html`<ul class="choices" aria-label="Matching systems">${this.#systems.map((entry) => this.#choice(entry))}</ul>` : nothing}
      <div class="fields">
        <label class="field">Height unit
          <select name="z_unit">
            ${Object.entries(HEIGHT_UNITS).map(([unit, name]) => html`<option value=${unit} ?selected=${unit === options.z_unit}>${name}</option>`)}
          </select>
        </label>
        <label class="field">Cell size (m)<input name="cell_m" type="number" step="any" value=${options.cell_m ?? ""} placeholder="Automatic" /></label>
        ${list("offset_m")} ${list("ignore_classes")}
      </div>
      ${list("bounds")}`;
  }

  #choice({ code, name, area }: CrsEntry): TemplateResult {
    const choose = (event: Event) => {
      const form = (event.currentTarget as HTMLButtonElement).form as HTMLFormElement;
      (form.elements.namedItem("crs") as HTMLInputElement).value = code;
      void this.#find("");
      form.requestSubmit();
    };
    return html`<li><button type="button" title=${area} @click=${choose}><span>${name}</span><span class="muted">${code}</span></button></li>`;
  }

  #find(query: string): Promise<void> {
    return this.#search.run(
      async () => {
        const { planner } = this.workspace;
        if (query.trim().length < 2 || /^local$|[[=]/i.test(query.trim())) return undefined;
        const found = await planner.findCrs(query);
        // The catalogue writes "WGS 84" and "UTM zone 12N", where people write "wgs84" and "utm12n".
        return found.length > 0 ? found : planner.findCrs(query.replace(/([a-z])[-_]?(\d)/gi, "$1 $2"));
      },
      (systems) => {
        this.#systems = systems;
      },
    );
  }
}
