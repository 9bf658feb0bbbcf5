// Pans and zooms the map, and lays imagery over its hillshade where tiles can be had.
const map = document.querySelector("#map");
const tiles = map.querySelector("#tiles");
const view = map.viewBox.baseVal;
const wholeWidth = view.width;
// The world's width and its north-west corner, in the map's units.
const [worldSize, worldX, worldY] = (map.dataset.world ?? "").split(" ").map(Number);
const asked = new Set();

function addTile(z, x, y) {
  const address = map.dataset.imagery.replace(/\{([zxy])\}/g, (_, axis) => ({ z, x, y })[axis]);
  if (asked.has(address)) return;
  asked.add(address);
  const probe = new Image();
  probe.addEventListener("load", () => {
    const size = worldSize / 2 ** z;
    const tile = document.createElementNS(map.namespaceURI, "image");
    const box = { x: worldX + x * size, y: worldY + y * size, width: size * 1.002, height: size * 1.002 };
    for (const [name, value] of Object.entries({ ...box, href: address, "data-z": z })) tile.setAttribute(name, value);
    tiles.insertBefore(tile, [...tiles.children].find((other) => other.dataset.z > z) ?? null);
    document.querySelector("#credit").hidden = false;
  });
  probe.src = address;
}

function update() {
  map.style.setProperty("--pin-scale", view.width / wholeWidth);
  if (!map.dataset.imagery) return;
  const z = Math.max(0, Math.min(map.dataset.maxZoom, Math.round(Math.log2((worldSize * 5) / view.width))));
  const tileAt = (offset) => Math.floor((offset / worldSize) * 2 ** z);
  for (let y = tileAt(view.y - worldY); y <= tileAt(view.y + view.height - worldY); y++) {
    for (let x = tileAt(view.x - worldX); x <= tileAt(view.x + view.width - worldX); x++) addTile(z, x, y);
  }
}

map.addEventListener("wheel", (event) => {
  event.preventDefault();
  const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM().inverse());
  const factor =
    Math.max(0.02, Math.min(4, (view.width / wholeWidth) * 1.2 ** Math.sign(event.deltaY))) * (wholeWidth / view.width);
  view.x = at.x + (view.x - at.x) * factor;
  view.y = at.y + (view.y - at.y) * factor;
  view.width *= factor;
  view.height *= factor;
  update();
});

map.addEventListener("pointermove", (event) => {
  if (event.buttons !== 1) return;
  view.x -= (event.movementX * view.width) / map.clientWidth;
  view.y -= (event.movementY * view.width) / map.clientWidth;
  update();
});

update();
