import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { Configuration } from "../api/index.ts";
import { counted } from "../ui/format.ts";
import { inputValue } from "../ui/parts.ts";
import type { Preview } from "./preview.ts";
import { sceneFigure } from "./scene.ts";
import type { Workspace } from "./workspace.ts";

const LEAST_CARD_WIDTH_PX = 176;
const ROW_HEIGHT_PX = 212;
const MOST_FACTS = 3;

function shortText(value: unknown): string {
  if (typeof value === "number") return Number.isInteger(value) ? String(value) : String(Number(value.toPrecision(4)));
  return typeof value === "string" ? value.replace(/^.*\/(?=.)/, "") : JSON.stringify(value);
}

/** The plain values that were set last, which are those that were varied. A picture shows the rest. */
function factsOf({ parameters }: Configuration, count: number): TemplateResult[] {
  const plain = Object.entries(parameters).filter(
    ([, value]) => typeof value !== "object" && !/\.stl$/.test(`${value}`),
  );
  return plain
    .slice(-count)
    .map(([key, value]) => html`<span class="fact"><span>${key}</span> <span>${shortText(value)}</span></span>`);
}

export function summaryOf({ path_length_m, obstacles }: Configuration): string {
  const length = path_length_m === undefined ? [] : [`${path_length_m.toFixed(1)} m`];
  return [...length, ...(obstacles.length > 0 ? [counted(obstacles.length, "obstacle")] : [])].join(" · ");
}

/** Every configuration, of which only the rows in sight are in the DOM. */
export class Gallery {
  #list?: HTMLElement;
  #matches?: { names: string[]; filter: string; indices: number[] };
  readonly #observer: ResizeObserver;

  constructor(
    private readonly workspace: Workspace,
    private readonly onChange: () => void,
  ) {
    this.#observer = new ResizeObserver(onChange);
  }

  attach(list: HTMLElement): void {
    if (list === this.#list) return;
    this.#list = list;
    this.#observer.observe(list);
  }

  detach(): void {
    this.#list = undefined;
    this.#observer.disconnect();
  }

  render(): TemplateResult {
    const { preview, selected } = this.workspace;
    const indices = this.#indices;
    const total = preview?.campaign.names.length ?? 0;
    const columns = this.#columns;
    const firstRow = Math.max(Math.floor((this.#list?.scrollTop ?? 0) / ROW_HEIGHT_PX) - 1, 0);
    const rowCount = Math.ceil((this.#list?.clientHeight ?? 0) / ROW_HEIGHT_PX) + 3;
    const inSight = indices.slice(firstRow * columns, (firstRow + rowCount) * columns);
    const rows = Math.ceil(indices.length / columns);
    const rowsAbove = Math.min(firstRow, Math.floor(indices.length / columns));
    const layout = `height: ${rows * ROW_HEIGHT_PX}px; padding-top: ${rowsAbove * ROW_HEIGHT_PX}px;
      grid: auto-flow ${ROW_HEIGHT_PX}px / repeat(${columns}, minmax(0, 1fr))`;
    const filter = (event: Event) => {
      this.workspace.filter = inputValue(event);
      this.#list?.scrollTo(0, 0);
      this.onChange();
    };
    const share = indices.length < total ? `${indices.length.toLocaleString("en")} of ` : "";
    return html`
      <div class="bar row spread">
        <h2 class="count" role="status">${preview ? share + counted(total, "configuration") : nothing}</h2>
        <input type="search" placeholder="Filter by name" aria-label="Filter by name" .value=${this.workspace.filter} @input=${filter} />
      </div>
      <div class="gallery" role="listbox" aria-label="Configurations" tabindex="0"
        aria-activedescendant=${inSight.includes(selected) ? `card-${selected}` : nothing}
        @scroll=${this.onChange} @keydown=${(event: KeyboardEvent) => this.#onKey(event)}>
        <div class="cards" .style=${layout}>
          ${repeat(inSight, Number, (index, at) => preview && this.#card(preview, index, firstRow * columns + at))}
        </div>
      </div>`;
  }

  get #columns(): number {
    return Math.max(Math.floor((this.#list?.clientWidth ?? 0) / LEAST_CARD_WIDTH_PX), 1);
  }

  /** Of the configurations that pass the filter. */
  get #indices(): number[] {
    const names = this.workspace.preview?.campaign.names ?? [];
    const filter = this.workspace.filter.trim().toLowerCase();
    if (this.#matches?.names !== names || this.#matches.filter !== filter) {
      const indices = [...names.keys()].filter((index) => names[index]?.includes(filter));
      this.#matches = { names, filter, indices };
    }
    return this.#matches.indices;
  }

  #card(preview: Preview, index: number, position: number): TemplateResult {
    const configuration = preview.configuration(index);
    const map = preview.map(configuration);
    const figure = configuration && sceneFigure(configuration, map instanceof Error ? undefined : map, 0.022);
    return html`
      <div class="tile" id="card-${index}" role="option" aria-selected=${index === this.workspace.selected}
        aria-posinset=${position + 1} aria-setsize=${this.#indices.length} @click=${() => this.workspace.select(index)}>
        <strong>${preview.campaign.names[index]}</strong>
        <span class="summary">${configuration && summaryOf(configuration)}</span>
        ${figure} ${configuration && factsOf(configuration, figure ? MOST_FACTS : 3 * MOST_FACTS)}
      </div>`;
  }

  #onKey(event: KeyboardEvent): void {
    const indices = this.#indices;
    const columns = this.#columns;
    const steps: Record<string, number> = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -columns,
      ArrowDown: columns,
      Home: -Infinity,
      End: Infinity,
    };
    const step = steps[event.key];
    const list = this.#list;
    if (step === undefined || !list || indices.length === 0) return;
    event.preventDefault();
    const position = Math.min(Math.max(indices.indexOf(this.workspace.selected) + step, 0), indices.length - 1);
    const topPx = Math.floor(position / columns) * ROW_HEIGHT_PX;
    list.scrollTop = Math.min(Math.max(list.scrollTop, topPx + ROW_HEIGHT_PX - list.clientHeight), topPx);
    this.workspace.select(indices[position] as number);
  }
}
