import { CairnRoute } from "./element.ts";

if (!customElements.get("cairn-route")) customElements.define("cairn-route", CairnRoute);

declare global {
  interface HTMLElementTagNameMap {
    "cairn-route": CairnRoute;
  }
  interface HTMLElementEventMap {
    routechange: Event & { target: CairnRoute };
  }
}

export { CairnRoute };
