import { CairnError, type Planner, type Rover } from "../../api/index.ts";
import { isSame } from "../../ui/documents/entry-store.ts";
import { Result } from "../../ui/documents/result.ts";
import { settingsOf } from "../../ui/labels.ts";

interface Validation {
  /** Every setting. Where one was refused, its default. */
  rover: Rover;
  /** By key. */
  refusals: Record<string, Error>;
}

/** The user typed into a field, so the line of the JSON that was made of it means nothing to them. */
function withoutLine(error: CairnError): CairnError {
  return error.summary ? new CairnError({ code: error.code, message: error.summary, settings: error.settings }) : error;
}

/** Has the core validate the rover's settings, so that each wrong one is marked and the rest still apply. */
export class Limits extends Result<Validation> {
  usual?: Rover;

  constructor(
    private readonly planner: Planner,
    private readonly settings: () => Partial<Rover> | undefined,
    onChange: () => void,
  ) {
    super(() => [settings()], onChange);
  }

  get refusal(): Error | undefined {
    return Object.values(this.current?.refusals ?? {})[0] ?? this.failure;
  }

  judge(): Promise<void> {
    const accepted: Record<string, unknown> = { ...this.settings() };
    return this.make(async ({ signal }) => {
      this.usual ??= await this.planner.readRover();
      const refusals: Validation["refusals"] = {};
      for (;;) {
        signal.throwIfAborted();
        try {
          const rover = await this.planner.readRover(JSON.stringify(accepted));
          // The map is drawn again for each new object.
          return { rover: this.last && isSame(rover, this.last.rover) ? this.last.rover : rover, refusals };
        } catch (error) {
          const isChanged = (key: string) => key in accepted && accepted[key] !== this.usual?.[key as keyof Rover];
          const key = settingsOf(error).find(isChanged);
          if (!key) throw error;
          refusals[key] =
            accepted[key] === null ? new Error(`${key} needs a number.`) : withoutLine(error as CairnError);
          delete accepted[key];
        }
      }
    });
  }

  /** The rover, once it has been judged. Throws if any setting is refused. */
  async accepted(): Promise<Rover> {
    const validation = await this.settled();
    if (!validation || this.refusal) throw this.refusal ?? new DOMException("It was cancelled.", "AbortError");
    return validation.rover;
  }
}
