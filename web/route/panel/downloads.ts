import { html, type TemplateResult } from "lit";
import { errorNotice, icon, inputValue } from "../../ui/parts.ts";
import type { Workspace } from "../workspace.ts";

type Need = "site" | "route" | "route on Earth";

/** By file name, which gives the format. */
const FORMATS: Record<string, Record<string, [title: string, need: Need]>> = {
  "For the rover": {
    "route.plan": ["QGroundControl plan", "route on Earth"],
    "route.waypoints": ["QGC WPL 110 (Mission Planner)", "route on Earth"],
    "route.yaml": ["nav2 GPS waypoints", "route on Earth"],
    "map.pgm": ["ROS map (PGM and YAML)", "site"],
  },
  "For maps": {
    "route.geojson": ["GeoJSON", "route on Earth"],
    "route.gpx": ["GPX", "route on Earth"],
    "route.kml": ["KML", "route on Earth"],
    "slope-and-cost.tif": ["Slope and cost (GeoTIFF)", "site"],
  },
  "For people": { "report.html": ["Report (HTML)", "route"] },
};

export function downloadBar(workspace: Workspace): TemplateResult {
  const { planning, saving, site } = workspace;
  const route = planning.isRunning ? undefined : planning.route;
  const has: Record<Need, unknown> = { site, route, "route on Earth": route && site?.center };
  const save = (event: Event) => {
    void workspace.save(inputValue(event), route);
    (event.target as HTMLSelectElement).value = "";
  };
  const groups = Object.entries(FORMATS).map(
    ([group, formats]) =>
      html`<optgroup label=${group}>${Object.entries(formats).map(([name, [title, need]]) => html`<option value=${name} ?disabled=${!has[need]}>${title}</option>`)}</optgroup>`,
  );
  const siteName = `${site?.name.replace(/\.\w+( and.*)?$/, "") || "site"}.cairn`;
  return html`
    <footer class="stack">
      ${errorNotice(saving.error)}
      <div class="row">
        <button class="grow primary" ?disabled=${!route} @click=${() => workspace.save("route.csv", route)}>${icon("download")} Download CSV</button>
        <select class="formats" aria-label="Export" ?disabled=${!site} @change=${save}>
          <option value="" hidden selected>Export</option>${groups}
        </select>
        <button title="The site, the mission and the rover, as one .cairn file" ?disabled=${!site} @click=${() => workspace.save(siteName)}>Save</button>
      </div>
    </footer>`;
}
