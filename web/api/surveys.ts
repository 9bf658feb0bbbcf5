// Fetches catalogues for the core, and tries its choices in turn. cpp/cli/surveys.cpp keeps to the same rules.
import { DownloadError, get, withRetries } from "./download.ts";
import { CairnError, type ErrorCode, unwrap } from "./errors.ts";
import { plain } from "./plain.ts";
import { IS_NODE } from "./platform.ts";
import type { RouteCore } from "./route-core.ts";
import type { FindOptions, FoundSurveys, SurveyChoice } from "./survey-types.ts";
import type { CallOptions, SiteInfo } from "./types.ts";
import type { CatalogueReplies } from "./worker/route-module.ts";

/** As in cpp/cairn/terrain/catalogue/search.hpp. */
const MOST_CATALOGUE_BYTES = 64_000_000;
/** Of the ground that a choice is listed as covering: with less it is passed over, or loaded with a warning. */
const LEAST_FOUND_SHARE = 0.1;
const EXPECTED_FOUND_SHARE = 0.8;
const FINAL: ErrorCode[] = ["too_large", "bad_usage", "worker_failed"];

/** Whether another survey would not cure it. */
const isFinal = ({ code, settings }: CairnError) => FINAL.includes(code) || Boolean(settings?.includes("friction"));

const isAddress = (place: string) => /^https?:/i.test(place);

async function placeOf(catalogue: string | URL): Promise<string> {
  if (IS_NODE) {
    const isFileUrl = catalogue instanceof URL && catalogue.protocol === "file:";
    return isFileUrl ? (await import("node:url")).fileURLToPath(catalogue) : String(catalogue);
  }
  const address = URL.parse(catalogue, location.href)?.href ?? "";
  if (isAddress(address)) return address;
  throw new CairnError({ code: "bad_usage", message: `The catalogue ${catalogue} is not an http or https address.` });
}

async function readPage(place: string, { signal, onProgress }: CallOptions): Promise<Uint8Array> {
  if (!isAddress(place)) return (await import("node:fs/promises")).readFile(place);
  const onBytes = (bytes: number) => {
    if (bytes > MOST_CATALOGUE_BYTES) throw DownloadError.lasting(place, "it is too large to be a catalogue");
    onProgress?.({ stage: "Finding surveys", fraction: 0, bytes });
  };
  const attempt = () =>
    get(place, { signal, onBytes }, async (response, body) => {
      if (!response.ok) throw DownloadError.refusal(place, response);
      return new Uint8Array(await body().arrayBuffer());
    });
  return withRetries(attempt, { signal });
}

/** Searches catalogues. It keeps USGS's index, which is large and the same for every box. */
export class SurveyFinder {
  readonly #kept = new Map<string, CatalogueReplies>();

  async find(core: RouteCore, bounds: number[], { catalogue = [], ...call }: FindOptions): Promise<FoundSurveys> {
    if (!Array.isArray(bounds) || bounds.length !== 4 || !bounds.every(Number.isFinite)) {
      throw new CairnError({ code: "bad_setting", message: "The bounds must be four numbers: lat, lon, lat, lon." });
    }
    const given = plain(await Promise.all([catalogue].flat().map(placeOf)));
    const places = given.length > 0 ? given : await core.call("defaultCatalogues");
    const replies = await Promise.all(
      places.map((place) => this.#kept.get(place) ?? fetchAll(core, bounds, place, call)),
    );
    const found = await core.call("findSurveys", bounds, replies);
    call.signal?.throwIfAborted();
    if ("error" in found) {
      const isOfNetwork = found.error.code === "file_access" && places.every(isAddress);
      throw new CairnError(isOfNetwork ? { ...found.error, code: "download_failed" } : found.error);
    }
    const [index] = replies;
    const isSound = index && !found.value.warnings.some((warning) => warning.includes(`${index.catalogue} could not`));
    if (given.length === 0 && isSound) this.#kept.set(index.catalogue, index);
    return found.value;
  }
}

async function fetchAll(core: RouteCore, bounds: number[], catalogue: string, call: CallOptions) {
  const replies: CatalogueReplies = { catalogue, pages: [] };
  for (;;) {
    const place = unwrap(await core.call("nextCataloguePage", bounds, replies));
    if (!place) return replies;
    try {
      replies.pages.push({ bytes: await readPage(place, call), failure: "" });
    } catch (error) {
      call.signal?.throwIfAborted();
      replies.pages.push({ bytes: new Uint8Array(), failure: (error as Error).message });
    }
  }
}

/** For a search whose catalogues could not be read, where terrain tiles may still do. Throws any other failure again. */
export function nothingFound(error: unknown): FoundSurveys {
  const isOfCatalogue = ["download_failed", "corrupt_file", "unsupported_file"].includes((error as CairnError).code);
  if (!isOfCatalogue) throw error;
  return { size_m: [0, 0], surveys: [], choices: [], warnings: [(error as CairnError).message] };
}

export function nameOfChoice({ sources }: Pick<SurveyChoice, "sources">): string {
  return [...new Set(sources.map(({ name }) => name))].join(" with ");
}

/**
 * Outlines are coarse and services fail, so each choice gives way to the next. Nothing if they all fail.
 * `passedOver` gains a sentence for each that does.
 */
export async function firstThatWorks<T>(
  choices: SurveyChoice[],
  attempt: (choice: SurveyChoice) => Promise<T>,
  passedOver: string[],
): Promise<T | undefined> {
  for (const choice of choices) {
    try {
      return await attempt(choice);
    } catch (error) {
      if (!(error instanceof CairnError) || isFinal(error)) throw error;
      passedOver.push(`${nameOfChoice(choice)} could not be used. ${error.message}`);
    }
  }
  return undefined;
}

/** Throws if the site has hardly any of the ground that was listed, and warns if it has much less than the box. */
export function judgeCover(site: SiteInfo, { size_m }: FoundSurveys, choice: SurveyChoice): void {
  const share = (site.known_share * site.size_m[0] * site.size_m[1]) / (size_m[0] * size_m[1]);
  const shortfall = `has ground in only ${Math.round(100 * share)}% of the box.`;
  if (share < LEAST_FOUND_SHARE * choice.covered_share)
    throw new CairnError({ code: "no_ground", message: `It ${shortfall}` });
  if (share < EXPECTED_FOUND_SHARE) site.warnings.push(`${site.name} ${shortfall}`);
}
