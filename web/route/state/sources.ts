import {
  type LoadOptions,
  type Planner,
  type SiteInfo,
  type SurveyOptions,
  type TerrainInput,
  type TerrainOptions,
  TILE_SOURCES,
  type Waypoint,
} from "../../api/index.ts";
import { newId } from "../../ui/documents/entry-store.ts";
import { isSynthetic, type Terrain } from "./document.ts";
import type { TerrainAddress } from "./link.ts";

/** Where terrain comes from: files on this computer, an address, or the best that a search finds in the bounds. */
export interface TerrainSource {
  inputs?: TerrainInput[];
  address?: TerrainAddress;
  search?: Pick<SurveyOptions, "catalogue" | "found" | "tiles">;
}

export function sourceAt(src: string): TerrainSource {
  const url = URL.parse(src, location.href);
  return url?.protocol.startsWith("http") ? { address: { src: url.href } } : { inputs: [src] };
}

/** Where a search ended, so that the same ground can be had again without one. */
function addressFound({ sources }: SiteInfo, bounds: TerrainOptions["bounds"]): TerrainAddress {
  const source = Object.values(TILE_SOURCES).find(({ url }) => url === sources[0]?.address);
  return source && bounds ? { tiles: { bounds, source } } : { surveys: sources };
}

/** The synthetic site is the same whenever it is made the same way. */
function idFor({ address, options, friction }: Pick<Terrain, "address" | "options" | "friction">): string {
  return isSynthetic({ address }) ? `synthetic ${JSON.stringify(options)}${friction?.[0]?.id ?? ""}` : newId();
}

/** Loads terrain into the planner, and remembers the files that each site came from for as long as the page lasts. */
export class Sources {
  readonly #inputs = new Map<string, TerrainInput[]>();
  #example?: Awaited<ReturnType<Planner["example"]>>;

  constructor(private readonly planner: Planner) {}

  /** Nothing once only its site file is left, whose options cannot change. */
  of({ id, address }: Terrain): TerrainSource | undefined {
    const inputs = this.#inputs.get(id);
    return inputs || address ? { inputs, address } : undefined;
  }

  async exampleWaypoints(): Promise<Waypoint[]> {
    this.#example ??= await this.planner.example();
    return this.#example.waypoints;
  }

  async load(
    { inputs, address, search }: TerrainSource,
    options: TerrainOptions,
    call: LoadOptions,
  ): Promise<SiteInfo> {
    if (search) {
      const { bounds, ...rest } = options;
      if (!bounds) throw new Error("Give two corners to find surveys between.");
      return this.planner.loadSurveys(bounds, { ...search, ...rest, ...call });
    }
    if (address?.surveys) {
      const addresses = address.surveys.map((source) => source.address);
      return this.planner.load(addresses, { ...options, sources: address.surveys, ...call });
    }
    if (address?.tiles) {
      const { bounds, source } = address.tiles;
      const { cell_m, offset_m, bounds: crop } = options;
      const { signal, onProgress, friction } = call;
      return this.planner.loadTiles(crop ?? bounds, { source, cell_m, offset_m, friction, signal, onProgress });
    }
    if (isSynthetic({ address })) await this.exampleWaypoints();
    // Or it would cancel the load that has replaced it.
    call.signal?.throwIfAborted();
    return this.planner.load(inputs ?? address?.src ?? this.#example?.terrain ?? [], { ...options, ...call });
  }

  /** From its files, or else from its site file, which needs no network. */
  loadAgain(terrain: Terrain, siteFile: Blob | undefined, call: LoadOptions): Promise<SiteInfo> {
    const source = this.of(terrain);
    const fromSiteFile = () => {
      if (!siteFile) throw new Error(`${terrain.name} is no longer in this browser. Open its files again.`);
      return this.planner.load({ name: `${terrain.name}.cairn`, data: siteFile }, call);
    };
    if (!source || (siteFile && !source.inputs && !isSynthetic(terrain))) return fromSiteFile();
    // Files can be moved, or changed.
    return this.load(source, terrain.options, call).catch((error) =>
      siteFile && !call.signal?.aborted ? fromSiteFile() : Promise.reject(error),
    );
  }

  /** The record of what has just been loaded. */
  describe(
    { inputs, search, ...source }: TerrainSource,
    options: TerrainOptions,
    site: SiteInfo,
    friction?: Terrain["friction"],
  ): Terrain {
    const { name, crs, outline } = site;
    const address = search ? addressFound(site, options.bounds) : source.address;
    const id = idFor({ address, options, friction });
    if (inputs) this.#inputs.set(id, inputs);
    const server = address?.tiles?.source;
    const credit = server && (server.credit ?? { text: `Terrain from ${server.url.split("/")[2] ?? "this site"}` });
    return { id, name, crs, outline, address, options, credit, friction };
  }

  /** The record of the same terrain with other friction. */
  withFriction(terrain: Terrain, friction: Terrain["friction"]): Terrain {
    const id = idFor({ ...terrain, friction });
    const inputs = this.#inputs.get(terrain.id);
    if (inputs) this.#inputs.set(id, inputs);
    return { ...terrain, id, friction };
  }
}
