import {
  BufferGeometry,
  CanvasTexture,
  DoubleSide,
  Group,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  Sprite,
  SpriteMaterial,
  SRGBColorSpace,
  Vector2,
  Vector3,
} from "three";
import { Line2 } from "three/addons/lines/Line2.js";
import { LineGeometry } from "three/addons/lines/LineGeometry.js";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import type { Mission, Position, Route, Zone } from "../../api/index.ts";
import { stationsOf } from "../state/draft.ts";
import { droppedFrom, stationMark } from "../words.ts";
import type { Relief } from "./terrain.ts";

/** Turns positions into metres east and north of the grid's corner. */
export type Locate = (positions: Position[]) => Promise<Vector2[]>;

const BLUE = "#1558d6";
/** Soft ground has a kerb, and a no-go zone a wall. */
const NO_GO = { colour: "#c2185b", heightShare: 1 };
const SOFT = { colour: "#7a4512", heightShare: 0.25 };
const CIRCLE_CORNERS = 64;
const MOST_PINS = 200;
const MOST_PIECES_A_SIDE = 2000;

/** A line over the ground, with a point about every cell. */
function draped(corners: Vector2[], relief: Relief, liftM: number): Vector3[] {
  const lifted = ({ x, y }: Vector2) => new Vector3(x, y, relief.heightAt(x, y) + liftM);
  return corners.flatMap((to, index) => {
    const from = corners[index - 1];
    if (!from) return lifted(to);
    const pieces = Math.min(Math.ceil(from.distanceTo(to) / relief.ground.cell_m[0]), MOST_PIECES_A_SIDE);
    return Array.from({ length: pieces }, (_, piece) => lifted(from.clone().lerp(to, (piece + 1) / pieces)));
  });
}

function line(points: Vector3[], color: string, widthPx: number, renderOrder: number): Object3D {
  const material = new LineMaterial({ color, linewidth: widthPx, depthWrite: false });
  return Object.assign(new Line2(new LineGeometry().setFromPoints(points), material), { renderOrder });
}

function wall(corners: Vector2[], relief: Relief, { colour, heightShare }: typeof NO_GO): Object3D[] {
  const heightM = heightShare * Math.max(2, Math.hypot(...relief.sizeM) / 120);
  const foot = draped(corners, relief, 0);
  if (foot.length < 2) return [];
  const top = foot.map((point) => point.clone().setZ(point.z + heightM));
  const geometry = new BufferGeometry().setFromPoints(foot.flatMap((point, index) => [point, top[index] as Vector3]));
  geometry.setIndex(foot.slice(1).flatMap((_, piece) => [0, 1, 2, 2, 1, 3].map((corner) => 2 * piece + corner)));
  const material = new MeshBasicMaterial({
    color: colour,
    transparent: true,
    opacity: 0.3,
    side: DoubleSide,
    depthWrite: false,
  });
  return [new Mesh(geometry, material), line(top, colour, 2, 1)];
}

async function outlinesOf(zone: Zone, locate: Locate): Promise<Vector2[][]> {
  if ("fence" in zone) return [await locate(zone.fence)];
  if ("polygon" in zone)
    return Promise.all([zone.polygon, ...(zone.holes ?? [])].map((ring) => locate([...ring, ...ring.slice(0, 1)])));
  const [centre] = (await locate([zone.center])) as [Vector2];
  const onEdge = (_: unknown, corner: number) =>
    new Vector2(centre.x + zone.radius_m, centre.y).rotateAround(centre, (2 * Math.PI * corner) / CIRCLE_CORNERS);
  return [Array.from({ length: CIRCLE_CORNERS + 1 }, onEdge)];
}

/** The map's pin on a short stalk, the same size at any distance. */
function pin(mark: string, colour: string, { x, y }: Vector2, relief: Relief): Sprite {
  const canvas = Object.assign(document.createElement("canvas"), { width: 64, height: 96 });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  Object.assign(context, {
    fillStyle: colour,
    strokeStyle: "#fff",
    lineWidth: 5,
    font: "700 28px system-ui, sans-serif",
    textAlign: "center",
  });
  context.fillRect(30, 60, 4, 36);
  context.arc(32, 32, 28, 0, 2 * Math.PI);
  context.fill();
  context.stroke();
  context.fillStyle = "#fff";
  context.fillText(mark, 32, 42);
  const map = Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace });
  const sprite = new Sprite(new SpriteMaterial({ map, sizeAttenuation: false, depthTest: false }));
  sprite.position.set(x, y, relief.heightAt(x, y));
  sprite.center.set(0.5, 0);
  sprite.scale.set(0.03, 0.045, 1);
  return sprite;
}

/** The waypoints, the stations, the zones and the route, whose corners are also returned for the rover to follow. */
export async function missionGroup(
  { waypoints, zones = [], soft_zones = [], radio, from }: Mission,
  route: Route | undefined,
  relief: Relief,
  locate: Locate,
): Promise<{ group: Group; corners: Vector2[] }> {
  const group = new Group();
  for (const [index, place] of (await locate(waypoints.slice(0, MOST_PINS))).entries()) {
    const isLeftOut = waypoints[index]?.skip || droppedFrom(route).includes(index);
    group.add(pin(String(index + 1), isLeftOut ? "#8b8f98" : index === 0 ? "#14181f" : BLUE, place, relief));
  }
  for (const place of await locate(from ? [from] : [])) group.add(pin("R", "#0b7a53", place, relief));
  for (const [index, place] of (await locate(stationsOf(radio))).entries()) {
    const mast = pin(stationMark(index), "#5b34c4", place, relief);
    // Above the pin of a waypoint at the same place.
    mast.center.y = -0.7;
    group.add(mast);
  }
  for (const [index, zone] of [...zones, ...soft_zones].entries()) {
    const style = index < zones.length ? NO_GO : SOFT;
    for (const part of (await outlinesOf(zone, locate)).flatMap((outline) => wall(outline, relief, style)))
      group.add(part);
  }
  const corners = await locate(route?.points ?? []);
  const track = draped(corners, relief, relief.ground.cell_m[0] / 8);
  if (track.length > 1) group.add(line(track, "#fff", 6, 1), line(track, BLUE, 3.5, 2));
  for (const place of await locate(route?.violations.slice(0, MOST_PINS) ?? []))
    group.add(pin("!", "#c5221f", place, relief));
  return { group, corners };
}
