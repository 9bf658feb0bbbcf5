import { CairnObstacles } from "./element.ts";

if (!customElements.get("cairn-obstacles")) customElements.define("cairn-obstacles", CairnObstacles);

declare global {
  interface HTMLElementTagNameMap {
    "cairn-obstacles": CairnObstacles;
  }
}

export { CairnObstacles };
