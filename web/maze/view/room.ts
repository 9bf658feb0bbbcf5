import {
  BackSide,
  BoxGeometry,
  EdgesGeometry,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  ShaderMaterial,
} from "three";
import { LOOK_GLSL, type Look } from "./look.ts";

const VERTEX = /* glsl */ `
  varying vec3 place, facing;
  void main() {
    place = (modelMatrix * vec4(position, 1.0)).xyz;
    facing = normal;
    gl_Position = projectionMatrix * viewMatrix * vec4(place, 1.0);
  }
`;

const FRAGMENT = /* glsl */ `
  ${LOOK_GLSL}
  uniform float gridM;
  varying vec3 place, facing;
  void main() {
    vec3 across = abs(facing);
    vec3 cells = place / gridM;
    vec3 pixelsToLine = abs(fract(cells + 0.5) - 0.5) / max(fwidth(cells), 1e-6) + across * 9.0;
    float line = 1.0 - min(min(min(pixelsToLine.x, pixelsToLine.y), pixelsToLine.z), 1.0);

    // Less light reaches the corners.
    vec3 toEdge = min(place - lower, upper - place) / gridM + across * 9.0;
    vec3 open = 1.0 - 0.13 * exp(-2.2 * toEdge);
    bool isFloor = facing.z < -0.5;
    vec3 colour = mix(isFloor ? ground : wall, rule, line * (isFloor ? 0.6 : 0.35)) * open.x * open.y * open.z;
    gl_FragColor = vec4(colour, 1.0);
    #include <colorspace_fragment>
  }
`;

/** The box: all of its edges, and only those faces that are behind its contents. */
export class Room extends Group {
  readonly #gridM = { value: 1 };

  constructor(private readonly look: Look) {
    super();
    const cube = new BoxGeometry();
    const uniforms = { ...look.uniforms, gridM: this.#gridM };
    const faces = new ShaderMaterial({ uniforms, vertexShader: VERTEX, fragmentShader: FRAGMENT, side: BackSide });
    // Nothing inside can be behind a face, so shadows and edges need not fight with them for depth.
    faces.depthWrite = false;
    const edges = Object.assign(new LineBasicMaterial(), { color: look.colours.rule.value });
    this.add(
      Object.assign(new Mesh(cube, faces), { renderOrder: -2 }),
      new LineSegments(new EdgesGeometry(cube), edges),
    );
  }

  fit(): void {
    const { lower, upper } = this.look.box;
    this.scale.subVectors(upper.value, lower.value);
    this.position.lerpVectors(lower.value, upper.value, 0.5);
    // A round size that gives from 10 to 50 squares along the box.
    const sixteenthM = Math.max(...this.scale) / 16;
    const decadeM = 10 ** Math.floor(Math.log10(sixteenthM));
    this.#gridM.value = decadeM * (sixteenthM < 3 * decadeM ? 1 : 5);
  }
}
