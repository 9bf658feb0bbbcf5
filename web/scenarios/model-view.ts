import {
  Box3,
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  ConeGeometry,
  CylinderGeometry,
  DirectionalLight,
  Group,
  HemisphereLight,
  Mesh,
  MeshLambertMaterial,
  PlaneGeometry,
  RingGeometry,
  Vector3,
} from "three";
import type { Campaign, Configuration, MapPose } from "../api/index.ts";
import { Stage } from "../ui/stage.ts";

/** A model's height is not read, since nothing that is generated depends on it. */
const OBSTACLE_HEIGHT_M = 0.8;
const PATH_WIDTH_M = 0.12;

const paint = (color: number) => new MeshLambertMaterial({ color });

/** A floorplan's mesh, with a configuration's route and obstacles in it. */
export class ModelView {
  readonly #stage: Stage;
  readonly #building = new Group();
  readonly #contents = new Group();
  readonly #paints = {
    wall: paint(0xe9e4da),
    floor: paint(0x7b7973),
    path: paint(0x3f86ff),
    start: paint(0x1d9a5b),
    obstacle: paint(0xe0761b),
    trigger: paint(0xb04ad1),
  };
  #shown?: { campaign: Campaign; configuration: Configuration };
  #framedSpanM = 0;

  constructor(host: HTMLElement) {
    this.#stage = new Stage(host);
    this.#stage.controls.maxPolarAngle = Math.PI / 2;
    const sky = new HemisphereLight(0xffffff, 0x55524c, 1.7);
    sky.position.set(0, 0, 1);
    const sun = new DirectionalLight(0xffffff, 1.4);
    sun.position.set(-0.5, -0.9, 1.2);
    this.#stage.scene.add(sky, sun, this.#building, this.#contents);
  }

  async show(campaign: Campaign, configuration: Configuration): Promise<void> {
    if (this.#shown?.configuration === configuration || configuration.map_id === undefined) return;
    const shown = { campaign, configuration };
    this.#shown = shown;
    const corners = await campaign.mesh(configuration.map_id);
    if (this.#shown !== shown) return;
    this.#showBuilding(corners);
    this.#showContents(configuration);
    this.#stage.invalidate();
  }

  remove(): void {
    this.#shown = undefined;
    this.#stage.remove();
  }

  #showBuilding(corners: Float32Array): void {
    empty(this.#building);
    const walls = new BufferGeometry().setAttribute("position", new BufferAttribute(corners, 3));
    walls.computeVertexNormals();
    const bounds = new Box3().setFromArray(corners);
    const [size, centre] = [bounds.getSize(new Vector3()), bounds.getCenter(new Vector3()).setZ(0)];
    const floor = new PlaneGeometry(size.x + 1, size.y + 1).translate(centre.x, centre.y, -0.01);
    this.#building.add(new Mesh(walls, this.#paints.wall), new Mesh(floor, this.#paints.floor));

    // Variants of one plan keep the view that the user chose.
    const spanM = size.length();
    if (Math.abs(spanM - this.#framedSpanM) < 0.15 * spanM) return;
    this.#framedSpanM = spanM;
    const { camera, controls } = this.#stage;
    camera.position.set(0.1, -0.5, 1.15).multiplyScalar(spanM).add(centre);
    Object.assign(camera, { near: spanM / 100, far: spanM * 20 }).updateProjectionMatrix();
    controls.target.copy(centre);
    controls.update();
  }

  #showContents({ start, goals, path = [], obstacles, trigger }: Configuration): void {
    empty(this.#contents);
    const paints = this.#paints;
    const put = (geometry: BufferGeometry, material: MeshLambertMaterial, { x, y, yaw }: MapPose, z: number) =>
      this.#contents.add(new Mesh(geometry.rotateZ(yaw).translate(x, y, z), material));
    const arrow = () => new ConeGeometry(0.24, 0.7, 20).rotateZ(-Math.PI / 2);

    if (start) put(arrow(), paints.start, start, 0.25);
    for (const goal of goals) put(arrow(), paints.path, goal, 0.25);
    for (const [index, [x, y]] of path.slice(1).entries()) {
      const [fromX, fromY] = path[index] as [number, number];
      const strip = new PlaneGeometry(Math.hypot(x - fromX, y - fromY) + PATH_WIDTH_M / 2, PATH_WIDTH_M);
      put(strip, paints.path, { x: (x + fromX) / 2, y: (y + fromY) / 2, yaw: Math.atan2(y - fromY, x - fromX) }, 0.03);
    }
    for (const { shape, width_m, length_m, ...pose } of obstacles) {
      const solid =
        shape === "box"
          ? new BoxGeometry(width_m, length_m, OBSTACLE_HEIGHT_M)
          : new CylinderGeometry(width_m / 2, width_m / 2, OBSTACLE_HEIGHT_M).rotateX(Math.PI / 2);
      put(solid, paints.obstacle, pose, OBSTACLE_HEIGHT_M / 2);
    }
    if (trigger) {
      const ring = new RingGeometry(trigger.distance_m, trigger.distance_m + PATH_WIDTH_M, 64);
      put(ring, paints.trigger, { ...trigger, yaw: 0 }, 0.02);
    }
  }
}

function empty(group: Group): void {
  for (const child of group.children) (child as Mesh).geometry.dispose();
  group.clear();
}
