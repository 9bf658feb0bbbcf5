export function formatDistance(metres: number): string {
  if (metres >= 10_000) return `${(metres / 1000).toFixed(1)} km`;
  return `${metres < 10 ? metres.toFixed(1) : Math.round(metres).toLocaleString("en")} m`;
}

export function formatPercent(share: number, decimals = 0): string {
  return `${(100 * share).toFixed(decimals)}%`;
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

/** The core's messages name command-line flags, as in "Crop it (--bounds)", which mean nothing on a page. */
export function withoutFlags(message: string): string {
  return message.replace(/ \(--cell-m ([\d.]+)\)/, " ($1 m)").replace(/ \(--[^)]*\)/g, "");
}
