import { html, nothing, type TemplateResult } from "lit";
import type { UseTool } from "../map/tools.ts";
import type { Workspace } from "../workspace.ts";
import { budgetFold } from "./budget.ts";
import { drivenFold } from "./driven.ts";
import type { GoTo } from "./findings.ts";
import { liveFold } from "./live.ts";
import { radioFold } from "./radio.ts";
import { reachFold } from "./reach.ts";

/** `goTo` is for places on the route, and `lookAt` for others. */
export function fieldRunSection(
  workspace: Workspace,
  useTool: UseTool,
  goTo: GoTo,
  lookAt: GoTo,
): TemplateResult | typeof nothing {
  if (!workspace.site) return nothing;
  return html`
    <section class="field-run" aria-labelledby="field-title">
      <details>
        <summary><h2 id="field-title">Field run</h2></summary>
        <div class="stack folds">
          ${budgetFold(workspace)} ${reachFold(workspace, useTool)} ${radioFold(workspace, useTool, goTo)}
          ${liveFold(workspace)} ${drivenFold(workspace, lookAt)}
        </div>
      </details>
      <p class="muted">The clock, reach, radio, and where the rover really is.</p>
    </section>`;
}
