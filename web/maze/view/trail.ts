import { BufferGeometry, type Color, DoubleSide, Float32BufferAttribute, Group, Mesh, ShaderMaterial } from "three";
import type { AnyFlight } from "../../api/index.ts";
import type { Look } from "./look.ts";

/** The field planner gives 200 knots a second, far more than can be seen. */
const MOST_SEGMENTS = 600;

const VERTEX = /* glsl */ `
  uniform float nowS, halfWidthRad;
  uniform bool isOnFloor;
  uniform vec3 lower;
  attribute vec3 travel;
  attribute float timeS;
  varying float ageS, side;
  void main() {
    vec3 place = isOnFloor ? vec3(position.xy, lower.z) : position;
    vec3 toEye = cameraPosition - place;
    // A ribbon that faces the eye, and is as wide on the screen near as far.
    vec3 aside = cross(isOnFloor ? vec3(travel.xy, 0.0) : travel, toEye);
    place += aside / max(length(aside), 1e-12) * length(toEye) * halfWidthRad;
    ageS = nowS - timeS;
    side = gl_VertexID % 2 == 0 ? -1.0 : 1.0;
    gl_Position = projectionMatrix * viewMatrix * vec4(place, 1.0);
  }
`;

const FRAGMENT = /* glsl */ `
  uniform vec3 colour;
  uniform float flownOpacity, aheadOpacity;
  varying float ageS, side;
  void main() {
    gl_FragColor = vec4(colour, ageS > 0.0 ? flownOpacity : aheadOpacity * (1.0 - smoothstep(0.2, 0.7, abs(side))));
    #include <colorspace_fragment>
  }
`;

const STYLES = [
  { halfWidthRad: 0.0014, flownOpacity: 1, aheadOpacity: 0.55, isOnFloor: false, depthTest: true },
  // Faintly through the spheres, so that the eye never loses it.
  { halfWidthRad: 0.0009, flownOpacity: 0.45, aheadOpacity: 0, isOnFloor: false, depthTest: false },
  // On the floor, which shows its height.
  { halfWidthRad: 0.0008, flownOpacity: 0.3, aheadOpacity: 0, isOnFloor: true, depthTest: true },
];

/** Two vertices a knot, each with the direction of travel there, reversed for one of them. */
function ribbon(trajectory: AnyFlight["trajectory"]): BufferGeometry {
  const stride = Math.ceil(trajectory.length / MOST_SEGMENTS);
  const knots = trajectory.filter((_, index) => index % stride === 0 || index === trajectory.length - 1);
  const [positions, directions, times, triangles]: [number[], number[], number[], number[]] = [[], [], [], []];
  for (const [index, knot] of knots.entries()) {
    const [timeS, ...position] = knot;
    const [before = knot, after = knot] = [knots[index - 1], knots[index + 1]];
    const direction = [after[1] - before[1], after[2] - before[2], after[3] - before[3]];
    positions.push(...position, ...position);
    directions.push(...direction, ...direction.map((part) => -part));
    times.push(timeS, timeS);
    if (index > 0) triangles.push(...[-2, -1, 0, 0, -1, 1].map((offset) => 2 * index + offset));
  }
  return new BufferGeometry()
    .setIndex(triangles)
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute("travel", new Float32BufferAttribute(directions, 3))
    .setAttribute("timeS", new Float32BufferAttribute(times, 1));
}

/** A whole flight, bold as far as it has been flown. It is uploaded once, and after that only the time changes. */
export class Trail extends Group {
  readonly nowS = { value: 0 };
  readonly #meshes: Mesh[];

  constructor(colour: Color, look: Look) {
    super();
    this.#meshes = STYLES.map(({ depthTest, ...style }) => {
      const own = Object.fromEntries(Object.entries({ colour, ...style }).map(([name, value]) => [name, { value }]));
      const material = new ShaderMaterial({
        uniforms: { ...own, ...look.box, nowS: this.nowS },
        vertexShader: VERTEX,
        fragmentShader: FRAGMENT,
        side: DoubleSide,
        transparent: true,
        depthWrite: false,
        depthTest,
      });
      return Object.assign(new Mesh(undefined, material), { frustumCulled: false });
    });
    this.add(...this.#meshes);
  }

  follow(trajectory: AnyFlight["trajectory"]): void {
    const geometry = ribbon(trajectory);
    for (const mesh of this.#meshes) {
      mesh.geometry.dispose();
      mesh.geometry = geometry;
    }
  }
}
