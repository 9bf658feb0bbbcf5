import { html, type TemplateResult } from "lit";
import { actionMenu, icon } from "../../ui/parts.ts";
import { isPlannable } from "../state/planning.ts";
import type { Workspace } from "../workspace.ts";

type Need = "site" | "route" | "route on Earth";

/** By file name, which gives the format. */
const FORMATS: Record<string, Record<string, [title: string, need: Need]>> = {
  "For the rover": {
    "route.plan": ["QGroundControl plan", "route on Earth"],
    "route.waypoints": ["QGC WPL 110 (Mission Planner)", "route on Earth"],
    "route.param": ["ArduPilot parameters (Mission Planner)", "route on Earth"],
    "route.params": ["ArduPilot parameters (QGroundControl)", "route on Earth"],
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

/** What the buttons are about, or why they are off. */
export function downloadNote({ audit, shown, site, plan }: Workspace): string | undefined {
  if (site && !shown.isPending && !shown.current)
    return audit.file || isPlannable(plan) ? "There is no route to download." : undefined;
  return audit.file && `Routes download as the one being checked, ${audit.file.name}.`;
}

export function downloadBar(workspace: Workspace): TemplateResult {
  const { audit, shown, site } = workspace;
  const hasRoute = workspace.canExport(shown);
  const has: Record<Need, unknown> = {
    site: workspace.canExport(),
    route: hasRoute,
    "route on Earth": hasRoute && site?.center,
  };
  const save = (name: string) => {
    const [, need] = Object.values(FORMATS).find((formats) => name in formats)?.[name] ?? [];
    void (need === "site"
      ? workspace.exports.site(name)
      : workspace.exports.route(audit.file ? `checked-${name}` : name));
  };
  const groups = Object.entries(FORMATS).map(
    ([group, formats]) =>
      html`<optgroup label=${group}>${Object.entries(formats).map(([name, [title, need]]) => html`<option value=${name} ?disabled=${!has[need]}>${title}</option>`)}</optgroup>`,
  );
  const siteName = `${site?.name.replace(/\.\w+( and.*)?$/, "") || "site"}.cairn`;
  return html`
    <div class="row downloads">
      <button class="grow primary" ?disabled=${!hasRoute} @click=${() => save("route.csv")}>${icon("download")} Download CSV</button>
      ${actionMenu("Export", "formats", groups, save, workspace.canExport())}
      <button title="The site, the mission, the rover and any driven track, as one .cairn file" ?disabled=${!has.site} @click=${() => workspace.exports.site(siteName)}>Save</button>
    </div>`;
}
