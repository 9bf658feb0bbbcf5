// The search for LiDAR, from a view of the map to a download whose size is known. Nothing here changes the open work.
import type { DownloadSize, FoundSurveys, Planner, SurveyChoice } from "../../api/index.ts";
import { firstThatWorks, nameOfChoice, nothingFound } from "../../api/surveys.ts";
import { formatDistance } from "../../ui/format.ts";
import { Task } from "../../ui/task.ts";
import type { Bounds } from "../map/route-map.ts";
import { distanceBetween } from "../positions.ts";
import type { Request } from "./opener.ts";
import { sourceAt } from "./sources.ts";

/** A site has at most 25 million cells, and these surveys are gridded at a metre or less. */
const MOST_BOX_M2 = 25e6;
/** A wider view would list the surveys of several states. */
const WIDEST_VIEW_DEG = 2;

/** What the Download button would open. */
export interface Offer {
  name: string;
  /** Neither is there for terrain tiles, nor the first for an address that the user gave. */
  choice?: SurveyChoice;
  size?: DownloadSize;
  request: Request;
}

export class SurveySearch {
  readonly task: Task;
  /** For the box, or else for the view that was last searched. */
  found?: FoundSurveys;
  box?: Bounds;
  offer?: Offer;
  /** Why better choices than the offer were passed over. */
  passedOver: string[] = [];
  /** The index of the survey that the user picked, if they did. */
  picked?: number;

  constructor(
    private readonly planner: Planner,
    private readonly catalogue: () => string[] | undefined,
    onChange: () => void,
  ) {
    this.task = new Task(onChange);
  }

  clear(): void {
    this.#startOver();
    this.task.cancel();
  }

  listIn(view: Bounds): Promise<void> {
    this.#startOver();
    return this.task.run(
      async (call) => {
        const [south, west, north, east] = view;
        if (Math.max(north - south, Math.abs(east - west)) > WIDEST_VIEW_DEG)
          throw new Error("Zoom in to see which surveys there are.");
        return this.planner.findSurveys(view, { ...call, catalogue: this.catalogue() });
      },
      (found) => (this.found = found),
    );
  }

  /** Lists the surveys of a box, and offers the best. */
  async offerBest(box: Bounds): Promise<void> {
    this.#startOver(box);
    await this.task.run(
      async (call) => {
        refuseIfTooLarge(box);
        return this.planner.findSurveys(box, { ...call, catalogue: this.catalogue() }).catch(nothingFound);
      },
      (found) => {
        this.found = found;
        void this.#offerFirstOf(found, found.choices, box);
      },
    );
  }

  /** Offers that survey, with any that fill in around it. */
  pick(survey: number): void {
    const { found, box } = this;
    if (!found || !box) return;
    this.picked = survey;
    const isLed = (choice: SurveyChoice) => choice.surveys[0] === survey;
    void this.#offerFirstOf(
      found,
      [...found.choices.filter(isLed), ...found.choices.filter((each) => !isLed(each))],
      box,
    );
  }

  /** Offers the part of a file that lies in the box. */
  offerAddress(address: string, box: Bounds): Promise<void> {
    this.#startOver(box);
    return this.task.run(
      (call) => this.planner.downloadSize(address, { ...call, bounds: box }),
      (size) => {
        const name = address
          .replace(/[?#].*/, "")
          .replace(/\/ept\.json$/, "")
          .replace(/.*\//, "");
        this.offer = { name, size, request: { source: sourceAt(address), options: { bounds: box } } };
      },
    );
  }

  #startOver(box?: Bounds): void {
    this.found = this.offer = this.picked = undefined;
    this.passedOver = [];
    this.box = box;
  }

  #offerFirstOf(found: FoundSurveys, choices: SurveyChoice[], bounds: Bounds): Promise<void> {
    const passedOver: string[] = [];
    [this.offer, this.passedOver] = [undefined, passedOver];
    return this.task.run(
      (call) => {
        const measure = async (choice: SurveyChoice) => {
          const addresses = choice.sources.map(({ address }) => address);
          return { choice, size: await this.planner.downloadSize(addresses, { ...call, bounds }) };
        };
        return firstThatWorks(choices, measure, passedOver);
      },
      (measured) => {
        const left = measured ? choices.slice(choices.indexOf(measured.choice)) : [];
        // Tiles that were offered are wanted even where the host's catalogue would not fall back on them.
        const search = {
          found: { ...found, choices: left, warnings: [...found.warnings, ...passedOver] },
          ...(!measured && { tiles: "aws" as const }),
        };
        this.offer = {
          name: measured ? nameOfChoice(measured.choice) : "AWS Terrain Tiles",
          ...measured,
          request: { source: { search: { ...search, catalogue: this.catalogue() } }, options: { bounds } },
        };
      },
    );
  }
}

function refuseIfTooLarge([south, west, north, east]: Bounds): void {
  const lat = (south + north) / 2;
  const eastM = distanceBetween({ lat, lon: west }, { lat, lon: east });
  const northM = distanceBetween({ lat: south, lon: west }, { lat: north, lon: west });
  if (eastM * northM <= MOST_BOX_M2) return;
  throw new Error(
    `The box is ${formatDistance(eastM)} × ${formatDistance(northM)}, and LiDAR can cover 25 km² at most. Draw a smaller one, or choose terrain tiles as the source.`,
  );
}
