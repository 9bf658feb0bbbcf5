import {
  type CallOptions,
  type Ground,
  type Objective,
  type ObstacleScene,
  Obstacles,
  type RouteScore,
  type RowCol,
} from "../api/index.ts";
import type { Source } from "../ui/documents/entry-store.ts";
import type { Faults } from "../ui/documents/fields.ts";
import { Result } from "../ui/documents/result.ts";
import { BaseWorkspace } from "../ui/documents/workspace.ts";
import type { NamedFile } from "../ui/files.ts";
import { type Labels, settingsOf } from "../ui/labels.ts";
import {
  type Choices,
  DEFAULTS,
  fromLink,
  fromSettings,
  LABELS,
  OBSTACLES,
  TYPED_BY_SETTING,
  toSceneOptions,
} from "./choices.ts";

export const SIZES = [64, 128, 256, 512, 1024];
const [SMALLEST_SIZE, LARGEST_SIZE] = [Math.min(...SIZES), Math.max(...SIZES)];
/** Up to this size a scene takes so little time that it is better finished than cancelled: a drag then shows each. */
const LARGEST_QUICK_SIZE = 256;
const QUICK_PATIENCE_MS = 2000;
const ROUTE_FILE = /\.(csv|tsv|txt)$/i;

export interface Host {
  onChange(): void;
  onWorkerFailure(): void;
  ground(): Promise<Ground | undefined> | undefined;
}

/** The state of the Obstacles workspace and all that a user can do to it. It knows nothing of how it is shown. */
export class Workspace extends BaseWorkspace<Choices> {
  readonly obstacles: Obstacles;
  readonly making: Result<{ scene: ObstacleScene; choices: Choices; siteId: string }>;
  readonly scoring: Result<RouteScore[]>;
  readonly hiddenObjectives = new Set<Objective>();

  /** A planner's route. It is scored on whichever scene is shown, and is no part of the document. */
  ownRoute?: { name: string; cells: RowCol[] };

  /** The site from Route, while the worker holds it. */
  site?: { name: string; id: string; largest_size: number };

  constructor(private readonly host: Host) {
    super(OBSTACLES, host.onChange);
    this.obstacles = new Obstacles({ onWorkerFailure: host.onWorkerFailure });
    this.making = new Result(() => [this.work.document], host.onChange);
    this.scoring = new Result(() => [this.work.document, this.ownRoute], host.onChange);
  }

  /** Work that was saved before a choice existed has its default. */
  get choices(): Choices {
    return { ...DEFAULTS, ...this.work.document };
  }

  /** The last that could be made, and what it was made of. */
  get shown() {
    return this.making.last;
  }

  /** Like the scene, the scores before stay on show while the next are on their way. */
  get ownScores(): RouteScore[] | undefined {
    return this.scoring.isPending ? this.scoring.last : this.scoring.current;
  }

  /** Whether the scene shown is not the one chosen, and none is on its way. */
  get isStale(): boolean {
    return !this.making.current && !this.making.isPending;
  }

  get largestSize(): number {
    return Math.max(Math.min(this.site?.largest_size ?? LARGEST_SIZE, LARGEST_SIZE), SMALLEST_SIZE);
  }

  get failure(): Error | undefined {
    return this.making.failure;
  }

  protected override get labels(): Labels {
    return LABELS;
  }

