import {
  BoxGeometry,
  BufferGeometry,
  CanvasTexture,
  type Color,
  Float32BufferAttribute,
  Group,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  Points,
  PointsMaterial,
  SphereGeometry,
  TorusGeometry,
  type Vector4,
} from "three";
import type { AnyFlight, MazeScene } from "../../api/index.ts";
import { endOf, positionAt } from "../trajectory.ts";
import type { Look } from "./look.ts";
import { Trail } from "./trail.ts";

/** A quadrotor that just fits a bubble of radius 1, which is all that the planners know of it. */
function quadrotor(solid: MeshLambertMaterial, bubble: MeshBasicMaterial): Group {
  const model = new Group().add(new Mesh(new SphereGeometry(0.36, 16, 12), solid));
  for (let rotor = 0; rotor < 4; rotor++) {
    const arm = new BoxGeometry(0.62, 0.12, 0.1).translate(0.31, 0, 0);
    const ring = new TorusGeometry(0.3, 0.075, 8, 20).translate(0.62, 0, 0.06);
    for (const part of [arm, ring]) model.add(new Mesh(part.rotateZ(((rotor + 0.5) * Math.PI) / 2), solid));
  }
  return model.add(new Mesh(new SphereGeometry(1, 24, 16), bubble));
}

function crossTexture(): CanvasTexture<OffscreenCanvas> {
  const canvas = new OffscreenCanvas(64, 64);
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  Object.assign(context, { strokeStyle: "#fff", lineWidth: 11, lineCap: "round" });
  context.stroke(new Path2D("M14 14l36 36M50 14L14 50"));
  return new CanvasTexture(canvas);
}

/** Shares the colour, where the material's constructor would copy it, so that it follows the theme. */
function tinted<Tinted extends { color: Color }>(material: Tinted, color: Color): Tinted {
  material.color = color;
  return material;
}

/** One planner's vehicle, with its trail and its hits. */
export class FlightView extends Group {
  readonly #solid: MeshLambertMaterial;
  readonly #vehicle: Group;
  readonly #trail: Trail;
  readonly #hits: Points;
  #flight?: AnyFlight;

  /** It keeps `presence` at its centre and radius, for the spheres to react to. */
  constructor(
    colour: Color,
    look: Look,
    private readonly presence: Vector4,
  ) {
    super();
    const glass = { transparent: true, depthWrite: false };
    const cross = new PointsMaterial({
      map: crossTexture(),
      size: 24,
      sizeAttenuation: false,
      depthTest: false,
      ...glass,
    });
    this.#solid = tinted(new MeshLambertMaterial({ transparent: true }), colour);
    this.#vehicle = quadrotor(
      this.#solid,
      tinted(new MeshBasicMaterial({ opacity: 0.3, depthTest: false, ...glass }), colour),
    );
    this.#trail = new Trail(colour, look);
    this.#hits = Object.assign(new Points(new BufferGeometry(), tinted(cross, look.colours.hit.value)), {
      renderOrder: 1,
    });
    this.add(this.#vehicle, this.#trail, this.#hits);
  }

  follow(flight: AnyFlight | undefined, { maze, vehicle }: MazeScene): void {
    if (flight === this.#flight) return;
    this.#flight = flight;
    if (!flight?.trajectory.length) return;
    this.#trail.follow(flight.trajectory);
    this.#hits.geometry.dispose();
    const hits = new Float32BufferAttribute(
      flight.hits.flatMap((hit) => hit.position),
      3,
    );
    this.#hits.geometry = new BufferGeometry().setAttribute("position", hits);
    // A vehicle that is a point still has to be seen.
    this.#vehicle.scale.setScalar(vehicle.radius_m || (maze.upper_bounds[0] - maze.lower_bounds[0]) / 200);
    this.#vehicle.rotation.z = Math.atan2(vehicle.goal[1] - vehicle.start[1], vehicle.goal[0] - vehicle.start[0]);
  }

  show(timeS: number): void {
    const flight = this.#flight;
    const position = positionAt(flight?.trajectory ?? [], timeS);
    const isFlying = timeS <= endOf(flight);
    this.visible = position !== undefined;
    this.presence.w = -1;
    if (!flight || !position) return;
    if (isFlying) this.presence.set(...position, flight.vehicle_radius_m);
    this.#vehicle.position.set(...position);
    // The flight is over on arrival, and a sphere that comes by later hits nothing.
    this.#solid.opacity = isFlying ? 1 : 0.3;
    this.#trail.nowS.value = timeS;
    this.#hits.geometry.setDrawRange(0, flight.hits.findLastIndex((hit) => hit.time_s <= timeS) + 1);
  }
}
