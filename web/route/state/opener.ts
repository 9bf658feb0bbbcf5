import type { CallOptions, LoadOptions, Mission, SiteInfo, TerrainOptions, TerrainPreview } from "../../api/index.ts";
import type { Source } from "../../ui/documents/entry-store.ts";
import type { NamedFile } from "../../ui/files.ts";
import { carriedTo, keepsWaypoints } from "./carry.ts";
import { isSynthetic, NO_PLAN, type RouteDocument, type Terrain, tidied } from "./document.ts";
import type { FieldInputs } from "./field-inputs.ts";
import { frictionOption, keepFriction } from "./friction.ts";
import { type MissionFiles, notesOn, readFiles, withIntake } from "./intake.ts";
import type { Limits } from "./limits.ts";
import type { Sources, TerrainSource } from "./sources.ts";

const LOST_FRICTION = "The friction layer stayed with the old terrain. Open its GeoTIFF again to use it here.";

/** Terrain to open, with all that comes with it. */
export interface Request {
  source: TerrainSource;
  options?: TerrainOptions;
  files?: MissionFiles;
  /** The mission of a link, which replaces the open one. */
  mission?: Mission;
  from?: Source;
  /** It is the open terrain with other options, so the mission stays as it is. */
  isCorrection?: boolean;
}

interface Host extends FieldInputs {
  readonly sources: Sources;
  readonly limits: Limits;
  readonly terrain?: Terrain;
  readonly isAwake: boolean;
}

/** Opens terrain and files, so that the planner's site and the document change together or not at all. */
export class Opener {
  site?: SiteInfo;
  attempt?: Request;
  preview?: TerrainPreview;
  /** As the site file has it, or will. */
  #filedSite?: SiteInfo;

  /** `onSite` is told of each new site, and must call `commit`. */
  constructor(
    private readonly host: Host,
    private readonly onSite: (commit: () => void) => void,
  ) {}

