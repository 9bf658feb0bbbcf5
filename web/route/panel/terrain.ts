import { html, nothing, type TemplateResult } from "lit";
import type { SiteInfo } from "../../api/index.ts";
import { pickButton } from "../../ui/files.ts";
import { formatDistance } from "../../ui/format.ts";
import { actionMenu, icon, warningNotices } from "../../ui/parts.ts";
import type { Bounds } from "../map/route-map.ts";
import { withSettingLabels } from "../settings.ts";
import { creditsOf } from "../words.ts";
import type { Workspace } from "../workspace.ts";

/** 600 m square around 38.4064, -110.7919. */
const MARS_DESERT_RESEARCH_STATION: Bounds = [38.4037, -110.79534, 38.4091, -110.78846];

function summary(site: SiteInfo, isSynthetic = false): TemplateResult {
  const size = site.size_m.map(formatDistance).join(" × ");
  const credits = creditsOf(site);
  // Terrain tiles have a credit and no name.
  const isSurvey = site.sources.some(({ name }) => name);
  const kind = site.points ? "LiDAR point cloud" : "Terrain model";
  return html`
    <div>
      <p class="row"><strong class="site-name" title=${site.name}>${site.name}</strong>${isSynthetic ? html`<span class="badge">Synthetic</span>` : nothing}
        ${site.crs ? nothing : html`<span class="badge">Local frame</span>`}</p>
      <p class="muted">${[size, `${formatDistance(Math.max(...site.cell_m))} cells`, site.crs].filter(Boolean).join(" · ")}</p>
      ${site.sources.length > 0 ? html`<p class="muted source">${[isSurvey && kind, credits].filter(Boolean).join(" · ")}</p>` : nothing}
    </div>`;
}

export function terrainSection(workspace: Workspace, folds: unknown): TemplateResult {
  const { site, isSynthetic } = workspace;
  const offset = site?.datum?.offset_m;
  // It is in USGS's catalogue, which a host's own replaces.
  const hasStation = !workspace.catalogue;
  const examples = html`
    <option value="synthetic">Synthetic badlands</option>
    ${hasStation ? html`<option value="mdrs">Mars Desert Research Station (online)</option>` : nothing}`;
  const openStation = () =>
    workspace.openTerrain({ source: { search: {} }, options: { bounds: MARS_DESERT_RESEARCH_STATION } });
  const openExample = (name: string) =>
    name === "mdrs" ? openStation() : workspace.openTerrain({ source: { address: {} } });
  return html`
    <section class="stack" aria-labelledby="terrain-title">
      <h2 id="terrain-title">Terrain</h2>
      ${site ? summary(site, isSynthetic) : nothing}
      <div class="row edits">
        ${pickButton(html`${icon("open")} Open LiDAR or DEM`, (files) => workspace.openFiles(files), "grow")}
        ${actionMenu("Examples", "examples", examples, openExample)}
      </div>
      ${isSynthetic && hasStation ? html`<p class="muted edits">Real LiDAR: <button class="place" @click=${openStation}>Mars Desert Research Station</button></p>` : nothing}
      ${warningNotices(site?.warnings.map(withSettingLabels))}
      ${offset ? html`<button class="edits" @click=${() => workspace.correctDatum(offset)}>Move the terrain ${formatDistance(Math.hypot(...offset))} to match GNSS</button>` : nothing}
      ${folds}
    </section>`;
}
