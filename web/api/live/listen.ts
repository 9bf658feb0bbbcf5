import { pause } from "../download.ts";
import { CairnError } from "../errors.ts";
import type { FixSource, ListenOptions } from "../live-types.ts";
import { withOwnSignal } from "../remote.ts";
import { deviceSource } from "./device.ts";
import { type Connect, Link } from "./link.ts";
import type { ReadNmea } from "./nmea-stream.ts";
import { rosbridgeSource } from "./rosbridge.ts";
import { serialSource } from "./serial.ts";

const STALE_AFTER_S = 3;
/** A phone that lies still reports less often than a receiver does. */
const DEVICE_STALE_AFTER_S = 10;
const STALE_AFTER_RANGE = { min: 0.1, max: 3600, whole: false };
const LEAST_RETRY_MS = 250;
const MOST_RETRY_MS = 4000;

const SOURCE_KEYS = { device: [], serial: ["port", "baud_rate"], rosbridge: ["url", "topic"] };

function refuseOtherKeys(given: object, known: string[], owner: string): void {
  const [stray] = Object.entries(given).find(([key, value]) => value !== undefined && !known.includes(key)) ?? [];
  if (stray) throw new CairnError({ code: "bad_usage", message: `${owner} takes ${known.join(", ")}, not ${stray}.` });
}

async function openSource(source: FixSource, readNmea: ReadNmea): Promise<Connect> {
  if (!Object.hasOwn(SOURCE_KEYS, source?.kind))
    throw new CairnError({ code: "bad_usage", message: 'A source\'s kind must be "device", "serial" or "rosbridge".' });
  refuseOtherKeys(source, ["kind", ...SOURCE_KEYS[source.kind]], `A ${source.kind} source`);
  if (source.kind === "device") return deviceSource();
  return source.kind === "serial" ? serialSource(source, readNmea) : rosbridgeSource(source);
}

function staleAfterOf(source: FixSource, { stale_after_s: value }: ListenOptions): number {
  if (value === undefined) return source.kind === "device" ? DEVICE_STALE_AFTER_S : STALE_AFTER_S;
  const { min, max } = STALE_AFTER_RANGE;
  if (typeof value === "number" && value >= min && value <= max) return value;
  throw new CairnError({
    code: "bad_setting",
    message: `stale_after_s is ${value}; it must be from ${min} to ${max}.`,
    settings: ["stale_after_s"],
    range: STALE_AFTER_RANGE,
  });
}

/** Keeps connecting to the source until the caller's signal aborts, or `closing` does. */
export async function listen(
  source: FixSource,
  options: ListenOptions,
  readNmea: ReadNmea,
  closing: AbortSignal,
): Promise<void> {
  if (typeof options?.onFix !== "function")
    throw new CairnError({ code: "bad_usage", message: "listen needs an onFix function." });
  refuseOtherKeys(options, ["signal", "onFix", "onStatus", "stale_after_s"], "listen");
  const connect = await openSource(source, readNmea);
  const stop = options.signal ? AbortSignal.any([options.signal, closing]) : closing;
  await withOwnSignal(stop, async (signal, fail) => {
    const link = new Link(staleAfterOf(source, options), options, signal, fail);
    for (let delayMs = LEAST_RETRY_MS; !signal.aborted; delayMs = Math.min(2 * delayMs, MOST_RETRY_MS)) {
      const reason = await withOwnSignal(signal, (connection) => connect(link, connection));
      if (link.hasHeard) delayMs = LEAST_RETRY_MS;
      link.lost(reason);
      if (!signal.aborted) await pause(delayMs, signal).catch(() => {});
    }
    // Otherwise one of the caller's callbacks has thrown.
    if (signal.reason !== stop.reason) throw signal.reason;
  });
}
