import { Box3, DirectionalLight, HemisphereLight, Vector3 } from "three";
import { Stage } from "../../ui/stage.ts";
import { PLANNER_NAMES, type PlannerName, type Workspace } from "../workspace.ts";
import { FlightView } from "./flight-view.ts";
import { Handles } from "./handles.ts";
import { Look } from "./look.ts";
import { Room } from "./room.ts";
import { Spheres } from "./spheres.ts";

const TO_EYE = new Vector3(-0.5, -0.72, 0.48).normalize();

/** The maze in three dimensions. */
export class MazeView {
  readonly #stage: Stage;
  readonly #look = new Look();
  readonly #room = new Room(this.#look);
  readonly #spheres = new Spheres(this.#look);
  readonly #flightViews: Record<PlannerName, FlightView>;
  readonly #handles: Handles;
  readonly #box = new Box3();
  /** The shape of the view when the camera was last aimed. Once the user has moved it, it is theirs. */
  #aimedFor?: number | "user";
  #timeS = 0;

  constructor(
    host: HTMLElement,
    private readonly workspace: Workspace,
    onFrame: (elapsedS: number) => boolean,
  ) {
    this.#stage = new Stage(host);
    const { scene, camera, controls } = this.#stage;
    const flightView = (planner: PlannerName) =>
      new FlightView(this.#look.colours[planner].value, this.#look, this.#spheres.vehicles[planner].value);
    this.#flightViews = { safe: flightView("safe"), field: flightView("field"), custom: flightView("custom") };
    this.#handles = new Handles(camera, workspace);
    host.append(this.#handles.element);

    const [sky, sun] = [new HemisphereLight("#fff", "#555", 2), new DirectionalLight("#fff", 1.6)];
    sky.position.copy(camera.up);
    sun.position.set(-0.35, -0.45, 0.82);
    scene.add(sky, sun, this.#room, this.#spheres, ...Object.values(this.#flightViews));
    scene.visible = false;
    camera.fov = 32;
    controls.addEventListener("start", () => {
      this.#aimedFor = "user";
    });
    this.#stage.onFrame = (elapsedS) => {
      if (scene.visible) this.#prepare();
      return onFrame(elapsedS);
    };
  }

  /** Takes up the workspace's scene and flights. */
  update(isDark: boolean): void {
    const { scene, flights } = this.workspace;
    this.#look.setTheme(isDark);
    this.invalidate();
    if (!scene) return;
    const box = new Box3(new Vector3(...scene.maze.lower_bounds), new Vector3(...scene.maze.upper_bounds));
    if (!box.equals(this.#box)) this.#useBox(box);
    this.#spheres.generated.value = scene.maze.num_obstacles;
    for (const planner of PLANNER_NAMES) this.#flightViews[planner].follow(flights[planner], scene);
  }

  show(spheres: Float32Array, timeS: number): void {
    this.#stage.scene.visible = true;
    this.#spheres.show(spheres);
    this.#timeS = timeS;
  }

  invalidate(): void {
    this.#stage.invalidate();
  }

  remove(): void {
    this.#stage.remove();
    this.#handles.element.remove();
  }

  #useBox(box: Box3): void {
    this.#box.copy(box);
    this.#look.box.lower.value.copy(box.min);
    this.#look.box.upper.value.copy(box.max);
    this.#room.fit();
    this.#aimedFor = undefined;
  }

  #prepare(): void {
    const { camera } = this.#stage;
    if (this.#aimedFor !== "user" && this.#aimedFor !== camera.aspect) this.#aim();
    const halfM = this.#room.scale.length() / 2;
    const distanceM = camera.position.distanceTo(this.#room.position);
    this.#look.hazeRange.value.set(distanceM - 0.4 * halfM, distanceM + 1.1 * halfM);
    for (const flightView of Object.values(this.#flightViews)) flightView.show(this.#timeS);
    camera.updateMatrixWorld();
    this.#handles.update();
  }

  /** Backs away from the middle of the box until every corner is in the picture. */
  #aim(): void {
    const { camera, controls } = this.#stage;
    const { position: centre, scale: size } = this.#room;
    const right = new Vector3().crossVectors(camera.up, TO_EYE).normalize();
    const up = new Vector3().crossVectors(TO_EYE, right);
    const slope = Math.tan((camera.fov * Math.PI) / 360);
    const distancesM = Array.from({ length: 8 }, (_, bits) => {
      const corner = new Vector3(bits & 1, (bits >> 1) & 1, bits >> 2).subScalar(0.5).multiply(size);
      const reachM = Math.max(Math.abs(corner.dot(right)) / camera.aspect / 0.96, Math.abs(corner.dot(up)) / 0.84);
      return corner.dot(TO_EYE) + reachM / slope;
    });
    const distanceM = Math.max(...distancesM);
    camera.position.copy(centre).addScaledVector(TO_EYE, distanceM);
    Object.assign(camera, { near: distanceM / 200, far: distanceM * 10 }).updateProjectionMatrix();
    Object.assign(controls, { minDistance: distanceM / 50, maxDistance: distanceM * 4 });
    controls.target.copy(centre);
    controls.update();
    this.#aimedFor = camera.aspect;
  }
}
