import { CairnError } from "../errors.ts";
import { type Connect, nowS } from "./link.ts";

const refusal = (message: string) => new CairnError({ code: "bad_usage", message });

/** The device's own location. A watch outlasts every failure but a refusal, so it is never started again. */
export function deviceSource(): Connect {
  if (globalThis.isSecureContext === false)
    throw refusal("A browser gives its location only to a secure page. Open Cairn over https, or from localhost.");
  const geolocation = globalThis.navigator?.geolocation;
  if (!geolocation) throw refusal("This device gives no location here. Use a serial receiver or rosbridge instead.");

  return (link, signal) =>
    new Promise((resolve, reject) => {
      const onPosition = ({ coords, timestamp }: GeolocationPosition) => {
        const ageS = nowS() - timestamp / 1000;
        // Some systems begin with the last place they knew, whatever age is asked for.
        if (ageS >= link.staleAfterS)
          return link.lacks("stale", "The device's location is old. Go under open sky, and check the device's clock.");
        const accuracy_m = Number.isFinite(coords.accuracy) && coords.accuracy > 0 ? coords.accuracy : null;
        link.fix({ lat: coords.latitude, lon: coords.longitude, time_s: nowS() - Math.max(ageS, 0), accuracy_m });
      };
      const onError = ({ code }: GeolocationPositionError) => {
        const PERMISSION_DENIED = 1;
        if (code !== PERMISSION_DENIED)
          return link.lacks("no_fix", "The device cannot find its location. Turn location on, and go under open sky.");
        reject(refusal("Permission to use the location was refused. Allow it in this site's settings, and try again."));
      };
      link.opened("The device has given no new location. It may give none while it lies still, or indoors.");
      const watch = geolocation.watchPosition(onPosition, onError, { enableHighAccuracy: true, maximumAge: 0 });
      const end = () => {
        geolocation.clearWatch(watch);
        resolve("");
      };
      if (signal.aborted) end();
      else signal.addEventListener("abort", end, { once: true });
    });
}
