const MOST_STEPS = 200;

export type Direction = "undo" | "redo";

/** A present value, with those that came before it and those that were undone. */
export class History<Step> {
  present?: Step;
  #past: Step[] = [];
  #future: Step[] = [];
  #gesture?: string;

  get isInGesture(): boolean {
    return this.#gesture !== undefined;
  }

  /** The newest first. */
  get past(): Step[] {
    return this.#past.toReversed();
  }

  /** Successive steps of one `gesture`, such as a drag, are undone together. */
  push(step: Step, gesture?: string): void {
    const continues = gesture !== undefined && gesture === this.#gesture;
    if (this.present && !continues) this.#past = [...this.#past.slice(1 - MOST_STEPS), this.present];
    [this.present, this.#future, this.#gesture] = [step, [], gesture];
  }

  endGesture(): void {
    this.#gesture = undefined;
  }

  peek(direction: Direction): Step | undefined {
    return (direction === "undo" ? this.#past : this.#future).at(-1);
  }

  travel(direction: Direction): void {
    const [source, destination] = direction === "undo" ? [this.#past, this.#future] : [this.#future, this.#past];
    const step = source.pop();
    if (!step || !this.present) return;
    destination.push(this.present);
    [this.present, this.#gesture] = [step, undefined];
  }
}
