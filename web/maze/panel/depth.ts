import { html, type TemplateResult } from "lit";
import { iconButton } from "../../ui/parts.ts";
import { DEPTH_GRADIENT } from "../view/depth.ts";
import type { PlannerName, Workspace } from "../workspace.ts";
import { PLANNER_TITLES } from "./planners.ts";

export function depthCard(workspace: Workspace, isDrawn: boolean, isCramped: boolean): TemplateResult {
  const { scene, planners, cameraPlanner } = workspace;
  const choice = (planner: PlannerName) => {
    const choose = () => {
      workspace.cameraOn = planner;
      workspace.onChange();
    };
    return html`<button class="quiet planner by-${planner}" aria-pressed=${planner === cameraPlanner} @click=${choose}>${PLANNER_TITLES[planner]}</button>`;
  };
  const show = (showsDepth: boolean) => {
    workspace.showsDepth = showsDepth;
    workspace.onChange();
  };
  return html`
    <div class="card depth ${(workspace.showsDepth ?? !isCramped) ? "" : "closed"}" role="group" aria-label="Depth camera" ?hidden=${!scene || !isDrawn}>
      <button class="quiet opener" @click=${() => show(true)}>Depth image</button>
      <div class="row"><h2 class="grow">Depth</h2>${planners.map(choice)}${iconButton("close", "Close the depth image", () => show(false))}</div>
      <canvas role="img" aria-label="The vehicle's depth image, in which near is bright"></canvas>
      <div class="row muted scale">
        ${scene?.camera.near} m <span class="grow" .style=${`background: ${DEPTH_GRADIENT}`}></span> ${scene?.camera.far} m
      </div>
    </div>`;
}
