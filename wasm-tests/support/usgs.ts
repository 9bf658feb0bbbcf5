// A stand-in for USGS's services, on loopback: the index of point clouds, their bucket, and The National Map's search.
import { existsSync, readFileSync } from "node:fs";
import { type Fault, serveBucket } from "./bucket.ts";
import { fixture } from "./files.ts";

const RADIUS_M = 6_378_137;
/** Of the fixture, in Web Mercator, where it is 77 units and 60 m square. */
const SOUTH_WEST = [-12_333_508, 4_639_649];
const SIDE = 77;

/** Moves the fixture to the Mars Desert Research Station. */
export const TO_STATION = [170, -2670, 0];

/** The latitude and longitude of a place on the fixture, given as shares of its side east and north. */
export function placeAt(east, north, [dx, dy] = [0, 0]) {
  const [x, y] = [SOUTH_WEST[0] + dx + SIDE * east, SOUTH_WEST[1] + dy + SIDE * north];
  return [Math.atan(Math.sinh(y / RADIUS_M)), x / RADIUS_M].map((angle) =>
    Number(((angle * 180) / Math.PI).toFixed(7)),
  );
}

export const boxOf = (west, south, east, north, shift?) => [
  ...placeAt(west, south, shift),
  ...placeAt(east, north, shift),
];

export function featureOver([south, west, north, east], properties) {
  const ring = [
    [west, south],
    [east, south],
    [east, north],
    [west, north],
    [west, south],
  ];
  return { type: "Feature", properties, geometry: { type: "MultiPolygon", coordinates: [[ring]] } };
}

/** A file of the survey that Entwine wrote, with every coordinate moved. */
function movedFile(path, shift) {
  const bytes = readFileSync(path);
  if (path.endsWith("ept.json")) {
    const ept = JSON.parse(bytes.toString());
    for (const key of ["bounds", "boundsConforming"]) ept[key] = ept[key].map((value, at) => value + shift[at % 3]);
    return JSON.stringify(ept);
  }
  // A LAS header's offset, maximum and minimum of each axis.
  for (const axis of path.endsWith(".laz") ? [0, 1, 2] : [])
    for (const at of [155 + 8 * axis, 179 + 16 * axis, 187 + 16 * axis])
      bytes.writeDoubleLE(bytes.readDoubleLE(at) + shift[axis], at);
  return bytes;
}

interface Cloud {
  name: string;
  shift?: number[];
  /** Where the index says that it is, if not where it is. */
  listedOver?: number[];
  isMissing?: boolean;
}

/** Each of `models` is the name of a project with one tile. The search gives one item a page, whatever is asked. */
export async function serveUsgs(clouds: Cloud[], models: string[] = []) {
  const feature = ({ name, shift, listedOver }: Cloud, id) =>
    featureOver(listedOver ?? boxOf(0, 0, 1, 1, shift), {
      name,
      id,
      count: 7200,
      url: `${bucket.origin}/usgs-lidar-public/${name}/ept.json`,
    });
  const [minY, minX, maxY, maxX] = boxOf(-50, -50, 50, 50);
  const item = (project) => ({
    title: `USGS 1 Meter 12 x51y426 ${project}`,
    downloadURL: `${bucket.origin}/StagedProducts/Elevation/1m/Projects/${project}/TIFF/x51y426.tif`,
    sizeInBytes: 286_000_000,
    boundingBox: { minX, minY, maxX, maxY },
    publicationDate: "2023-01-31",
  });
  const answer = ({ path, search }): Fault => {
    if (path === "/boundaries/resources.geojson")
      return { file: JSON.stringify({ type: "FeatureCollection", features: clouds.map(feature) }) };
    if (path === "/api/v1/products") {
      const offset = Number(new URLSearchParams(search).get("offset"));
      return { file: JSON.stringify({ total: models.length, items: models.slice(offset, offset + 1).map(item) }) };
    }
    if (path.startsWith("/StagedProducts/")) return { file: readFileSync(fixture("indexed/dem.cog.tif")) };
    const [, name, rest] = path.match(/^\/usgs-lidar-public\/([^/]+)\/(.+)/) ?? [];
    const cloud = clouds.find((each) => each.name === name && !each.isMissing);
    const file = fixture(`indexed/ept-mercator/${rest}`);
    return cloud && existsSync(file) ? { file: movedFile(file, cloud.shift ?? [0, 0, 0]) } : {};
  };
  const bucket = await serveBucket(fixture("indexed"), answer);
  const catalogue = ["boundaries/resources.geojson", "api/v1/products"].map((path) => `${bucket.origin}/${path}`);
  return Object.assign(bucket, { answer, catalogue });
}
