/** Stores the page for use offline. When a newer release has been stored, `offer` is shown, and switches to it. */
export async function installPage(offer: HTMLButtonElement): Promise<void> {
  // There is none without HTTPS; the Route panel says so.
  const registration = await navigator.serviceWorker?.register("service-worker.js").catch(() => undefined);
  if (!registration) return;
  const showOffer = () => {
    offer.hidden = !(registration.waiting && navigator.serviceWorker.controller);
  };
  const watch = () => registration.installing?.addEventListener("statechange", showOffer);
  showOffer();
  watch();
  registration.addEventListener("updatefound", watch);
  offer.addEventListener("click", () => registration.waiting?.postMessage("switch"));

  // The old release's files are gone now, so every tab that ran it has to move on. Its work is autosaved.
  let hadRelease = Boolean(navigator.serviceWorker.controller);
  navigator.serviceWorker.addEventListener("controllerchange", () => {
    if (hadRelease) location.reload();
    hadRelease = true;
  });
}
