import { IMAGERY, type Imagery } from "./imagery.ts";

/** What the user has chosen to see. */
export class Layers {
  /** Keys of `offered`, or "none": the host page's choice, and the user's. */
  usual = "esri";
  chosen?: string;
  hillshade = true;
  drivability = true;
  friction = true;
  /** The ground that is out of radio contact. */
  shadow = true;
  /** The host page's tiles, which replace the public ones, and the user's own. */
  host?: Imagery;
  own?: Imagery;

  get imagery(): string {
    return this.chosen === "none" || (this.chosen && this.chosen in this.offered) ? this.chosen : this.usual;
  }

  get offered(): Record<string, Imagery> {
    return { ...(this.host ? { host: this.host } : IMAGERY), ...(this.own && { own: this.own }) };
  }

  get source(): Imagery | undefined {
    return this.offered[this.imagery];
  }
}
