import type {
  CallOptions,
  LoadOptions,
  Mission,
  Planner,
  SiteInfo,
  TerrainInput,
  TerrainOptions,
  TileSource,
} from "../../api/index.ts";
import { readLink, type TerrainAddress } from "./link.ts";

/** Where terrain comes from, kept so that it can be loaded again with other options. */
export interface Origin {
  load(options: TerrainOptions, call: CallOptions & Pick<LoadOptions, "onPreview">): Promise<SiteInfo>;
  /** Its mission, if it comes with one. */
  mission?: () => Promise<Mission>;
  isSynthetic?: boolean;
  credit?: TileSource["credit"];
  /** Missing for files on this computer. */
  address?: TerrainAddress;
  /** Someone else's work, which must not replace the autosave. */
  isLinked?: boolean;
}

export function exampleOrigin(planner: Planner): Origin {
  let made: Awaited<ReturnType<Planner["example"]>> | undefined;
  const example = async () => (made ??= await planner.example());
  return {
    load: async (options, call) => planner.load((await example()).terrain, { ...options, ...call }),
    mission: async () => ({ waypoints: (await example()).waypoints }),
    isSynthetic: true,
    address: {},
  };
}

export function filesOrigin(planner: Planner, inputs: TerrainInput[]): Origin {
  const [first, ...others] = inputs;
  const src = typeof first === "string" && others.length === 0 ? URL.parse(first, location.href) : null;
  return {
    load: (options, call) => planner.load(inputs, { ...options, ...call }),
    address: src?.protocol.startsWith("http") ? { src: src.href } : undefined,
  };
}

export function tilesOrigin(planner: Planner, tiles: NonNullable<TerrainAddress["tiles"]>): Origin {
  const { bounds, source } = tiles;
  return {
    load: ({ cell_m, offset_m, bounds: crop }, { signal, onProgress }) =>
      planner.loadTiles(crop ?? bounds, { source, cell_m, offset_m, signal, onProgress }),
    credit: source.credit ?? { text: `Terrain from ${source.url.split("/")[2] ?? "this site"}` },
    address: { tiles },
  };
}

/** With the options to load it by. Throws if the link is damaged. */
export function linkOrigin(planner: Planner, state: string): [Origin, TerrainOptions?] {
  const { src, tiles, options, mission } = readLink(state);
  const origin = src ? filesOrigin(planner, [src]) : tiles ? tilesOrigin(planner, tiles) : exampleOrigin(planner);
  if (mission)
    origin.mission = async () => ({ ...mission, rover: await planner.readRover(JSON.stringify(mission.rover)) });
  return [{ ...origin, isLinked: true }, options];
}
