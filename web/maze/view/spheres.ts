import {
  CustomBlending,
  DynamicDrawUsage,
  Group,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  MaxEquation,
  Mesh,
  OneFactor,
  PlaneGeometry,
  ShaderMaterial,
  Vector4,
  ZeroFactor,
} from "three";
import { LOOK_GLSL, type Look } from "./look.ts";

/** A ball is a square that faces the eye, on which rays are cast. It stays round from any distance. */
const BALL_VERTEX = /* glsl */ `
  ${LOOK_GLSL}
  uniform int generated;
  uniform vec4 fieldVehicle, customVehicle;
  attribute vec4 sphere;
  varying vec3 onSquare;
  flat varying vec4 ball;
  flat varying vec3 paint;

  void main() {
    // Height shows as lightness.
    paint = mix(lowSphere, highSphere, (sphere.z - lower.z) / (upper.z - lower.z));
    if (gl_InstanceID >= generated) paint = addedSphere;
    if (fieldVehicle.w >= 0.0 && distance(sphere.xyz, fieldVehicle.xyz) < sphere.w + fieldVehicle.w) paint = hit;
    if (customVehicle.w >= 0.0 && distance(sphere.xyz, customVehicle.xyz) < sphere.w + customVehicle.w) paint = hit;
    ball = sphere;

    vec3 toEye = cameraPosition - sphere.xyz;
    vec3 viewUp = vec3(viewMatrix[0].y, viewMatrix[1].y, viewMatrix[2].y);
    vec3 right = normalize(cross(viewUp, toEye));
    vec3 up = normalize(cross(toEye, right));
    float outlineM = sphere.w * inversesqrt(max(1.0 - sphere.w * sphere.w / dot(toEye, toEye), 0.01));
    onSquare = sphere.xyz + (right * position.x + up * position.y) * outlineM * 1.05;
    gl_Position = projectionMatrix * viewMatrix * vec4(onSquare, 1.0);
  }
`;

const BALL_FRAGMENT = /* glsl */ `
  ${LOOK_GLSL}
  varying vec3 onSquare;
  flat varying vec4 ball;
  flat varying vec3 paint;
  const vec3 toSun = normalize(vec3(-0.35, -0.45, 0.82));
  uniform vec4 safeVehicle, fieldVehicle, customVehicle;
  uniform mat4 projectionMatrix;

  // Each vehicle lights what is near it in its own colour, which shows how near a miss is.
  float glowFrom(vec4 vehicle, vec3 place, vec3 outward) {
    vec3 toVehicle = vehicle.xyz - place;
    float nearness = 1.0 - smoothstep(0.0, 0.06 * distance(lower, upper), length(toVehicle) - vehicle.w);
    return vehicle.w < 0.0 ? 0.0 : nearness * smoothstep(-0.5, 0.7, dot(outward, normalize(toVehicle)));
  }

  void main() {
    vec3 toEye = normalize(cameraPosition - onSquare);
    vec3 miss = onSquare - ball.xyz - toEye * dot(onSquare - ball.xyz, toEye);
    float missM = length(miss);
    float coverage = min(0.5 + (ball.w - missM) / max(fwidth(missM), 1e-9), 1.0);
    if (coverage <= 0.0) discard;
    vec3 outward = normalize(miss + toEye * sqrt(max(ball.w * ball.w - missM * missM, 0.0)));
    vec3 place = ball.xyz + outward * ball.w;
    vec4 clip = projectionMatrix * (viewMatrix * vec4(place, 1.0));
    gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;

    float sky = 0.5 + 0.5 * outward.z;
    float sun = max(dot(outward, toSun), 0.0);
    float glint = pow(max(dot(outward, normalize(toSun + toEye)), 0.0), 60.0);
    float rim = pow(1.0 - clamp(dot(outward, toEye), 0.0, 1.0), 3.0);
    vec3 colour = paint * (0.12 + 0.35 * sky + 0.7 * sun) + 0.35 * glint + 0.15 * rim * highSphere;
    if (paint != hit) colour = mix(colour, field, glowFrom(fieldVehicle, place, outward));
    if (paint != hit) colour = mix(colour, custom, glowFrom(customVehicle, place, outward));
    colour = mix(colour, safe, glowFrom(safeVehicle, place, outward));
    gl_FragColor = vec4(hazed(colour, place), coverage);
    #include <colorspace_fragment>
  }
`;

