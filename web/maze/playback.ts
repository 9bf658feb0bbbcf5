/** Peng's interval between depth images. */
const STEP_S = 0.05;
export const LONGEST_S = 86_400;

/** The clock. It only says which moment to show, so the simulation cannot depend on the frame rate. */
export class Playback {
  timeS = 0;
  speed = 1;
  isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  /** Long enough for the flights. */
  naturalDurationS = 10;
  chosenDurationS?: number;
  /** Long enough for a later moment that a link or the host has asked for. */
  #stretchedS = 0;

  /** `onChange` hears what the user does, and not the passing of time. */
  constructor(private readonly onChange: () => void) {}

  get durationS(): number {
    return Math.min(Math.max(this.chosenDurationS || this.naturalDurationS, this.#stretchedS), LONGEST_S);
  }

  fitFlights(endS: number): void {
    this.naturalDurationS = endS > 0 ? Math.ceil(endS + 1) : 10;
    this.#stretch();
  }

  advance(elapsedS: number): void {
    if (!this.isPlaying) return;
    this.timeS += elapsedS * this.speed;
    if (this.timeS > this.durationS) this.timeS = 0;
  }

  play(): void {
    this.isPlaying = true;
    this.onChange();
  }

  /** To the millisecond, as a link records it. */
  pauseAt(timeS: number): void {
    this.isPlaying = false;
    this.timeS = Math.round(Math.min(Math.max(timeS, 0), LONGEST_S) * 1000) / 1000;
    this.#stretch();
    this.onChange();
  }

  step(direction: 1 | -1): void {
    this.pauseAt(Math.min(this.timeS + direction * STEP_S, this.durationS));
  }

  chooseDuration(durationS: number | undefined): void {
    this.chosenDurationS = durationS;
    this.#stretchedS = 0;
    if (durationS) this.timeS = Math.min(this.timeS, this.durationS);
    this.#stretch();
    this.onChange();
  }

  #stretch(): void {
    if (!this.isPlaying && this.timeS > this.durationS) this.#stretchedS = Math.ceil(this.timeS + 1);
  }
}
