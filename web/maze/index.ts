import { CairnMaze } from "./element.ts";

if (!customElements.get("cairn-maze")) customElements.define("cairn-maze", CairnMaze);

declare global {
  interface HTMLElementTagNameMap {
    "cairn-maze": CairnMaze;
  }
}

export { CairnMaze };
