import { html, type TemplateResult } from "lit";
import type { FlightPlanner } from "../../api/index.ts";
import { iconButton } from "../../ui/parts.ts";
import { DEPTH_GRADIENT } from "../view/depth.ts";
import type { Workspace } from "../workspace.ts";
import { PLANNER_TITLES } from "./flights.ts";

export function depthCard(workspace: Workspace, isDrawn: boolean, isCramped: boolean): TemplateResult {
  const { scene, planners, cameraOn } = workspace;
  const choice = (planner: FlightPlanner) => {
    const choose = () => {
      workspace.cameraOn = planner;
      workspace.onChange();
    };
    const isChosen = planner === cameraOn || planners.length === 1;
    return html`<button class="quiet planner by-${planner}" aria-pressed=${isChosen} @click=${choose}>${PLANNER_TITLES[planner]}</button>`;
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
