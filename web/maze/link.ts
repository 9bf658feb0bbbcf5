// A scene as a query string: the version, then each setting that is not Peng's, as in `v=1&maze.seed=7`.
import { CairnError, type MazeScene, type MazeSettings } from "../api/index.ts";

const VERSION = "1";

export interface Link {
  settings: MazeSettings;
  /** The moment at which it is paused. */
  timeS?: number;
  /** Of playback, if the user chose one. */
  durationS?: number;
}

function flattened(settings: MazeSettings): Map<string, string> {
  const entries = Object.entries(settings).flatMap(([section, values]) =>
    Object.entries(values).map(([key, value]) => [`${section}.${key}`, value] as const),
  );
  return new Map(entries.map(([key, value]) => [key, typeof value === "string" ? value : JSON.stringify(value)]));
}

export function writeLink({ settings, timeS, durationS }: Link, defaults: MazeScene): string {
  const usual = flattened(defaults);
  const query = new URLSearchParams({ v: VERSION });
  for (const [key, text] of flattened(settings)) if (text !== usual.get(key)) query.set(key, text);
  if (durationS !== undefined) query.set("duration", String(durationS));
  if (timeS !== undefined) query.set("t", String(Number(timeS.toFixed(3))));
  // Commas are safe in a query, and far easier to read.
  return query.toString().replaceAll("%2C", ",");
}

/** Single values stay text, which the core reads, and in which a 64-bit seed keeps its digits. */
function settingFrom(key: string, text: string): unknown {
  try {
    return text.startsWith("[") ? JSON.parse(text) : text;
  } catch {
    throw new CairnError({ code: "bad_setting", message: `This link is damaged at ${key}. Was it cut short?` });
  }
}

export function readLink(state: string): Link {
  const query = new URLSearchParams(state);
  if ((query.get("v") ?? VERSION) !== VERSION) {
    throw new CairnError({ code: "unsupported_file", message: "This link is from a newer Cairn." });
  }
  const sections = new Map<string, object>();
  for (const [key, text] of query) {
    const [section = "", name] = key.split(".");
    if (name) sections.set(section, { ...sections.get(section), [name]: settingFrom(key, text) });
  }
  const seconds = (key: string) => {
    const value = Number.parseFloat(query.get(key) ?? "");
    return value >= 0 ? value : undefined;
  };
  return { settings: Object.fromEntries(sections), timeS: seconds("t"), durationS: seconds("duration") };
}
