import {
  DirectionalLight,
  type Group,
  HemisphereLight,
  type Mesh,
  type MeshBasicMaterial,
  type Object3D,
  Vector2,
  Vector3,
} from "three";
import type { Cloud, Position, Route, Rover, SiteInfo } from "../../api/index.ts";
import { Stage } from "../../ui/stage.ts";
import { Task } from "../../ui/task.ts";
import type { Workspace } from "../workspace.ts";
import { cloudPoints } from "./cloud.ts";
import type { Colouring } from "./colours.ts";
import { missionGroup } from "./mission.ts";
import { type Attitude, placeRover, roverModel } from "./rover.ts";
import { Relief, terrainMesh } from "./terrain.ts";

/** Twice as many triangles, which a phone can still turn. */
const MOST_CELLS = 600_000;
/** A drive is played fast enough to take at most this long, but never slower than the rover. */
const LONGEST_DRIVE_S = 45;
/** Seen from afar, the rover is enlarged to this share of its distance. */
const LEAST_ROVER_SHARE = 1 / 36;

type Part = "terrain" | "cloud" | "mission" | "rover";

/** Keeps a 3D view in step with the workspace. */
export class RouteScene {
  readonly building: Task;
  isDriving = false;
  readonly #stage: Stage;
  readonly #parts: Partial<Record<Part, Object3D>> = {};
  /** What each part was last built from. */
  readonly #sources: Partial<Record<Part, unknown[]>> = {};
  #asked: unknown[] = [];
  #site?: SiteInfo;
  #relief?: Relief;
  #cloud?: Cloud;
  #track?: { route: Route; corners: Vector2[] };
  #distanceM = 0;