/** Straight below each sphere, and wider and fainter the higher it is. */
const SHADOW_VERTEX = /* glsl */ `
  ${LOOK_GLSL}
  attribute vec4 sphere;
  varying vec2 offset;
  varying vec3 place;
  varying float strength;
  void main() {
    float height = (sphere.z - sphere.w - lower.z) / (upper.z - lower.z);
    offset = position.xy;
    strength = mix(0.42, 0.07, sqrt(clamp(height, 0.0, 1.0)));
    place = vec3(sphere.xy + offset * sphere.w * (1.35 + 0.9 * height), lower.z);
    gl_Position = projectionMatrix * viewMatrix * vec4(place, 1.0);
  }
`;

const SHADOW_FRAGMENT = /* glsl */ `
  ${LOOK_GLSL}
  varying vec2 offset;
  varying vec3 place;
  varying float strength;
  void main() {
    if (clamp(place.xy, lower.xy, upper.xy) != place.xy) discard;
    gl_FragColor = vec4(shadow, strength * (1.0 - smoothstep(0.25, 1.0, length(offset))));
    #include <colorspace_fragment>
  }
`;

/** Coverage smooths the outline, and must not also let the page show through what is behind it. */
const SMOOTH_OUTLINE = {
  alphaToCoverage: true,
  blending: CustomBlending,
  blendSrc: OneFactor,
  blendDst: ZeroFactor,
  blendEquationAlpha: MaxEquation,
} as const;

function squares(spheres: InstancedBufferAttribute): InstancedBufferGeometry {
  const square = new PlaneGeometry(2, 2);
  const geometry = new InstancedBufferGeometry();
  geometry
    .setIndex(square.index)
    .setAttribute("position", square.getAttribute("position"))
    .setAttribute("sphere", spheres);
  geometry.instanceCount = spheres.count;
  return geometry;
}

/** Every sphere and its shadow, in two draw calls that read one buffer. */
export class Spheres extends Group {
  /** Centre and radius. The radius is negative when the vehicle is not flying. */
  readonly vehicles = {
    safe: { value: new Vector4() },
    field: { value: new Vector4() },
    custom: { value: new Vector4() },
  };
  /** How many spheres come before those added by hand. */
  readonly generated = { value: 0 };
  readonly #balls: Mesh;
  readonly #shadows: Mesh;
  #buffer?: InstancedBufferAttribute;

  constructor(look: Look) {
    super();
    const { safe: safeVehicle, field: fieldVehicle, custom: customVehicle } = this.vehicles;
    const uniforms = { ...look.uniforms, generated: this.generated, safeVehicle, fieldVehicle, customVehicle };
    const shadow = {
      vertexShader: SHADOW_VERTEX,
      fragmentShader: SHADOW_FRAGMENT,
      transparent: true,
      depthWrite: false,
    };
    this.#balls = new Mesh(
      undefined,
      new ShaderMaterial({ uniforms, vertexShader: BALL_VERTEX, fragmentShader: BALL_FRAGMENT, ...SMOOTH_OUTLINE }),
    );
    this.#shadows = Object.assign(new Mesh(undefined, new ShaderMaterial({ uniforms, ...shadow })), {
      renderOrder: -1,
    });
    for (const mesh of [this.#balls, this.#shadows]) this.add(Object.assign(mesh, { frustumCulled: false }));
  }

  /** Takes x, y, z and radius for each sphere. */
  show(spheres: Float32Array): void {
    if (this.#buffer?.array.length !== spheres.length) {
      this.#buffer = new InstancedBufferAttribute(spheres, 4).setUsage(DynamicDrawUsage);
      this.#balls.geometry.dispose();
      this.#balls.geometry = this.#shadows.geometry = squares(this.#buffer);
    }
    this.#buffer.array = spheres;
    this.#buffer.needsUpdate = true;
  }
}
