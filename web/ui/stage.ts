import { PerspectiveCamera, Scene, WebGLRenderer } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

/** A tab that was in the background must not make time jump. */
const LONGEST_FRAME_S = 0.25;

/**
 * A Three.js view with z up, which fills `host` and is see-through to its background. It draws only when something has
 * changed and it can be seen. The constructor throws where there is no WebGL.
 */
export class Stage {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(40);
  readonly renderer = new WebGLRenderer({ antialias: true, alpha: true });
  readonly controls: OrbitControls;
  /** Called before each picture with the time since the one before. Returns whether it wants another. */
  onFrame?: (elapsedS: number) => boolean;
  readonly #observers: (ResizeObserver | IntersectionObserver)[];
  #isVisible = false;
  #request?: number;
  #lastFrameMs?: number;

  constructor(host: HTMLElement) {
    const canvas = this.renderer.domElement;
    canvas.style.cssText = "position: absolute; inset: 0; width: 100%; height: 100%";
    canvas.classList.add("zoomable");
    host.append(canvas);
    this.camera.up.set(0, 0, 1);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.addEventListener("change", () => this.invalidate());
    this.controls.listenToKeyEvents(host);
    // Three.js uploads everything again by itself.
    canvas.addEventListener("webglcontextrestored", () => this.invalidate());

    this.#observers = [
      new ResizeObserver(() => this.#resize(host.clientWidth, host.clientHeight)),
      new IntersectionObserver((entries) => {
        this.#isVisible = entries.at(-1)?.isIntersecting ?? false;
        this.invalidate();
      }),
    ];
    for (const observer of this.#observers) observer.observe(host);
  }

  /** Asks for a new picture. */
  invalidate(): void {
    if (this.#isVisible) this.#request ??= requestAnimationFrame((nowMs) => this.#draw(nowMs));
    else this.#lastFrameMs = undefined;
  }

  /** Gives back the WebGL context, and with it all that the scene put on the GPU. */
  remove(): void {
    this.#isVisible = false;
    if (this.#request !== undefined) cancelAnimationFrame(this.#request);
    for (const observer of this.#observers) observer.disconnect();
    this.controls.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
    this.renderer.domElement.remove();
  }

  #resize(widthPx: number, heightPx: number): void {
    if (widthPx === 0 || heightPx === 0) return;
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.setSize(widthPx, heightPx, false);
    this.camera.aspect = widthPx / heightPx;
    this.camera.updateProjectionMatrix();
    this.invalidate();
  }

  #draw(nowMs: number): void {
    const elapsedS = Math.min((nowMs - (this.#lastFrameMs ?? nowMs)) / 1000, LONGEST_FRAME_S);
    this.#request = undefined;
    const wantsAnother = this.onFrame?.(elapsedS) ?? false;
    this.#lastFrameMs = wantsAnother ? nowMs : undefined;
    this.renderer.render(this.scene, this.camera);
    if (wantsAnother) this.invalidate();
  }
}
