import { CairnError, unwrap } from "./errors.ts";
import { addressesAmong, type Files, gatherFiles } from "./files.ts";
import { Latest } from "./latest.ts";
import { gatherTerrain, type Terrain } from "./load.ts";
import type { LoadOptions, SurveyOptions, TileOptions } from "./load-types.ts";
import { plain } from "./plain.ts";
import { RemoteInput } from "./remote.ts";
import type { SiteKeeper } from "./site-keeper.ts";
import type { FindOptions, FoundSurveys, SurveyChoice } from "./survey-types.ts";
import { firstThatWorks, judgeCover, nothingFound, SurveyFinder } from "./surveys.ts";
import { downloadTiles, TILE_SOURCES } from "./tiles.ts";
import type { CallOptions, DownloadSize, SiteInfo, TerrainInput, TileSource } from "./types.ts";

type Inputs = TerrainInput | Iterable<TerrainInput>;
type Bounds = [number, number, number, number];

const listOf = (input: Inputs) =>
  input && typeof input === "object" && Symbol.iterator in input ? [...input] : [input];

async function gatherFriction(friction: LoadOptions["friction"], call: CallOptions): Promise<Files | undefined> {
  return friction === undefined ? undefined : gatherFiles(friction === null ? [] : listOf(friction), call);
}

/** Gathers terrain from files, tile servers and catalogues for a keeper. A newer load cancels the older. */
export class SiteLoader {
  readonly #loads = new Latest();
  readonly #finder = new SurveyFinder();

  constructor(private readonly keeper: SiteKeeper) {}

  load(input: Inputs, { signal, onProgress, onPreview, friction, ...options }: LoadOptions): Promise<SiteInfo> {
    const inputs = listOf(input);
    return this.#load({ signal, onProgress, onPreview, friction }, async (call) =>
      gatherTerrain(inputs, plain(options), call),
    );
  }

  async downloadSize(
    input: Inputs,
    { signal, onProgress, friction: _, ...options }: LoadOptions,
  ): Promise<DownloadSize> {
    const remote = new RemoteInput(addressesAmong(listOf(input)), Boolean(options.bounds));
    return remote.withIndex(this.keeper.liveCore(), plain(options), { signal, onProgress }, (index) =>
      remote.size(index, signal),
    );
  }

  loadTiles(bounds: Bounds, { signal, onProgress, friction, ...options }: TileOptions): Promise<SiteInfo> {
    return this.#load({ signal, onProgress, friction }, (call) => this.#gatherTiles(bounds, options, call));
  }

  findSurveys(bounds: Bounds, options: FindOptions): Promise<FoundSurveys> {
    return this.#finder.find(this.keeper.liveCore(), bounds, options);
  }

  async loadSurveys(bounds: Bounds, request: SurveyOptions): Promise<SiteInfo> {
    const { signal, onProgress, onPreview, catalogue, found, tiles = !catalogue && "aws", ...rest } = request;
    const { friction: frictionInput, ...options } = rest;
    const call = { signal: this.#loads.next(signal), onProgress };
    const friction = await gatherFriction(frictionInput, call);
    const listed =
      found ?? (await this.findSurveys(bounds, { ...call, catalogue }).catch(tiles ? nothingFound : undefined));
    const notes = [...listed.warnings];
    const loadChoice = async (choice: SurveyChoice) => {
      const { sources } = choice;
      const addresses = sources.map(({ address }) => address);
      const terrain = await gatherTerrain(addresses, plain({ ...options, bounds, sources }), call);
      const review = (info: SiteInfo) => judgeCover(info, listed, choice);
      return this.keeper.replace({ ...terrain, friction }, { ...call, onPreview }, review);
    };
    let site = await firstThatWorks(listed.choices, loadChoice, notes);
    if (site && options.z_unit && notes.length > listed.warnings.length)
      notes.push(
        `The unit of heights that you gave (--z-unit) was applied to ${site.name} instead. Check its range of heights.`,
      );
    if (!site) {
      if (!tiles)
        throw new CairnError({ code: "no_ground", message: ["No survey could be loaded here.", ...notes].join(" ") });
      const { cell_m, offset_m } = options;
      const terrain = await this.#gatherTiles(bounds, { source: tiles, cell_m, offset_m }, call);
      site = await this.keeper.replace({ ...terrain, friction }, call);
      notes.push("No LiDAR could be had for this box, so terrain tiles were used.");
    }
    site.warnings.unshift(...notes);
    return site;
  }

  cancel(reason: string): void {
    this.#loads.cancel(reason);
  }

  async #load(
    { signal, onProgress, onPreview, friction }: LoadOptions,
    gather: (call: CallOptions) => Promise<Terrain>,
  ): Promise<SiteInfo> {
    const call = { signal: this.#loads.next(signal), onProgress };
    // The worker starts while the files come.
    this.keeper.liveCore();
    const terrain = { ...(await gather(call)), friction: await gatherFriction(friction, call) };
    return this.keeper.replace(terrain, { ...call, onPreview });
  }

  async #gatherTiles(
    bounds: Bounds,
    { source = "aws", zoom, ...options }: Omit<TileOptions, "friction">,
    call: CallOptions,
  ): Promise<Terrain> {
    plain({ bounds, zoom, source, ...options });
    const server: TileSource | undefined = typeof source === "string" ? TILE_SOURCES[source] : source;
    if (!server) throw new CairnError({ code: "bad_setting", message: `There is no tile source named ${source}.` });
    const tilesAt = async (level: number) => unwrap(await this.keeper.liveCore().call("listTiles", ...bounds, level));
    const files = await downloadTiles(server, zoom, tilesAt, call);
    // The address of a caller's own server may hold a key.
    const address = Object.values(TILE_SOURCES).some(({ url }) => url === server.url) ? server.url : "";
    const sources = server.credit ? [{ name: "", address, credit: server.credit.text }] : [];
    return { files, options: { ...options, bounds, encoding: server.encoding, sources } };
  }
}
