import { html, type TemplateResult } from "lit";
import type { DrawnShape, ObstacleScene } from "../../api/index.ts";
import { formatPercent as percent } from "../../ui/format.ts";
import { inputValue } from "../../ui/parts.ts";

const SLOWEST_STEP_MS = 650;
const LONGEST_REPLAY_MS = 14_000;

function outcome({ stop, shapes, ratio_actual, ratio_target }: ObstacleScene): string {
  const added = shapes.filter(({ verdict }) => verdict === "added").length;
  const reason = {
    no_target: "The target is zero.",
    target_reached: `It stopped because the next would cover ${percent(shapes.at(-1)?.ratio ?? 0, 1)}.`,
    endpoints_in_the_way: "It stopped because ten in a row covered the start or the goal.",
    out_of_rounds: "It stopped at the most shapes allowed.",
  }[stop];
  return `${added} ${added === 1 ? "shape covers" : "shapes cover"} ${percent(ratio_actual, 1)} of a target of ${percent(ratio_target, 1)}. ${reason}`;
}

function story({ a, b, n, verdict, ratio }: DrawnShape, target: number): string {
  const fate = {
    added: `is added: ${percent(ratio, 1)} of ${percent(target, 1)}.`,
    covers_endpoint: "covers the start or the goal, so another is drawn.",
    exceeds_target: `would cover ${percent(ratio, 1)}, above the target of ${percent(target, 1)}.`,
  }[verdict];
  return `(${2 * a} × ${2 * b} cells, n = ${Number(n.toPrecision(2))}) ${fate}`;
}

/** Steps through the shapes as they were drawn. */
export class Replay {
  /** How many have been drawn. One more than there are is the finished scene. */
  step = 0;
  #scene?: ObstacleScene;
  #timer?: ReturnType<typeof setInterval>;

  constructor(private readonly onChange: () => void) {}

  get isFinished(): boolean {
    return this.step >= this.#end;
  }

  /** The one just drawn. */
  get shape(): DrawnShape | undefined {
    return this.#scene?.shapes[this.step - 1];
  }

  get #end(): number {
    return (this.#scene?.shapes.length ?? 0) + 1;
  }

  /** A new scene is shown finished. */
  follow(scene?: ObstacleScene): void {
    if (scene === this.#scene) return;
    this.pause();
    this.#scene = scene;
    this.step = this.#end;
  }

  pause(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  render(): TemplateResult {
    const scrub = (event: Event) => {
      this.pause();
      this.#goTo(Number(inputValue(event)));
    };
    return html`
      <div class="replay">
        <button ?disabled=${!this.#scene} @click=${() => this.#toggle()}>${this.#timer ? "Pause" : this.isFinished ? "Replay" : "Play"}</button>
        <input type="range" aria-label="Placement step" min="0" max=${this.#end} .value=${String(this.step)} @input=${scrub} />
        <p role="status">${this.#caption()}</p>
      </div>`;
  }

  #caption(): string {
    if (!this.#scene) return "";
    if (this.isFinished) return outcome(this.#scene);
    if (this.shape) return `Shape ${this.step} ${story(this.shape, this.#scene.ratio_target)}`;
    return `First, a target coverage is drawn: ${percent(this.#scene.ratio_target, 1)}.`;
  }

  #toggle(): void {
    if (this.#timer) {
      this.pause();
    } else {
      if (this.isFinished) this.step = 0;
      this.#timer = setInterval(
        () => this.#goTo(this.step + 1),
        Math.min(SLOWEST_STEP_MS, LONGEST_REPLAY_MS / this.#end),
      );
    }
    this.onChange();
  }

  #goTo(step: number): void {
    this.step = step;
    if (this.isFinished) this.pause();
    this.onChange();
  }
}
