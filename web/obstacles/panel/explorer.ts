import { html, nothing, type TemplateResult } from "lit";
import type { Obstacles, Superellipse } from "../../api/index.ts";
import { Task } from "../../ui/task.ts";
import { outlinePath } from "../stage/paint.ts";
import { EXPONENTS, type Scale, slider } from "./controls.ts";

const SIDE = 33;
const EXTENTS: Scale = { min: 2, max: 24, step: 1, show: (cells) => `${cells} cells` };
const ANGLES: Scale = { min: 0, max: 180, step: 1, show: (degrees) => `${degrees}°` };
const GRID_LINES = Array.from({ length: SIDE - 1 }, (_, at) => `M${at + 1} 0V${SIDE}M0 ${at + 1}H${SIDE}`).join("");

/** One shape, with the cells that the core finds in it. */
export class ShapeExplorer {
  readonly drawing: Task;
  #shape: Superellipse = { center: [16, 16], a: 12, b: 8, angle_deg: 30, n: 4 };
  #cells: number[] = [];

  constructor(
    private readonly obstacles: Obstacles,
    onChange: () => void,
  ) {
    this.drawing = new Task(onChange);
  }

  redraw(): void {
    this.#change({});
  }

  render(): TemplateResult {
    const { a, b, n, angle_deg } = this.#shape;
    const squares = this.#cells.map((index) => `M${index % SIDE} ${Math.floor(index / SIDE)}h1v1h-1z`).join("");
    return html`
      <section>
        <details open @toggle=${(event: Event) => (event.target as Node).isConnected && this.redraw()}>
          <summary>Shape explorer</summary>
          <div class="explorer">
            <figure>
              <svg viewBox="0 0 ${SIDE} ${SIDE}" role="img" aria-label="The shape and its cells">
                <path class="cells" d=${squares || nothing} />
                <path class="grid" d=${GRID_LINES} />
                <path class="curve" d=${outlinePath(this.#shape)} />
              </svg>
              <figcaption class="muted">|x/a|ⁿ + |y/b|ⁿ ≤ 1<br />${this.#cells.length} cells</figcaption>
            </figure>
            <div class="stack">
              ${slider("Exponent n", n, EXPONENTS, (value) => this.#change({ n: value }))}
              ${slider("Rotation", angle_deg, ANGLES, (value) => this.#change({ angle_deg: value }))}
              ${slider("Width 2a", 2 * a, EXTENTS, (cells) => this.#change({ a: cells / 2 }))}
              ${slider("Height 2b", 2 * b, EXTENTS, (cells) => this.#change({ b: cells / 2 }))}
            </div>
          </div>
        </details>
      </section>`;
  }

  #change(change: Partial<Superellipse>): void {
    this.#shape = { ...this.#shape, ...change };
    void this.drawing.run(
      () => this.obstacles.rasterize(this.#shape, SIDE),
      (mask) => {
        this.#cells = [...mask.keys()].filter((index) => mask[index]);
      },
    );
  }
}
