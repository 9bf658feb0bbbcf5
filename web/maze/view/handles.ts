import { html, render, type TemplateResult } from "lit";
import { type PerspectiveCamera, Plane, Raycaster, Vector2, Vector3 } from "three";
import type { MazeScene, Xyz } from "../../api/index.ts";
import { MOST_LISTED_SPHERES } from "../settings.ts";
import type { Workspace } from "../workspace.ts";

const NUDGES: Record<string, Xyz | undefined> = {
  ArrowLeft: [-1, 0, 0],
  ArrowRight: [1, 0, 0],
  ArrowDown: [0, -1, 0],
  ArrowUp: [0, 1, 0],
  PageDown: [0, 0, -1],
  PageUp: [0, 0, 1],
};
const NUDGE_M = 0.1;

interface Handle {
  name: string;
  label: string;
  radiusM: number;
  /** Finds its place in any copy of the scene. */
  placeIn(scene: MazeScene): Xyz | undefined;
}

function handlesOf({ vehicle, maze }: MazeScene): Handle[] {
  const spheres = maze.obstacles.slice(0, MOST_LISTED_SPHERES).map(({ radius }, index) => ({
    name: `sphere ${index + 1}`,
    label: String(index + 1),
    radiusM: radius,
    placeIn: (scene: MazeScene) => scene.maze.obstacles[index]?.position,
  }));
  return [
    { name: "the start", label: "Start", radiusM: vehicle.radius_m, placeIn: (scene) => scene.vehicle.start },
    { name: "the goal", label: "Goal", radiusM: vehicle.radius_m, placeIn: (scene) => scene.vehicle.goal },
    ...spheres,
  ];
}

/** Flags on the start, the goal and the added spheres, which move them. They are buttons, so the keyboard works too. */
export class Handles {
  readonly element = Object.assign(document.createElement("div"), { className: "handles" });
  /** From the pointer to the place that the held flag stands on. */
  #offset?: Vector2;

  constructor(
    private readonly camera: PerspectiveCamera,
    private readonly workspace: Workspace,
  ) {}

  update(): void {
    const { scene } = this.workspace;
    if (scene)
      render(
        handlesOf(scene).map((handle) => this.#flag(handle, scene)),
        this.element,
      );
  }

  #flag(handle: Handle, scene: MazeScene): TemplateResult {
    const place = new Vector3(...(handle.placeIn(scene) as Xyz));
    const { x, y, z } = place.clone().project(this.camera);
    return html`
      <button aria-label="Move ${handle.name}" title="Drag, or use the arrow keys. For height, drag with Shift or use Page Up and Page Down."
        .style=${`left: ${50 + 50 * x}%; top: ${50 - 50 * y}%`}
        ?hidden=${Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > 1}
        @pointerdown=${(event: PointerEvent) => this.#grip(event, new Vector2(x, y))}
        @pointermove=${(event: PointerEvent) => this.#drag(event, handle, place)}
        @lostpointercapture=${() => this.#release()}
        @keydown=${(event: KeyboardEvent) => this.#nudge(event, handle)}
      >${handle.label}</button>`;
  }

  /** From -1 to 1 across the view, as the camera counts. */
  #pointer({ clientX, clientY }: PointerEvent): Vector2 {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    return new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height);
  }

  #grip(event: PointerEvent, foot: Vector2): void {
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    this.#offset = foot.sub(this.#pointer(event));
  }

  #release(): void {
    this.#offset = undefined;
  }

  #drag(event: PointerEvent, handle: Handle, place: Vector3): void {
    if (!this.#offset) return;
    const caster = new Raycaster();
    caster.setFromCamera(this.#pointer(event).add(this.#offset), this.camera);
    const normal = event.shiftKey ? this.camera.position.clone().sub(place).setZ(0).normalize() : this.camera.up;
    const met = caster.ray.intersectPlane(new Plane().setFromNormalAndCoplanarPoint(normal, place), new Vector3());
    if (met) this.#move(handle, () => (event.shiftKey ? [place.x, place.y, met.z] : [met.x, met.y, place.z]));
  }

  #nudge(event: KeyboardEvent, handle: Handle): void {
    const nudge = NUDGES[event.key];
    if (!nudge) return;
    // The same keys would pan the view.
    event.stopPropagation();
    event.preventDefault();
    this.#move(handle, (from) => from.map((metres, axis) => Number(metres) + (nudge[axis] ?? 0) * NUDGE_M) as Xyz);
  }

  #move(handle: Handle, to: (from: Xyz) => Xyz): void {
    this.workspace.edit((draft) => {
      const place = handle.placeIn(draft);
      if (place) Object.assign(place, this.workspace.keptInside(to(place), handle.radiusM));
    }, handle.name);
  }
}
