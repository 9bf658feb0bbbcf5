import { html, nothing, type TemplateResult } from "lit";
import type { Parts, RunningTask } from "../../ui/workspace-element.ts";
import type { RouteMap } from "../map/route-map.ts";
import type { Tool, UseTool } from "../map/tools.ts";
import type { Workspace } from "../workspace.ts";
import { fieldRunSection } from "./field-run.ts";
import { auditSection, type GoTo, noWay, verdict } from "./findings.ts";
import { OfflineSection } from "./offline.ts";
import { OnlineTerrainFold } from "./online-terrain.ts";
import { rehearsalSection } from "./rehearsal.ts";
import { ResumeFold } from "./resume.ts";
import { routeSection } from "./route.ts";
import { roverSection } from "./rover.ts";
import { stressSection } from "./stress.ts";
import { terrainSection } from "./terrain.ts";
import { TerrainOptionsFold } from "./terrain-options.ts";
import { WaypointsSection } from "./waypoints.ts";
import { zonesSection } from "./zones.ts";

/** What the panel asks of the rest of the element. */
interface Host {
  map(): RouteMap | undefined;
  useTool: UseTool;
  goTo: GoTo;
  /** Scrolls to the section that has it. */
  reveal(selector: string): void;
}

/** The panel: its sections in order, and what they have to report. */
export class Sections {
  readonly online: OnlineTerrainFold;
  readonly #options: TerrainOptionsFold;
  readonly #waypoints: WaypointsSection;
  readonly #resume: ResumeFold;
  readonly #offline: OfflineSection;

  constructor(
    private readonly workspace: Workspace,
    private readonly host: Host,
  ) {
    this.online = new OnlineTerrainFold(workspace, host.map);
    this.#options = new TerrainOptionsFold(workspace);
    this.#waypoints = new WaypointsSection(workspace);
    this.#resume = new ResumeFold(workspace, host.useTool);
    this.#offline = new OfflineSection(workspace);
  }

  get messages(): NonNullable<Parts["messages"]> {
    const { workspace, host } = this;
    const { planning, rehearsal, stress, field, track } = workspace;
    // A refused setting says so on its field.
    const reach = workspace.limits.refusal ? [] : [field.reach];
    const results = [
      planning.rival,
      rehearsal,
      stress,
      ...reach,
      field.sight,
      field.friction,
      field.relay,
      field.review,
      track.reading,
    ];
    return [
      verdict(workspace, () => host.reveal(".audit")),
      noWay(workspace, () => host.reveal(".causes")),
      ...results.map(({ failure }) => failure),
      field.live.listening.error,
      this.#offline.keeping.error,
    ];
  }

  get tasks(): RunningTask[] {
    const { planning, audit, rehearsal, stress, field } = this.workspace;
    const { search } = this.online;
    return [
      ...(search ? [["Finding surveys", search.task, () => search.clear()] satisfies RunningTask] : []),
      ["Checking the route", audit, () => audit.close()],
      ["Planning", planning, () => planning.clear()],
      ["Comparing", planning.rival],
      ["Working out the radio shadow", field.sight],
      ["Working out the reach", field.reach],
      ["Finding a place for a relay", field.relay],
      ["Comparing the track", field.review],
      ["Rehearsing", rehearsal],
      ["Testing", stress],
      ["Keeping imagery", this.#offline.keeping],
    ];
  }

  render(isReadOnly: boolean, tool?: Tool): TemplateResult {
    const { workspace } = this;
    const { goTo, useTool, map } = this.host;
    const forEditors = (render: () => unknown) => (isReadOnly ? nothing : render());
    const terrainFolds = forEditors(() => [this.online.render(), this.#options.render()]);
    const resumeFold = forEditors(() => this.#resume.render());
    return html`
      <div class="sections">
        ${auditSection(workspace, goTo)} ${terrainSection(workspace, terrainFolds)}
        ${this.#waypoints.render(isReadOnly)} ${routeSection(workspace, goTo, resumeFold)}
        ${forEditors(() => [
          zonesSection(workspace, tool, useTool),
          roverSection(workspace),
          fieldRunSection(workspace, useTool, goTo, (place) => map()?.focusOn(place)),
          rehearsalSection(workspace, goTo),
          stressSection(workspace),
          workspace.work.autosave ? this.#offline.render() : nothing,
        ])}
      </div>`;
  }
}
