import type { Distribution, ObstacleSettings, RowCol, SceneOptions } from "../api/index.ts";
import type { Kind } from "../ui/documents/work.ts";
import type { Labels } from "../ui/labels.ts";

/** A link leaves out whatever has these values, so within one version of the links they never change. */
export const DEFAULTS = {
  /** Empty for the built-in terrain, and otherwise the id of the site from Route. */
  site: "",
  size: 256,
  seed: 42,
  index: 0,
  /** "row,col", or empty for the cell that was drawn. */
  start: "",
  goal: "",
  corners: "cut",
  pixel_size_m: 30,
  ratio_max: 0.3,
  min_ratio: 0.02,
  max_ratio: 0.25,
  n_min: 1,
  n_max: 80,
  distribution: "log_uniform",
  a: 2,
  b: 5,
  lambda: 1,
  rounds: 200,
  /** "blocked" or "penalty". */
  policy: "blocked",
  penalty: 1e8,
  /** Such as "train=80,test=20", or empty for none. */
  splits: "",
  min_relief_m: 0,
};

/** All that the user has chosen. The core judges the values. */
export type Choices = typeof DEFAULTS;

export const OBSTACLES: Kind<Choices> = {
  workspace: "obstacles",
  title: ({ site, size, seed, index }) =>
    `${site ? "Route's site" : "Canyons"}, ${size} cells, seed ${seed}, index ${index}`,
};

/** The labels of the choices that are typed. */
export const TYPED = {
  seed: "Seed",
  index: "Index",
  pixel_size_m: "Cell size (m)",
  rounds: "Most shapes",
  penalty: "Penalty (m)",
  a: "Beta a",
  b: "Beta b",
  lambda: "Rate λ",
  splits: "Splits (%)",
  min_relief_m: "Least relief (m)",
};
export type TypedKey = keyof typeof TYPED;

/** The typed choices, by the keys that the core's errors give them. */
export const TYPED_BY_SETTING: Record<string, TypedKey | undefined> = {
  seed: "seed",
  index: "index",
  pixel_size_m: "pixel_size_m",
  splits: "splits",
  min_relief_m: "min_relief_m",
  "obstacles.generation.candidates_per_mask": "rounds",
  "obstacles.obstacle_penalty": "penalty",
  "obstacles.shape.n.distribution.a": "a",
  "obstacles.shape.n.distribution.b": "b",
  "obstacles.shape.n.distribution.lambda": "lambda",
};

export const LABELS: Labels = Object.fromEntries(
  Object.entries(TYPED_BY_SETTING).map(([setting, key]) => [setting, key && TYPED[key]]),
);

const LINK_VERSION = "1";

export function toLink(choices: Choices): string {
  const changed = Object.entries(choices).filter(([key, value]) => value !== DEFAULTS[key as keyof Choices]);
  const query = new URLSearchParams([["v", LINK_VERSION], ...changed.map(([key, value]) => [key, String(value)])]);
  return String(query).replaceAll("%2C", ",");
}

export function fromLink(link: string): Choices {
  const query = new URLSearchParams(link);
  if ((query.get("v") ?? LINK_VERSION) !== LINK_VERSION) throw new Error("This link is from a newer version of Cairn.");
  const entries = Object.entries(DEFAULTS).map(([key, usual]) => {
    const given = query.get(key);
    return [key, given ? (typeof usual === "number" ? Number(given) : given) : usual];
  });
  return Object.fromEntries(entries);
}

export function toSceneOptions(choices: Choices): SceneOptions {
  const { size, seed, index, pixel_size_m, ratio_max, min_ratio, max_ratio, a, b, lambda } = choices;
  const cell = (text: string) => (text ? (text.split(",").map(Number) as RowCol) : undefined);
  return {
    size,
    seed,
    index,
    pixel_size_m,
    splits: choices.splits || undefined,
    min_relief_m: choices.min_relief_m,
    start: cell(choices.start),
    goal: cell(choices.goal),
    corners: choices.corners as SceneOptions["corners"],
    obstacles: {
      ratio_max,
      shape: {
        size: { min_ratio, max_ratio },
        n: {
          min: choices.n_min,
          max: choices.n_max,
          distribution: { type: choices.distribution as Distribution, a, b, lambda },
        },
      },
      generation: { candidates_per_mask: choices.rounds },
      impassable: choices.policy !== "penalty",
      obstacle_penalty: choices.penalty,
    },
  };
}

export function fromSettings(settings: ObstacleSettings): Partial<Choices> {
  const { size, n } = settings.shape;
  const { type, ...parameters } = n.distribution;
  return {
    ...size,
    ...parameters,
    ratio_max: settings.enabled ? settings.ratio_max : 0,
    n_min: n.min,
    n_max: n.max,
    distribution: type,
    rounds: settings.generation.candidates_per_mask,
    policy: settings.impassable ? "blocked" : "penalty",
    penalty: settings.obstacle_penalty,
  };
}
