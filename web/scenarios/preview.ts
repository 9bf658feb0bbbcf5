import { type Campaign, type Configuration, MAP_GREYS, type ScenarioMap } from "../api/index.ts";

const PAGE_SIZE = 24;
const MOST_PAGES = 200;
const MOST_MAPS = 120;

/** Translucent, so that one picture suits both themes. Each is RGBA, as it lies in memory. */
const PIXELS: Record<number, number> = { [MAP_GREYS.occupied]: 0xff737a7e, [MAP_GREYS.free]: 0x26808588 };

export interface MapPicture extends Omit<ScenarioMap, "greys"> {
  url: string;
}

/** Answers at once with what it holds, and fetches the rest. It drops what was asked for longest ago. */
class Cache<Value> {
  readonly #entries = new Map<number, { value?: Value | Error; loading: Promise<void> }>();

  constructor(
    private readonly limit: number,
    private readonly load: (key: number) => Promise<Value>,
    private readonly onLoad: () => void,
    private readonly dispose: (value: Value) => void = () => {},
  ) {}

  get(key: number): Value | Error | undefined {
    const entry = this.#entries.get(key) ?? this.#start(key);
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    this.trim(this.limit);
    return entry.value;
  }

  async loaded(key: number): Promise<void> {
    this.get(key);
    await this.#entries.get(key)?.loading;
  }

  trim(size: number): void {
    for (const [key, entry] of this.#entries) {
      if (this.#entries.size <= size) return;
      this.#entries.delete(key);
      void entry.loading.then(() => entry.value instanceof Error || this.dispose(entry.value as Value));
    }
  }

  #start(key: number) {
    const settle = (value: Value | Error) => {
      entry.value = value;
      this.onLoad();
    };
    const entry: { value?: Value | Error; loading: Promise<void> } = { loading: this.load(key).then(settle, settle) };
    return entry;
  }
}

async function pictureOf({ greys, ...map }: ScenarioMap): Promise<MapPicture> {
  const image = new ImageData(...map.cells);
  const pixels = new Uint32Array(image.data.buffer);
  for (let cell = 0; cell < greys.length; cell++) pixels[cell] = PIXELS[greys[cell] as number] ?? 0;
  const canvas = new OffscreenCanvas(...map.cells);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return { ...map, url: URL.createObjectURL(await canvas.convertToBlob()) };
}

/** The part of a campaign that is on screen. The rest stays in the worker, however many configurations there are. */
export class Preview {
  readonly #pages: Cache<Configuration[]>;
  readonly #maps: Cache<MapPicture>;

  constructor(
    readonly campaign: Campaign,
    onChange: () => void,
  ) {
    this.#pages = new Cache(MOST_PAGES, (page) => campaign.configurations(page * PAGE_SIZE, PAGE_SIZE), onChange);
    const release = ({ url }: MapPicture) => URL.revokeObjectURL(url);
    this.#maps = new Cache(MOST_MAPS, (id) => campaign.map(id).then(pictureOf), onChange, release);
  }

  configuration(index: number): Configuration | undefined {
    const page = this.#pages.get(Math.floor(index / PAGE_SIZE));
    return page instanceof Error ? undefined : page?.[index % PAGE_SIZE];
  }

  /** An error if the configuration names a map that cannot be read, which matters only to a variation that needs it. */
  map(configuration?: Configuration): MapPicture | Error | undefined {
    return configuration?.map_id === undefined ? undefined : this.#maps.get(configuration.map_id);
  }

  /** Fetches what a first look at this configuration needs, so that a new campaign need not flicker in. */
  async prepare(index: number): Promise<void> {
    await this.#pages.loaded(Math.floor(index / PAGE_SIZE));
    const mapId = this.configuration(index)?.map_id;
    if (mapId !== undefined) await this.#maps.loaded(mapId);
  }

  release(): void {
    this.#maps.trim(0);
  }
}
