import { html, nothing, render, svg, type TemplateResult } from "lit";
import { formatAngle, formatDistance } from "../../ui/format.ts";
import { menuField } from "../../ui/parts.ts";
import { Task } from "../../ui/task.ts";
import { drivabilityLegend, legendOf } from "../panel/layers.ts";
import type { Workspace } from "../workspace.ts";
import { type Colouring, HEIGHT_RAMP, LAS_CLASSES } from "./colours.ts";
import type { RouteScene } from "./route-scene.ts";
import type { Attitude } from "./rover.ts";

const COLOURINGS = { height: "By height", class: "By class", drivability: "By drivability", none: "Hidden" };

function gauge(name: string, valueDeg: number, turnDeg: number, limitDeg: number): TemplateResult {
  return html`
    <div class="gauge ${valueDeg > limitDeg ? "over" : ""}">
      <svg viewBox="-16 -16 32 32" aria-hidden="true">${svg`<circle r="15" /><path transform="rotate(${turnDeg})" d="M-12 3h24M-6 3v-6h12v6" />`}</svg>
      <span class="muted">${name}</span><b>${formatAngle(valueDeg)}</b>
    </div>`;
}

/** The 3D view and its controls. Three.js is fetched only when it is first opened. */
export class SceneView {
  isOpen = false;
  scene?: RouteScene;
  readonly #starting: Task;
  #colouring: Colouring = "height";

  constructor(
    private readonly workspace: Workspace,
    private readonly onDrive: (distanceM: number) => void,
  ) {
    this.#starting = new Task(workspace.onChange);
  }

  get error(): Error | undefined {
    return this.#starting.error ?? this.scene?.building.error;
  }

  setOpen(isOpen: boolean): void {
    this.isOpen = isOpen;
    this.release();
  }

  /** Frees the GPU. An open view starts again at the next update. */
  release(): void {
    this.scene?.remove();
    this.scene = undefined;
    this.#starting.cancel();
  }

  render(): TemplateResult | typeof nothing {
    if (!this.isOpen) return nothing;
    const { site, shownRoute, layers, onChange } = this.workspace;
    const recolour = (colouring: Colouring) => {
      this.#colouring = colouring;
      onChange();
    };
    const toggleDrivability = () => {
      layers.drivability = !layers.drivability;
      onChange();
    };
    const hasCloud = site?.points && this.#colouring !== "none";
    return html`
      <div class="scene" role="application" aria-label="3D view" tabindex="0" aria-busy=${!this.scene || this.scene.building.isRunning}></div>
      <div class="card layers" role="group" aria-label="3D layers">
        ${site?.points ? [menuField("Points", COLOURINGS, this.#colouring, recolour), this.#cloudLegend()] : nothing}
        ${hasCloud ? nothing : html`<label class="row"><input type="checkbox" .checked=${layers.drivability} @change=${toggleDrivability} />Drivability</label>`}
        ${(hasCloud ? this.#colouring === "drivability" : layers.drivability) ? drivabilityLegend() : nothing}
      </div>
      <div class="card drive row" ?hidden=${!shownRoute || !this.scene}>
        <button class="primary" @click=${() => this.scene?.toggleDriving()}>${this.scene?.isDriving ? "Pause" : "Drive"}</button>
        <div class="row gauges"></div>
      </div>`;
  }

  /** Call it after rendering into `root`. */
  update(root: ParentNode): void {
    this.scene?.update(this.#colouring);
    if (!this.isOpen || this.scene || this.#starting.isRunning || this.#starting.error) return;
    void this.#starting.run(async ({ signal }) => {
      const { RouteScene } = await import("./route-scene.ts");
      signal.throwIfAborted();
      try {
        this.scene = new RouteScene(root.querySelector(".scene") as HTMLElement, this.workspace, (attitude) =>
          this.#showAttitude(attitude, root),
        );
      } catch {
        throw new Error("The 3D view needs WebGL, which this browser has turned off.");
      }
    });
  }

  #cloudLegend(): TemplateResult | typeof nothing {
    if (this.#colouring === "class") return legendOf(LAS_CLASSES);
    const [lowM = 0, highM = 0] = this.workspace.site?.height_m ?? [];
    const steps = HEIGHT_RAMP.map((colour, step) => ({
      colour,
      name: `${Math.round(lowM + ((highM - lowM) * step) / (HEIGHT_RAMP.length - 1))} m`,
    }));
    return this.#colouring === "height" ? legendOf(steps.reverse()) : nothing;
  }

  /** Apart from the rest of the page, since it changes with every frame. */
  #showAttitude({ distanceM, pitchDeg, rollDeg }: Attitude, root: ParentNode): void {
    const { rover } = this.workspace;
    if (!rover) return;
    render(
      html`${gauge("Pitch", Math.abs(pitchDeg), -pitchDeg, pitchDeg > 0 ? rover.max_climb_deg : rover.max_descent_deg)}
        ${gauge("Side tilt", Math.abs(rollDeg), rollDeg, rover.max_side_tilt_deg)}
        <div class="gauge"><span class="muted">Along</span><b>${formatDistance(distanceM)}</b></div>`,
      root.querySelector(".gauges") as HTMLElement,
    );
    if (this.scene?.isDriving) this.onDrive(distanceM);
  }
}
