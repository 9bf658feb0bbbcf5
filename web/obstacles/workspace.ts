import { type CallOptions, type Ground, type Objective, type ObstacleScene, Obstacles } from "../api/index.ts";
import { saveFile } from "../ui/files.ts";
import { Task } from "../ui/task.ts";
import { type Choices, DEFAULTS, fromLink, fromSettings, toSceneOptions } from "./choices.ts";

export const SIZES = [64, 128, 256, 512, 1024];
const [SMALLEST_SIZE, LARGEST_SIZE] = [Math.min(...SIZES), Math.max(...SIZES)];
/** Up to this size a scene takes so little time that it is better finished than cancelled: a drag then shows each. */
const LARGEST_QUICK_SIZE = 256;

export interface Host {
  onChange(): void;
  /** The user changed a choice. */
  onChoice(): void;
  onWorkerFailure(error: Error): void;
  ground(): Promise<Ground | undefined> | undefined;
}

/** The state of the Obstacles workspace and all that a user can do to it. It knows nothing of how it is shown. */
export class Workspace {
  readonly obstacles: Obstacles;
  readonly making: Task;
  /** Reading a link, a configuration or the site from Route. */
  readonly opening: Task;
  readonly saving: Task;
  readonly hiddenObjectives = new Set<Objective>();

  choices: Choices = DEFAULTS;
  /** The last that could be made, and what it was made of. */
  shown?: { scene: ObstacleScene; choices: Choices; siteId: string };
  /** The site from Route, while the worker holds it. */
  site?: { name: string; id: string; largest_size: number };

  #isStale = false;

  constructor(private readonly host: Host) {
    this.obstacles = new Obstacles({ onWorkerFailure: host.onWorkerFailure });
    this.making = new Task(host.onChange);
    this.opening = new Task(host.onChange);
    this.saving = new Task(host.onChange);
  }

  get largestSize(): number {
    return Math.max(Math.min(this.site?.largest_size ?? LARGEST_SIZE, LARGEST_SIZE), SMALLEST_SIZE);
  }

  /** Whether the scene shown is the one chosen. */
  get isCurrent(): boolean {
    return this.shown?.choices === this.choices && !this.making.isRunning && !this.opening.isRunning;
  }

  choose(change: Partial<Choices>): void {
    const keys = Object.keys(change) as (keyof Choices)[];
    if (keys.every((key) => change[key] === this.choices[key])) return;
    // Another crop has its own endpoints.
    const isOtherCrop = keys.some((key) => ["size", "seed", "index"].includes(key));
    const isQuick = this.choices.size <= LARGEST_QUICK_SIZE;
    this.choices = { ...this.choices, ...(isOtherCrop && { start: "", goal: "" }), ...change };
    this.host.onChoice();
    this.opening.cancel();
    if (this.making.isRunning && isQuick) this.#isStale = true;
    else void this.make();
  }

  openLink(link: string): void {
    try {
      this.choices = fromLink(link);
    } catch (error) {
      void this.opening.run(() => Promise.reject(error));
    }
  }

  /** Takes the site that Route has now. */
  useSite(): Promise<void> {
    return this.opening.run(
      () => this.#takeSite(),
      (ground) => {
        const size = Math.min(this.choices.size, this.largestSize);
        const cellM = Number(((ground.cell_m[0] + ground.cell_m[1]) / 2).toPrecision(3));
        this.choose({ site: this.site?.id, size, pixel_size_m: cellM });
        // A link may have chosen all this before there was a site to make it on.
        if (!this.making.isRunning) void this.make();
      },
    );
  }

  useBuiltIn(): void {
    this.choose({ site: "", pixel_size_m: DEFAULTS.pixel_size_m });
  }

  readConfig(file: (call: CallOptions) => Blob | Promise<Blob>): Promise<void> {
    return this.opening.run(
      async (call) => this.obstacles.readConfig(await (await file(call)).slice(0, 1e6).text()),
      (settings) => this.choose(fromSettings(settings)),
    );
  }

  async make(): Promise<void> {
    const { choices } = this;
    this.#isStale = false;
    await this.making.run(
      (call) => this.#sceneOf(choices, call),
      (scene) => {
        this.shown = { scene, choices, siteId: this.site?.id ?? "" };
      },
    );
    if (this.#isStale && !this.making.isRunning) await this.make();
  }

  cancel(): void {
    this.#isStale = false;
    this.making.cancel();
  }

  /** The scene shown or, given a count, that many of its seed with the endpoints that they draw. */
  save(count?: number): Promise<void> {
    const { choices } = this;
    const { size, seed, index } = choices;
    const batch = count === undefined ? {} : { count, index: 0, start: undefined, goal: undefined };
    const name = count === undefined ? `scene-${size}-${seed}-${index}` : `scenes-${size}-${seed}`;
    return this.saving.run(
      async (call) => {
        await this.#holdTerrainOf(choices);
        return this.obstacles.exportScenes({ ...toSceneOptions(choices), ...batch }, call);
      },
      (bytes) => saveFile(`${name}.zip`, bytes),
    );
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
