import { html, nothing, type TemplateResult } from "lit";
import type { Route, Stop } from "../../api/index.ts";
import { formatDuration } from "../../ui/format.ts";
import { formatCover } from "../words.ts";

/** A table whose rows each begin with a waypoint. */
export function waypointTable(
  label: string,
  headings: string[],
  rows: { index: number; name?: string; cells: unknown[] }[],
): TemplateResult {
  const row = ({ index, name, cells }: (typeof rows)[number]) =>
    html`<tr><th scope="row" class="name">${index + 1} ${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
  return html`
    <table class="figures arrivals" aria-label=${label}>
      <thead><tr>${["Waypoint", ...headings].map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
      <tbody>${rows.map(row)}</tbody>
    </table>`;
}

const stayOf = ({ wait_s, search }: Stop) => wait_s + (search?.time_s ?? 0);

/** `usedS` had gone when the route began. */
export function arrivalsFold({ stops, order }: Route, usedS = 0): TemplateResult | typeof nothing {
  const visits = stops.slice(1);
  if (visits.length === 0) return nothing;
  const columns: Record<string, (stop: Stop) => string> = {
    Arrives: (stop) => formatDuration(usedS + stop.arrival_s),
    ...(visits.some(stayOf) && { Leaves: (stop) => formatDuration(usedS + stop.arrival_s + stayOf(stop)) }),
    ...(visits.some(({ search }) => search) && {
      Covered: ({ search }) => (search ? formatCover(search.covered_share) : "–"),
    }),
  };
  const rows = visits.map((stop, visit) => ({
    index: order[visit + 1] ?? 0,
    name: stop.label,
    cells: Object.values(columns).map((cell) => cell(stop)),
  }));
  return html`<details><summary>Arrival times</summary>${waypointTable("Arrivals", Object.keys(columns), rows)}</details>`;
}
