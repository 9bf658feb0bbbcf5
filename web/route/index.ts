import { CairnRoute } from "./element.ts";

if (!customElements.get("cairn-route")) customElements.define("cairn-route", CairnRoute);

declare global {
  interface HTMLElementTagNameMap {
    "cairn-route": CairnRoute;
  }
}

export { CairnRoute };