  /** Successive choices of one `gesture`, such as a drag, are undone together. */
  choose(change: Partial<Choices>, gesture?: string): void {
    this.opening.cancel();
    this.work.edit(this.#with(change), gesture);
  }

  /** What the host's attributes ask for is opened like a link, and so replaces no work. */
  impose(change: Partial<Choices>): void {
    this.work.open(this.#with(change), "link");
  }

  openExample(source: Source): void {
    this.opening.cancel();
    this.work.open(DEFAULTS, source);
  }

  openLink(link: string): void {
    try {
      const choices = fromLink(link);
      this.opening.cancel();
      this.work.open(choices, "link");
    } catch (error) {
      void this.open(() => Promise.reject(error));
    }
  }

  /** Takes the site that Route has now. */
  useSite(): Promise<void> {
    return this.open(async ({ signal }) => {
      const ground = await this.#takeSite();
      signal.throwIfAborted();
      const cellM = Number(((ground.cell_m[0] + ground.cell_m[1]) / 2).toPrecision(3));
      const size = Math.min(this.choices.size, this.largestSize);
      // What was chosen for this same site stays, though there may have been no site to make it on.
      if (this.site?.id === this.choices.site) void this.make();
      else this.work.edit(this.#with({ site: this.site?.id, size, pixel_size_m: cellM }));
    });
  }

  useBuiltIn(): void {
    this.choose({ site: "", pixel_size_m: DEFAULTS.pixel_size_m });
  }

  readConfig(file: (call: CallOptions) => Blob | Promise<Blob>, isFromHost = false): Promise<void> {
    return this.open(async (call) => {
      const change = fromSettings(await this.obstacles.readConfig(await (await file(call)).slice(0, 1e6).text()));
      call.signal.throwIfAborted();
      if (isFromHost) this.impose(change);
      else this.work.edit(this.#with(change));
    });
  }

  /** A route is known by its extension, and anything else is taken for a configuration. */
  openFiles(files: NamedFile[]): Promise<void> | undefined {
    const [file] = files;
    if (!file) return undefined;
    if (!ROUTE_FILE.test(file.name)) return this.readConfig(() => file.data);
    return this.open(async (call) => {
      if (files.length > 1) throw new Error("The page scores one route at a time. For many, use cairn score.");
      const cells = await this.obstacles.readRoute(file.data);
      call.signal.throwIfAborted();
      this.ownRoute = { name: file.data.name, cells };
      this.scoring.clear();
      void this.#score();
    });
  }

  removeRoute(): void {
    this.ownRoute = undefined;
    this.scoring.clear();
  }

  async make(patienceMs = 0): Promise<void> {
    const { choices } = this;
    const work = async (call: CallOptions) => {
      const scene = await this.#sceneOf(choices, call);
      return { scene, choices, siteId: this.site?.id ?? "" };
    };
    await Promise.all([this.making.make(work, patienceMs), this.#score()]);
  }

  /** The scene shown or, given a count, that many of its seed with the endpoints that they draw. */
  save(count?: number): Promise<void> {
    const batch = count === undefined ? {} : { count, index: 0, start: undefined, goal: undefined };
    return this.export(
      () => this.making,
      async ({ choices }, call) => {
        const { size, seed, index } = choices;
        const name = count === undefined ? `scene-${size}-${seed}-${index}` : `scenes-${size}-${seed}`;
        await this.#holdTerrainOf(choices);
        const warnings: string[] = [];
        const onWarning = (warning: string) => warnings.push(warning);
        const data = await this.obstacles.exportScenes(
          { ...toSceneOptions(choices), ...batch },
          { ...call, onWarning },
        );
        return [{ name: `${name}.zip`, data, warnings }];
      },
    );
  }

  close(): void {
    for (const task of [this.making, this.scoring, this.opening, this.saving]) task.cancel();
    this.obstacles.close();
  }

  follow(before?: Choices): void {
    void this.make(before && before.size <= LARGEST_QUICK_SIZE ? QUICK_PATIENCE_MS : 0);
  }

  protected get judge(): Result<unknown> {
    return this.making;
  }

  protected override get faults(): Faults {
    const { failure } = this;
    const key = settingsOf(failure)
      .map((setting) => TYPED_BY_SETTING[setting])
      .find(Boolean);
    return failure && key ? { [key]: this.describe(failure) } : {};
  }

  /** Another crop has its own endpoints. */
  #with(change: Partial<Choices>): Choices {
    const isOtherCrop = (["size", "seed", "index"] as const).some(
      (key) => key in change && change[key] !== this.choices[key],
    );
    return { ...this.choices, ...(isOtherCrop && { start: "", goal: "" }), ...change };
  }

  async #score(): Promise<void> {
    const route = this.ownRoute;
    if (!route) return;
    await this.scoring.make(async (call) => {
      const made = await this.making.settled();
      call.signal.throwIfAborted();
      if (!made) throw new DOMException("There is no scene to score it on.", "AbortError");
      return this.obstacles.scoreRoute(route.cells, toSceneOptions(made.choices), call);
    });
  }

  async #sceneOf(choices: Choices, call: CallOptions): Promise<ObstacleScene> {
    if (choices.size > LARGEST_SIZE) {
      throw new Error(`size is ${choices.size}; the page shows up to ${LARGEST_SIZE}. For more, use cairn scenes.`);
    }
    await this.#holdTerrainOf(choices);
    call.signal?.throwIfAborted();
    return this.obstacles.scene(toSceneOptions(choices), call);
  }

  async #holdTerrainOf(choices: Choices): Promise<void> {
    if (choices.site && !this.site) await this.#takeSite();
    if (!choices.site && this.site) {
      this.site = undefined;
      await this.obstacles.useTerrain();
    }
  }

  async #takeSite(): Promise<Ground> {
    const ground = await this.host.ground();
    if (!ground) throw new Error("Route has no site open. Open one there, and then choose it here.");
    this.site = { name: ground.name, ...(await this.obstacles.useTerrain(ground)) };
    return ground;
  }
}
