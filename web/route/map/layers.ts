import { IMAGERY, type Imagery } from "./imagery.ts";

/** What the user has chosen to see. */
export class Layers {
  /** A key of `offered`, or "none". */
  imagery = "esri";
  hillshade = true;
  drivability = true;
  /** The host page's tiles, which replace the public ones, and the user's own. */
  host?: Imagery;
  own?: Imagery;

  get offered(): Record<string, Imagery> {
    return { ...(this.host ? { host: this.host } : IMAGERY), ...(this.own && { own: this.own }) };
  }

  get source(): Imagery | undefined {
    return this.offered[this.imagery];
  }
}