  constructor(
    host: HTMLElement,
    private readonly workspace: Workspace,
    private readonly onMove: (attitude: Attitude) => void,
  ) {
    this.building = new Task(workspace.onChange);
    this.#stage = new Stage(host);
    const sun = new DirectionalLight("#fff6e6", 2.3);
    sun.position.set(-1, 0.6, 0.9);
    const sky = new HemisphereLight("#e8eeff", "#5a4a3a", 1.1);
    sky.position.set(0, 0, 1);
    this.#stage.scene.add(sun, sky);
    Object.assign(this.#stage.controls, { maxPolarAngle: 0.49 * Math.PI, screenSpacePanning: false });
    this.#stage.onFrame = (elapsedS) => this.#onFrame(elapsedS);
  }

  update(colouring: Colouring): void {
    const { site, rover, draft, shownRoute, layers } = this.workspace;
    const asked = [site, rover, draft.plan, shownRoute, layers.drivability, colouring];
    if (!site || !rover || asked.every((value, index) => value === this.#asked[index])) return;
    this.#asked = asked;
    void this.building.run(({ signal }) => this.#build(site, rover, colouring, signal));
  }

  toggleDriving(): void {
    this.isDriving = !this.isDriving;
    if (this.isDriving && this.#distanceM >= (this.#track?.route.length_m ?? 0)) this.#distanceM = 0;
    if (this.isDriving) this.focusOn(this.#distanceM);
    this.workspace.onChange();
  }

  moveRover(distanceM: number): void {
    const rover = this.#parts.rover as Group | undefined;
    this.#distanceM = Math.min(distanceM, this.#track?.route.length_m ?? 0);
    if (rover && this.#track && this.#relief)
      this.onMove(placeRover(rover, this.#track.route, this.#track.corners, this.#relief, this.#distanceM));
    this.#stage.invalidate();
  }

  /** Moves the rover there, and the camera near to it. */
  focusOn(distanceM: number): void {
    const { camera, controls } = this.#stage;
    this.moveRover(distanceM);
    const nearM = 14 * Math.max(this.workspace.rover?.length_m ?? 1, this.#relief?.ground.cell_m[0] ?? 1);
    const offset = camera.position.clone().sub(controls.target);
    // From above, tilt cannot be seen.
    if (offset.length() > 2 * nearM)
      offset
        .setZ(0)
        .setLength(nearM)
        .setZ(0.45 * nearM);
    if (this.#parts.rover) this.#lookAt(this.#parts.rover.position, offset);
  }

  remove(): void {
    this.building.cancel();
    this.#stage.remove();
  }

  async #build(site: SiteInfo, rover: Rover, colouring: Colouring, signal: AbortSignal): Promise<void> {
    const { planner, draft, shownRoute: route, layers } = this.workspace;
    const look = site.points && colouring !== "none" ? "backing" : layers.drivability ? "drivability" : "sand";
    await this.#refresh("terrain", [site, rover, look], async () => {
      const ground = await planner.ground({ rover, most_cells: MOST_CELLS }, { signal });
      this.#cloud = site.points ? await planner.cloud(rover, { signal }) : undefined;
      this.#relief = new Relief(ground, site.height_m);
      if (site !== this.#site) this.#frame(this.#relief);
      this.#site = site;
      return terrainMesh(this.#relief, look);
    });
    const [relief, cloud] = [this.#relief as Relief, this.#cloud];
    await this.#refresh("cloud", [cloud, colouring], () =>
      cloud && colouring !== "none" ? cloudPoints(cloud, colouring, relief) : undefined,
    );
    await this.#refresh("mission", [relief, draft.plan, route], async () => {
      const locate = async (positions: Position[]) =>
        (await planner.locate(positions, { signal })).map(([x, y]) => new Vector2(x, y));
      const { group, corners } = await missionGroup(draft.plan, route, relief, locate);
      this.#track = route && { route, corners };
      return group;
    });
    await this.#refresh("rover", [rover, Boolean(route)], () => route && roverModel(rover));
    this.moveRover(this.#distanceM);
  }

  async #refresh(part: Part, sources: unknown[], make: () => Promise<Object3D> | Object3D | undefined): Promise<void> {
    if (sources.every((source, index) => source === this.#sources[part]?.[index])) return;
    const fresh = await make();
    this.#parts[part]?.removeFromParent().traverse((object) => {
      const { geometry, material } = object as Partial<Mesh<Mesh["geometry"], MeshBasicMaterial>>;
      for (const resource of [geometry, material, material?.map]) resource?.dispose();
    });
    [this.#parts[part], this.#sources[part]] = [fresh, sources];
    if (fresh) this.#stage.scene.add(fresh);
  }

  #frame({ sizeM: [eastM, northM], rangeM }: Relief): void {
    const acrossM = Math.hypot(eastM, northM);
    this.#stage.controls.maxDistance = 5 * acrossM;
    this.#lookAt(
      new Vector3(eastM / 2, northM * 0.45, rangeM[0]),
      new Vector3(0.1, -0.95, 0.75).multiplyScalar(acrossM),
    );
  }

  #lookAt(target: Vector3, offset: Vector3): void {
    const { camera, controls } = this.#stage;
    controls.target.copy(target);
    camera.position.copy(target).add(offset);
    controls.update();
  }

  #onFrame(elapsedS: number): boolean {
    const { camera, controls } = this.#stage;
    const { rover } = this.#parts;
    const route = this.#track?.route;
    if (this.isDriving && rover && route) {
      this.moveRover(this.#distanceM + (elapsedS * route.length_m) / (Math.min(route.time_s, LONGEST_DRIVE_S) || 1));
      this.#lookAt(rover.position, camera.position.clone().sub(controls.target));
    }
    if (this.isDriving && this.#distanceM >= (route?.length_m ?? 0)) this.toggleDriving();
    rover?.scale.setScalar(
      Math.max(
        1,
        (camera.position.distanceTo(rover.position) * LEAST_ROVER_SHARE) / (this.workspace.rover?.length_m ?? 1),
      ),
    );
    // Depth has too few bits to serve both a wheel and the horizon at one setting.
    camera.near = controls.getDistance() / 50;
    camera.far = controls.getDistance() + controls.maxDistance;
    camera.updateProjectionMatrix();
    return this.isDriving;
  }
}
