// What the search for LiDAR has found, and its offer. It is loaded when the user first asks for a search.
import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { live } from "lit/directives/live.js";
import type { ListedSurvey } from "../../api/index.ts";
import { formatBytes, formatDistance, formatShare } from "../../ui/format.ts";
import { broughtIntoSight, icon, inputError, warningNotices } from "../../ui/parts.ts";
import { type Offer, SurveySearch } from "../state/survey-search.ts";
import type { Workspace } from "../workspace.ts";

export { SurveySearch };

/** Some minutes on a fair connection. */
const LARGE_DOWNLOAD_BYTES = 500e6;

/** Names are long, and have no spaces to break at. */
const breakable = (name: string) => name.split(/(?<=_)/).map((part) => html`${part}<wbr />`);

function details({ kind, year, points_per_m2, cell_m, covered_share }: ListedSurvey, area: string): string {
  const density =
    points_per_m2 && `${points_per_m2 < 10 ? points_per_m2.toPrecision(2) : Math.round(points_per_m2)} points/m²`;
  const parts = [
    kind === "point_cloud" ? "Point cloud" : `${cell_m ? `${cell_m} m terrain` : "Terrain"} model`,
    year ?? "year unknown",
    density,
    covered_share < 1 && `${formatShare(covered_share)} of the ${area}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

function surveyList(search: SurveySearch): TemplateResult | typeof nothing {
  const { found, box, offer } = search;
  if (!found) return nothing;
  const area = box ? "box" : "view";
  if (found.surveys.length === 0 && found.warnings.length > 0) return nothing;
  if (found.surveys.length === 0) return html`<p class="muted">No LiDAR is listed for this ${area}.</p>`;
  const chosen = offer ? offer.choice?.surveys[0] : search.picked;
  const row = (survey: ListedSurvey, index: number) => {
    const text = html`<span class="grow">${breakable(survey.name)}<span class="muted">${details(survey, area)}</span></span>`;
    if (!box) return html`<li class="row"><span class="survey-key ${survey.kind}"></span>${text}</li>`;
    const canLead = found.choices.some(({ surveys }) => surveys[0] === index);
    return html`<li><label class="row">
      <input type="radio" name="survey" .checked=${live(index === chosen)} ?disabled=${!canLead} @change=${() => search.pick(index)} />${text}
    </label></li>`;
  };
  return html`<ul class="surveys" aria-label="Surveys of this ${area}">${found.surveys.map(row)}</ul>`;
}

function offerCard(offer: Offer, { found }: SurveySearch, workspace: Workspace): TemplateResult {
  const { name, size, request } = offer;
  const amount = size?.bytes ? `${size.is_estimate ? "about " : ""}${formatBytes(size.bytes)}` : undefined;
  const isLarge = (size?.bytes ?? 0) > LARGE_DOWNLOAD_BYTES;
  return html`
    <div class="offer stack" ${broughtIntoSight}>
      <p>
        ${found?.size_m[0] ? found.size_m.map(formatDistance).join(" × ") : "The box"} from <strong>${breakable(name)}</strong>
        ${size ? nothing : html`<span class="muted">A few megabytes. Tiles are too coarse to show a ledge.</span>`}
      </p>
      ${warningNotices(isLarge ? ["That is a long download. A smaller box, or a terrain model, is quicker."] : [])}
      <button class="primary" ?disabled=${workspace.opening.isRunning && workspace.attempt === request} @click=${() => workspace.openTerrain(request)}>
        ${icon("download")} ${amount ? `Download ${amount}` : "Download the terrain"}
      </button>
    </div>`;
}

export function searchResults(search: SurveySearch, workspace: Workspace): TemplateResult {
  const { found, offer, passedOver, task } = search;
  return html`
    ${surveyList(search)} ${warningNotices([...(found?.warnings ?? []), ...passedOver])}
    ${inputError(task.error && workspace.describe(task.error))}
    ${offer ? keyed(offer, offerCard(offer, search, workspace)) : nothing}`;
}
