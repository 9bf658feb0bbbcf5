import type { NmeaFixes } from "../field-types.ts";
import { type Link, nowS } from "./link.ts";

export type ReadNmea = (text: string) => Promise<NmeaFixes>;

/** Enough to hold a few seconds' sentences, so that an earlier GST still gives a fix its accuracy. */
const WINDOW_LINES = 48;
/** Well over NMEA's 82, which precise receivers exceed. */
const MOST_LINE_LENGTH = 256;
/** It ends its line, but a receiver's binary messages may come before it. */
const SENTENCE = /\$[A-Z]{2}[A-Z0-9]{2,},[ -#%-~]*$/;
/** Satellites in view fill dozens of lines a second, and would crowd the window. */
const SATELLITES = /^\$..GSV/;
/** So many bytes without a single sentence are not NMEA. */
const MOST_GARBAGE_BYTES = 200;

/** Cuts a receiver's bytes into sentences for the core, and passes on each of its fixes once. */
export class NmeaStream {
  readonly #decoder = new TextDecoder();
  #unfinished = "";
  #window: string[] = [];
  #garbageBytes = 0;
  #hasHadSentence = false;
  #lastTurn = Promise.resolve();

  constructor(
    private readonly read: ReadNmea,
    private readonly garbageMessage: string,
  ) {}

  /** It does not wait for the core, so that each fix keeps the time at which it arrived. */
  add(bytes: Uint8Array, link: Link, signal: AbortSignal): void {
    const lines = (this.#unfinished + this.#decoder.decode(bytes)).split(/[\r\n]+/);
    this.#unfinished = lines.pop()?.slice(-MOST_LINE_LENGTH) ?? "";
    const sentences = lines.flatMap((line) => SENTENCE.exec(line.slice(-MOST_LINE_LENGTH)) ?? []);
    this.#hasHadSentence ||= sentences.length > 0;
    this.#countGarbage(bytes.length, link);
    const wanted = sentences.filter((sentence) => !SATELLITES.test(sentence));
    if (wanted.length === 0) return;
    const arrivedS = nowS();
    this.#lastTurn = this.#lastTurn
      // A late call would start a closed planner's worker again.
      .then(() => (signal.aborted ? undefined : this.#passOn(wanted, arrivedS, link)))
      .catch((error) => link.lacks("no_fix", error.message));
  }

  /** Bytes were lost, so the line in progress is spoilt. A wrong baud rate may give nothing but such errors. */
  skip(link: Link): void {
    this.#unfinished = "";
    this.#countGarbage(MOST_GARBAGE_BYTES / 4, link);
  }

  /** Waits for what has arrived to be passed on, and gets ready for another connection. */
  end(): Promise<void> {
    this.#unfinished = "";
    this.#garbageBytes = 0;
    this.#hasHadSentence = false;
    return this.#lastTurn;
  }

  #countGarbage(bytes: number, link: Link): void {
    if (this.#hasHadSentence) return;
    this.#garbageBytes += bytes;
    if (this.#garbageBytes >= MOST_GARBAGE_BYTES) link.lacks("no_fix", this.garbageMessage);
  }

  async #passOn(sentences: string[], arrivedS: number, link: Link): Promise<void> {
    const [old, all] = [this.#window, [...this.#window, ...sentences]];
    this.#window = all.slice(-WINDOW_LINES);
    // Cutting the window can bring back a fix that a lost sentence had denied. Only what the new lines add is news.
    const read = (lines: string[]) => this.read(`${lines.join("\n")}\n`);
    const [before, { fixes, has_lost_fix }] = await Promise.all([read(old), read(all)]);
    const known = new Set(before.fixes.map(({ time_s }) => time_s));
    for (const [index, { lat, lon, time_s, accuracy_m }] of fixes.entries()) {
      if (known.has(time_s)) continue;
      // An RMC says nothing of accuracy, and often comes just ahead of the GGA that does.
      link.fix({ lat, lon, time_s: arrivedS, accuracy_m: accuracy_m ?? fixes[index - 1]?.accuracy_m ?? null });
    }
    if (has_lost_fix) link.lacks("no_fix", "The receiver has no fix. Give its antenna a clear view of the sky.");
  }
}
