import { CairnObstacles } from "./element.ts";

if (!customElements.get("cairn-obstacles")) customElements.define("cairn-obstacles", CairnObstacles);

declare global {
  interface HTMLElementTagNameMap {
    "cairn-obstacles": CairnObstacles;
  }
  interface HTMLElementEventMap {
    scenechange: Event & { target: CairnObstacles };
  }
}

export { CairnObstacles };
