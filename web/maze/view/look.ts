import { Color, Vector2, Vector3 } from "three";

/** Light, then dark. The planners' and the hits' are also in maze.css. */
const COLOURS = {
  haze: ["#eef0f4", "#14161c"],
  ground: ["#e6e8ee", "#2a2f3d"],
  wall: ["#f7f8fa", "#191c24"],
  rule: ["#b9bfcd", "#485066"],
  shadow: ["#2b3550", "#000000"],
  lowSphere: ["#4f6fc4", "#3a4f96"],
  highSphere: ["#d5e2fb", "#b7c6ee"],
  addedSphere: ["#a984e6", "#a984e6"],
  safe: ["#009a74", "#2fe0ac"],
  field: ["#e07c00", "#ffb03a"],
  custom: ["#c026b8", "#f783ee"],
  hit: ["#dc2438", "#ff5566"],
} as const;

type ColourName = keyof typeof COLOURS;

/** The uniforms that every material shares, so that a change of theme or box is made once. */
export class Look {
  readonly colours = Object.fromEntries(Object.keys(COLOURS).map((name) => [name, { value: new Color() }])) as Record<
    ColourName,
    { value: Color }
  >;
  readonly box = { lower: { value: new Vector3() }, upper: { value: new Vector3() } };
  /** The distances from the eye between which things fade into the haze. */
  readonly hazeRange = { value: new Vector2() };

  get uniforms() {
    return { ...this.colours, ...this.box, hazeRange: this.hazeRange };
  }

  setTheme(isDark: boolean): void {
    for (const [name, [light, dark]] of Object.entries(COLOURS)) {
      this.colours[name as ColourName].value.set(isDark ? dark : light);
    }
  }
}

/** Declares them to a shader. */
export const LOOK_GLSL = /* glsl */ `
  uniform vec3 ${Object.keys(COLOURS).join(", ")}, lower, upper;
  uniform vec2 hazeRange;
  vec3 hazed(vec3 colour, vec3 place) {
    return mix(colour, haze, 0.45 * smoothstep(hazeRange.x, hazeRange.y, distance(place, cameraPosition)));
  }
`;
