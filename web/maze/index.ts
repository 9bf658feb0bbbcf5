import { CairnMaze } from "./element.ts";

if (!customElements.get("cairn-maze")) customElements.define("cairn-maze", CairnMaze);

declare global {
  interface HTMLElementTagNameMap {
    "cairn-maze": CairnMaze;
  }
  interface HTMLElementEventMap {
    flightschange: Event & { target: CairnMaze };
    scoreschange: Event & { target: CairnMaze };
  }
}

export { CairnMaze };
