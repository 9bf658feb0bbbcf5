import { render } from "lit";
import type { AnyFlight, MazeFrame, MazeScene } from "../api/index.ts";
import { transport } from "./panel/transport.ts";
import { positionAt } from "./trajectory.ts";
import { drawDepth } from "./view/depth.ts";
import { MazeView } from "./view/maze-view.ts";
import type { Workspace } from "./workspace.ts";

interface Parts {
  view: HTMLElement;
  depth: HTMLCanvasElement;
  transport: HTMLElement;
}

/** All that a picture depends on. */
interface Shot {
  scene: MazeScene;
  timeS: number;
  /** The one that carries the camera. */
  flight?: AnyFlight;
}

/**
 * Turns the clock into pictures. It has one request to the core under way at a time, so a slow machine shows fewer
 * moments of the same flight. The constructor throws where there is no WebGL.
 */
export class Player {
  /** Why the last frame could not be had. */
  error?: Error;
  readonly #view: MazeView;
  #inputs: unknown[] = [];
  #asked?: Shot;
  #request?: AbortController;

  constructor(
    private readonly workspace: Workspace,
    private readonly parts: Parts,
  ) {
    this.#view = new MazeView(parts.view, workspace, (elapsedS) => this.#tick(elapsedS));
  }

  update(isDark: boolean): void {
    const { scene, flights, cameraOn, playback } = this.workspace;
    // A progress bar that moves is no reason to draw.
    const inputs = [isDark, scene, flights, cameraOn, playback.isPlaying, playback.timeS, playback.durationS];
    if (inputs.every((input, index) => input === this.#inputs[index])) return;
    this.#inputs = inputs;
    if (this.#asked?.scene !== scene) this.#request?.abort();
    this.#view.update(isDark);
  }

  /** Asks again for the frame that a dead worker did not give. */
  refresh(): void {
    this.#asked = undefined;
    this.#view.invalidate();
  }

  remove(): void {
    this.#request?.abort();
    this.#view.remove();
  }

  #tick(elapsedS: number): boolean {
    const { playback, scene, flights, cameraPlanner } = this.workspace;
    if (!scene) return false;
    playback.advance(elapsedS);
    render(transport(this.workspace), this.parts.transport);
    const shot = { scene, timeS: playback.timeS, flight: flights[cameraPlanner] };
    const isNew = (["scene", "timeS", "flight"] as const).some((key) => shot[key] !== this.#asked?.[key]);
    if (isNew && !this.#request) void this.#fetch(shot);
    return playback.isPlaying;
  }

  async #fetch(shot: Shot): Promise<void> {
    this.#asked = shot;
    this.#request = new AbortController();
    const position = positionAt(shot.flight?.trajectory ?? [], shot.timeS) ?? shot.scene.vehicle.start;
    try {
      this.#show(
        shot,
        await this.workspace.maze.frame(shot.timeS, { camera: { position }, signal: this.#request.signal }),
      );
      this.#report(undefined);
    } catch (error) {
      if ((error as Error).name !== "AbortError") this.#report(error as Error);
    }
    this.#request = undefined;
    this.#view.invalidate();
  }

  #show({ scene, timeS }: Shot, { spheres, image }: MazeFrame): void {
    this.#view.show(spheres, timeS);
    if (image) drawDepth(this.parts.depth, image, scene.camera);
  }

  #report(error: Error | undefined): void {
    if (error === this.error) return;
    this.error = error;
    // Playing on would only fail again, many times a second.
    if (error) this.workspace.playback.pauseAt(this.workspace.playback.timeS);
    this.workspace.onChange();
  }
}
