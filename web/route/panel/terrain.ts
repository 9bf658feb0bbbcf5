import { html, nothing, type TemplateResult } from "lit";
import { type SiteInfo, TILE_SOURCES } from "../../api/index.ts";
import { pickButton } from "../../ui/files.ts";
import { formatDistance } from "../../ui/format.ts";
import { actionMenu, icon, warningNotices } from "../../ui/parts.ts";
import type { Bounds } from "../map/route-map.ts";
import { withSettingLabels } from "../settings.ts";
import type { Workspace } from "../workspace.ts";

/** Two kilometres square around 38.4064, -110.7919. */
const MARS_DESERT_RESEARCH_STATION: Bounds = [38.3974, -110.8034, 38.4154, -110.7804];

function summary(site: SiteInfo, isSynthetic = false): TemplateResult {
  const size = site.size_m.map(formatDistance).join(" × ");
  return html`
    <div>
      <p class="row"><strong class="site-name">${site.name}</strong>${isSynthetic ? html`<span class="badge">Synthetic</span>` : nothing}
        ${site.crs ? nothing : html`<span class="badge">Local frame</span>`}</p>
      <p class="muted">${[size, `${formatDistance(Math.max(...site.cell_m))} cells`, site.crs].filter(Boolean).join(" · ")}</p>
    </div>`;
}

export function terrainSection(workspace: Workspace, folds: unknown): TemplateResult {
  const { site, isSynthetic } = workspace;
  const offset = site?.datum?.offset_m;
  const examples = html`
    <option value="synthetic">Synthetic badlands</option>
    <option value="mdrs">Mars Desert Research Station (online)</option>`;
  const openExample = (name: string) => {
    const tiles = { bounds: MARS_DESERT_RESEARCH_STATION, source: TILE_SOURCES.aws };
    void workspace.openTerrain({ source: { address: name === "mdrs" ? { tiles } : {} } });
  };
  return html`
    <section class="stack" aria-labelledby="terrain-title">
      <h2 id="terrain-title">Terrain</h2>
      ${site ? summary(site, isSynthetic) : nothing}
      <div class="row edits">
        ${pickButton(html`${icon("open")} Open LiDAR or DEM`, (files) => workspace.openFiles(files), "grow")}
        ${actionMenu("Examples", "examples", examples, openExample)}
      </div>
      ${warningNotices(site?.warnings.map(withSettingLabels))}
      ${offset ? html`<button class="edits" @click=${() => workspace.correctDatum(offset)}>Move the terrain ${formatDistance(Math.hypot(...offset))} to match GNSS</button>` : nothing}
      ${folds}
    </section>`;
}
