import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { CairnError, type CrsEntry, type HeightUnit, type SiteInfo, type TerrainOptions } from "../../api/index.ts";
import { inputValue, onSubmit } from "../../ui/parts.ts";
import { Task } from "../../ui/task.ts";
import type { Workspace } from "../workspace.ts";

const HEIGHT_UNITS = { "": "As in the file", m: "Metres", ft: "International feet", "us-ft": "US survey feet" };

/** Failures that an option here can cure. */
const CURABLE = ["too_large", "bad_crs", "bad_setting", "bad_usage"];

/** The core checks how many there are, and says what is wrong. */
function numbersIn<T extends number[]>(text: string): T | undefined {
  return text
    ? (text
        .replaceAll("−", "-")
        .split(/[\s,;]+/)
        .map(Number) as T)
    : undefined;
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
      `${points.total.toLocaleString("en")}, with ground every ${points.ground_spacing_m.toFixed(1)} m; ${points.dropped.toLocaleString("en")} dropped`,
    Assumed: assumptions.join(" "),
  };
  return html`<dl class="facts">${Object.entries(rows).map(([name, value]) => (value ? html`<dt>${name}</dt><dd>${value}</dd>` : nothing))}</dl>`;
}

/** What Cairn made of the file, and the means to correct it. */
export class TerrainOptionsFold {
  readonly #search: Task;
  #systems: CrsEntry[] = [];

  constructor(private readonly workspace: Workspace) {
    this.#search = new Task(workspace.onChange);
  }

  render(): TemplateResult | typeof nothing {
    const { site, origin, attempt, loading } = this.workspace;
    if (!attempt) return nothing;
    const isCurable = loading.error instanceof CairnError && CURABLE.includes(loading.error.code);
    // After any other failure, the options are those of the site still on the map.
    const subject = isCurable || !origin ? attempt.origin : origin;
    const options = subject === attempt.origin ? attempt.options : this.workspace.options;
    const apply = onSubmit((value) =>
      this.workspace.open(subject, {
        crs: value("crs") || undefined,
        z_unit: (value("z_unit") as HeightUnit) || undefined,
        cell_m: value("cell_m") ? Number(value("cell_m")) : undefined,
        bounds: numbersIn(value("bounds")),
        offset_m: numbersIn(value("offset_m")),
        ignore_classes: numbersIn(value("ignore_classes")),
      }),
    );
    return html`
      <details ?open=${isCurable || site?.crs === null}>
        <summary>${subject === origin || !isCurable ? "Details and corrections" : "Try that file with other settings"}</summary>
        <form class="stack" @submit=${apply}>
          ${site && subject === origin ? facts(site) : nothing} ${keyed(options, this.#fields(options))}
          <button>Load again</button>
        </form>
      </details>`;
  }

  #fields(options: TerrainOptions): TemplateResult {
    const list = (label: string, name: "bounds" | "offset_m" | "ignore_classes", placeholder: string) =>
      html`<label class="field">${label}<input name=${name} value=${options[name]?.join(", ") ?? ""} placeholder=${placeholder} /></label>`;
    return html`
      <label class="field">Coordinate system
        <input name="crs" value=${options.crs ?? ""} placeholder="Search: nad83 utm 12n, utah, 26912" autocomplete="off"
          @input=${(event: Event) => this.#find(inputValue(event))} />
      </label>
      ${this.#systems.length > 0 ? html`<ul class="choices" aria-label="Matching systems">${this.#systems.map((entry) => this.#choice(entry))}</ul>` : nothing}
      <div class="fields">
        <label class="field">Height unit
          <select name="z_unit">
            ${Object.entries(HEIGHT_UNITS).map(([unit, name]) => html`<option value=${unit} ?selected=${unit === options.z_unit}>${name}</option>`)}
          </select>
        </label>
        <label class="field">Cell size (m)<input name="cell_m" type="number" step="any" value=${options.cell_m ?? ""} placeholder="Automatic" /></label>
        ${list("Move east, north (m)", "offset_m", "0, 0")} ${list("Ignore LAS classes", "ignore_classes", "None")}
      </div>
      ${list("Crop to two corners", "bounds", "lat, lon, lat, lon")}`;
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
      async () => (query.trim().length > 1 ? this.workspace.planner.findCrs(query) : []),
      (systems) => {
        this.#systems = systems;
      },
    );
  }
}