  /** Opens terrain with its files. If any part fails, nothing changes. */
  async take(request: Request, call: Required<CallOptions>): Promise<void> {
    const { planner, sources, work, track, audit } = this.host;
    this.attempt = request;
    const { source, options = {}, files = {}, from, isCorrection } = request;
    // Whether two bare numbers are x and y depends on the terrain, and nothing may be awaited once that is loaded.
    const [onEarth, local] = await Promise.allSettled([
      readFiles(planner, files, { frame: "geographic" }),
      readFiles(planner, files, { frame: "local" }),
    ]);
    // A host's terrain is shown even if its waypoints are wrong.
    const needsFiles = from === undefined;
    if (needsFiles && onEarth.status === "rejected" && local.status === "rejected") throw onEarth.reason;
    if (request.mission?.rover) await planner.readRover(JSON.stringify(request.mission.rover));
    const kept = isCorrection ? this.host.terrain?.friction : undefined;
    const friction = files.friction ? await keepFriction(work, files.friction) : kept;
    const loadCall = { ...(await frictionOption(work, friction)), ...(await this.#loadCall(call)) };
    const example = isSynthetic(source) && !isCorrection ? { waypoints: await sources.exampleWaypoints() } : undefined;
    const site = await sources.load(source, options, loadCall);

    // A load that ends has replaced the planner's site, even if a cancel came at the last moment.
    const intake = site.center ? onEarth : local;
    const old = work.document;
    if (needsFiles && intake.status === "rejected") {
      // Not to be cancelled, or the planner would be left with a site that is not the document's.
      if (old) this.#showSite(await this.#loadAgain(old.terrain, {}), () => {});
      throw intake.reason;
    }
    const terrain = sources.describe(source, options, site, friction);
    const brought = example ?? site.mission ?? undefined;
    const carried = request.mission ? { ...NO_PLAN, ...request.mission } : carriedTo(terrain, old, brought);
    const taken = intake.status === "fulfilled" ? intake.value : undefined;
    const mission = taken ? withIntake(carried, taken) : tidied(carried);
    const isCarried = !request.mission && keepsWaypoints(terrain, old, brought);
    const log = taken?.track?.log ?? site.track;
    const trackFile = () => (log ? track.keep(log) : isCarried ? old?.track : undefined);
    const losesFriction = isCarried && this.site?.friction && !site.friction;
    this.attempt = undefined;
    this.#showSite(site, () =>
      isCorrection && old
        ? work.edit({ ...old, terrain })
        : work.open({ ...old, terrain, mission, track: trackFile() }, from),
    );
    this.#tell([...(taken ? notesOn(taken) : []), ...(losesFriction ? [LOST_FRICTION] : [])]);
    if (files.route?.[0]) void audit.open(files.route[0]);
    if (intake.status === "rejected") throw intake.reason;
  }

  /** Adds files to the open work, as one edit. */
  async add(files: MissionFiles, call: Required<CallOptions>): Promise<void> {
    const { planner, work, track, audit } = this.host;
    this.attempt = undefined;
    if (!this.site || !this.host.terrain) throw new Error("Open terrain first.");
    const intake = await readFiles(planner, files);
    call.signal.throwIfAborted();
    const commit = (change?: { terrain: Terrain }) => {
      const document = {
        ...(work.document as RouteDocument),
        ...change,
        mission: withIntake(this.host.plan, intake),
      };
      if (intake.track) track.replaceIn({ ...document, track: track.keep(intake.track.log) });
      else work.edit(document);
    };
    if (files.friction) {
      const [site, terrain] = await this.#loadWithFriction(this.host.terrain, files.friction, call);
      this.#showSite(site, () => commit({ terrain }));
    } else commit();
    this.#tell(notesOn(intake));
    if (files.route?.[0]) void audit.open(files.route[0]);
  }

  /** Loads the terrain of earlier work, which `commit` then shows. */
  async returnTo(terrain: Terrain, commit: () => void, call: Required<CallOptions>): Promise<void> {
    this.attempt = undefined;
    const site = await this.#loadAgain(terrain, await this.#loadCall(call));
    // An upgraded record learns these only now.
    Object.assign(terrain, { name: site.name, crs: site.crs, outline: site.outline });
    this.#showSite(site, commit);
  }

  /** If the planner has read its site again since the site file was made. */
  fileAgain(): void {
    if (this.host.planner.site !== this.#filedSite) this.#fileSite();
  }

  /** The site now open has to be stored before the planner lets go of it. */
  async #loadCall(call: Required<CallOptions>): Promise<LoadOptions> {
    this.preview = undefined;
    await this.host.work.autosave?.flush();
    call.signal.throwIfAborted();
    return { ...call, onPreview: (preview) => (this.preview = preview) };
  }

  async #loadAgain(terrain: Terrain, call: LoadOptions): Promise<SiteInfo> {
    const { work, sources } = this.host;
    const friction = await frictionOption(work, terrain.friction);
    // Or it would cancel the load that has replaced it.
    call.signal?.throwIfAborted();
    return sources.loadAgain(terrain, work.heldFile(terrain.id), { ...call, ...friction });
  }

  async #loadWithFriction(old: Terrain, files: NamedFile[], call: Required<CallOptions>): Promise<[SiteInfo, Terrain]> {
    const { work, sources } = this.host;
    const friction = await keepFriction(work, files);
    // With its site file at hand, a survey is not downloaded again.
    if (!isSynthetic(old)) await work.file(old.id);
    const site = await this.#loadAgain({ ...old, friction }, await this.#loadCall(call));
    return [site, sources.withFriction(old, friction)];
  }

  #tell(notes: string[]): void {
    if (notes.length > 0) this.host.note = notes.join("\n");
  }

  #showSite(site: SiteInfo, commit: () => void): void {
    [this.site, this.#filedSite, this.preview] = [site, site, undefined];
    this.onSite(() => {
      commit();
      if (!this.host.work.heldFile(this.host.terrain?.id ?? "")) this.#fileSite();
    });
  }

  #fileSite(): void {
    const { site } = this;
    const { terrain, planner } = this.host;
    this.#filedSite = planner.site;
    this.host.work.attach(terrain?.id ?? "", async () => {
      // With the rover that is planned for, the ground is assessed only once.
      const mission = { waypoints: [], rover: (await this.host.limits.settled())?.rover };
      const [file] = this.host.isAwake ? await planner.exportFiles({ name: "site.cairn", mission }) : [];
      if (!file || this.site !== site) throw new Error(`${site?.name} was closed before it could be stored`);
      return new Blob([file.data]);
    });
  }
}
