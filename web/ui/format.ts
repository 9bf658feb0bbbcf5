/** "1 zone", "2,400 runs". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatDistance(metres: number): string {
  if (metres >= 10_000) return `${(metres / 1000).toFixed(1)} km`;
  return `${metres < 10 ? metres.toFixed(1) : Math.round(metres).toLocaleString("en")} m`;
}

/** "850 m²", "12.4 ha" or "3.20 km²". */
export function formatArea(squareMetres: number): string {
  if (squareMetres < 1e4) return `${Math.round(squareMetres).toLocaleString("en")} m²`;
  return squareMetres < 1e6 ? `${(squareMetres / 1e4).toFixed(1)} ha` : `${(squareMetres / 1e6).toFixed(2)} km²`;
}

/** "640 kB", "3.2 MB" or "1,200 MB". */
export function formatBytes(bytes: number): string {
  if (bytes < 999_000) return `${Math.ceil(bytes / 1000)} kB`;
  return `${bytes < 9.95e6 ? (bytes / 1e6).toFixed(1) : Math.round(bytes / 1e6).toLocaleString("en")} MB`;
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
