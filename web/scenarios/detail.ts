import { html, nothing, type TemplateResult } from "lit";
import type { Configuration } from "../api/index.ts";
import { viewSwitch, warningNotices } from "../ui/parts.ts";
import { summaryOf } from "./gallery.ts";
import type { ModelView } from "./model-view.ts";
import { sceneFigure } from "./scene.ts";
import type { Workspace } from "./workspace.ts";

function legend({ start, goals, obstacles, trigger }: Configuration): TemplateResult {
  const kinds = { start, goal: goals[0], obstacle: obstacles[0], trigger };
  const present = Object.entries(kinds).filter(([, first]) => first);
  return html`<ul class="legend muted">${present.map(([kind]) => html`<li class=${kind}>${kind}</li>`)}</ul>`;
}

/** The selected configuration, from above or in 3D, beside its scenario.config. */
export class Detail {
  #wants3d = false;
  #model?: Promise<ModelView | undefined>;
  #modelError?: Error;

  constructor(
    private readonly workspace: Workspace,
    private readonly onChange: () => void,
  ) {}

  get error(): Error | undefined {
    return this.#shown.is3d ? this.#modelError : undefined;
  }

  render(): TemplateResult {
    const { configuration, map, picture, is3d } = this.#shown;
    const figure = configuration && sceneFigure(configuration, picture, 0.012);
    const choose = (wants3d: boolean) => {
      this.#wants3d = wants3d;
      this.onChange();
    };
    return html`
      <div class="detail ${configuration && !figure ? "plain" : ""}">
        <div class="viewer">
          ${is3d ? nothing : figure}
          <div class="model" ?hidden=${!is3d} tabindex="0" role="img" aria-label="The floorplan in 3D"></div>
          ${picture?.has_mesh ? viewSwitch(is3d, choose) : nothing}
          ${configuration ? legend(configuration) : nothing}
        </div>
        <div class="parameters">
          <p class="row spread"><strong class="name">${configuration?.name}</strong>
            <span class="muted">${configuration && summaryOf(configuration)}</span></p>
          ${map instanceof Error ? warningNotices([`The map cannot be shown. ${map.message}`]) : nothing}
          <pre tabindex="0" role="region" aria-label="scenario.config">${configuration?.text}</pre>
        </div>
      </div>`;
  }

  /** Three.js is fetched when it is first wanted. */
  updateModel(host: HTMLElement): void {
    const { configuration, is3d } = this.#shown;
    const campaign = this.workspace.preview?.campaign;
    if (!is3d || !campaign || !configuration) return;
    this.#model ??= import("./model-view.ts")
      .then(({ ModelView }) => new ModelView(host))
      .catch(() => {
        this.#modelError = new Error("The 3D view could not start. It needs WebGL.");
        this.onChange();
        return undefined;
      });
    // A campaign that has been replaced has no mesh to give, and its successor will be shown.
    this.#model.then((view) => view?.show(campaign, configuration)).catch(() => {});
  }

  remove(): void {
    void this.#model?.then((view) => view?.remove());
    this.#model = this.#modelError = undefined;
  }

  get #shown() {
    const { preview, selected } = this.workspace;
    const configuration = preview?.configuration(selected);
    const map = preview?.map(configuration);
    const picture = map instanceof Error ? undefined : map;
    return { configuration, map, picture, is3d: this.#wants3d && picture?.has_mesh === true };
  }
}
