import { type LatLng, type LatLngBounds, type Map as LeafletMap, latLngBounds, rectangle } from "leaflet";

const SMALLEST_BOX_PX = 8;

/** Lets the user drag out one box. Aborting `signal` gives the map back. */
export function drawBox(map: LeafletMap, signal: AbortSignal, onDrawn: (bounds: LatLngBounds) => void): void {
  const container = map.getContainer();
  const outline = rectangle(map.getBounds(), { className: "box", interactive: false });
  let start: LatLng | undefined;
  const boundsTo = (event: PointerEvent) => latLngBounds(start as LatLng, map.mouseEventToLatLng(event));

  map.dragging.disable();
  container.classList.add("drawing");
  signal.addEventListener("abort", () => {
    outline.remove();
    container.classList.remove("drawing");
    map.dragging.enable();
  });

  const listen = (type: "pointerdown" | "pointermove" | "pointerup", listener: (event: PointerEvent) => void) =>
    container.addEventListener(type, listener, { signal });
  listen("pointerdown", (event) => {
    if ((event.target as Element).closest(".leaflet-control")) return;
    // Or the drag would select the text of the map's controls.
    event.preventDefault();
    start = map.mouseEventToLatLng(event);
    container.setPointerCapture(event.pointerId);
  });
  listen("pointermove", (event) => {
    if (start) outline.setBounds(boundsTo(event)).addTo(map);
  });
  listen("pointerup", (event) => {
    if (!start) return;
    const size = map.latLngToContainerPoint(start).subtract(map.mouseEventToContainerPoint(event));
    if (Math.min(Math.abs(size.x), Math.abs(size.y)) >= SMALLEST_BOX_PX) onDrawn(boundsTo(event));
    start = undefined;
  });
}
