import type { Mission, Route } from "../../api/index.ts";
import type { Result } from "../../ui/documents/result.ts";
import type { Work } from "../../ui/documents/work.ts";
import type { Audit } from "./audit.ts";
import type { RouteDocument } from "./document.ts";
import type { Draft } from "./draft.ts";
import type { RouteInputs } from "./inputs.ts";
import type { Planning } from "./planning.ts";
import type { Track } from "./track.ts";

/** What a field run is worked out from: the route as well as the document. */
export interface FieldInputs extends RouteInputs {
  readonly work: Work<RouteDocument>;
  readonly draft: Draft;
  readonly mission: Mission;
  readonly planning: Planning;
  readonly audit: Audit;
  readonly shown: Result<Route>;
  readonly track: Track;
  note?: string;
}
