/** "1 zone", "2,400 runs". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatDistance(metres: number): string {
  if (metres >= 10_000) return `${(metres / 1000).toFixed(1)} km`;
  return `${metres < 10 ? metres.toFixed(1) : Math.round(metres).toLocaleString("en")} m`;
}

export function formatPercent(share: number, decimals = 0): string {
  return `${(100 * share).toFixed(decimals)}%`;
}

/** Of some runs, so that a few are not none, and nearly all are not all. */
export function formatShare(share: number): string {
  return formatPercent(share, share > 0 && share < 1 && Math.abs(share - 0.5) > 0.49 ? 1 : 0);
}

/** "+4.2%". */
export function formatChange(share: number): string {
  return `${share < -0.0005 ? "−" : "+"}${formatPercent(Math.abs(share), 1)}`;
}

export function formatAngle(degrees: number): string {
  return `${degrees.toFixed(1)}°`;
}

/** "4:05", or "1:04:05" from an hour up. */
export function formatDuration(seconds: number): string {
  const whole = Math.round(seconds);
  const twoDigits = (value: number) => String(value % 60).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${twoDigits(minutes)}`}:${twoDigits(whole)}`;
}

const IN_FULL = new Intl.NumberFormat("en", { maximumSignificantDigits: 16 });

/** The core's messages are written for programmers and the command line too. These parts of them do not suit a page. */
const REWORDINGS: [RegExp, string][] = [
  [/ \(--cell-m ([\d.]+)\)/, " ($1 m)"],
  [/ \(--[^)]*\)/g, ""],
  [/parse error at (line \d+, column \d+).*/s, "it is cut short, or has a mistake at $1."],
  [/(not valid YAML or JSON) \(.*\)\./s, "$1. Check its indents, colons and brackets."],
  [/(the XML is broken) \(.*\)\./s, "$1. Check that each tag is closed."],
  [/has the wrong shape: .*/s, "has a value that is missing, or of the wrong kind."],
  [/ is nan;/, " is not a number;"],
];

export function plainWords(message: string): string {
  return REWORDINGS.reduce((text, [pattern, words]) => text.replace(pattern, words), message).replace(
    /(?<=\b(?:is|from|to) )-?(?:[\d.]+e[+-]\d\d?|\d{1,9}0{6}|\d{13,16})\b/g,
    (number) => IN_FULL.format(Number(number)),
  );
}
