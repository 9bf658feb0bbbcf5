// A mission's two lists of zones: the no-go and the soft.
import type { SoftZone, Zone } from "../../api/index.ts";

/** A fence has no inside to be slow in, and the ground outside a keep-in zone has no end. */
export const canBeSoft = (zone: Zone) => !("fence" in zone) && !zone.keep_in;

export const hasFactor = ({ cost_factor, speed_factor }: SoftZone) => Boolean(cost_factor ?? speed_factor);

/** With its factors, it would come back from a file as soft. */
export function asNoGo({ cost_factor, speed_factor, ...zone }: SoftZone): Zone {
  return zone;
}

/** A zone that has been through a file has an empty name, and its keys in another order. */
function signatureOf(zone: Zone): string {
  const entries = Object.entries(asNoGo(zone)).filter(([, value]) => value !== "");
  return JSON.stringify(entries.sort(([one], [other]) => one.localeCompare(other)));
}

/** Leaves out those that are there already. */
export function withZones(zones: Zone[], more: Zone[] = []): Zone[] {
  const known = new Set(zones.map(signatureOf));
  return [...zones, ...more.filter((zone) => !known.has(signatureOf(zone)))];
}

/** One that is there already takes the new factors. */
export function withSoftZones(zones: SoftZone[] = [], more: SoftZone[] = []): SoftZone[] {
  return [...new Map([...zones, ...more].map((zone) => [signatureOf(zone), zone])).values()];
}
