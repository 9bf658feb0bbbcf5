import { CairnScenarios } from "./element.ts";

if (!customElements.get("cairn-scenarios")) customElements.define("cairn-scenarios", CairnScenarios);

declare global {
  interface HTMLElementTagNameMap {
    "cairn-scenarios": CairnScenarios;
  }
  interface HTMLElementEventMap {
    campaignchange: Event & { target: CairnScenarios };
  }
}

export { CairnScenarios };
