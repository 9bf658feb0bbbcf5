import {
  BufferAttribute,
  BufferGeometry,
  DataTexture,
  LinearFilter,
  Mesh,
  MeshLambertMaterial,
  SRGBColorSpace,
} from "three";
import type { Ground } from "../../api/index.ts";
import { groundPainter, overlayPainter } from "../map/palette.ts";

/** The ground's height anywhere, in metres east and north of the grid's corner. */
export class Relief {
  readonly sizeM: [number, number];

  constructor(
    readonly ground: Ground,
    readonly rangeM: [number, number],
  ) {
    this.sizeM = [ground.cells[0] * ground.cell_m[0], ground.cells[1] * ground.cell_m[1]];
  }

  /** From lowest, 0, to highest, 1. */
  shareOf(heightM: number): number {
    return (heightM - this.rangeM[0]) / (this.rangeM[1] - this.rangeM[0] || 1);
  }

  /** Unknown ground is as low as the lowest. */
  heightAt(eastM: number, northM: number): number {
    const {
      cells: [cols, rows],
      cell_m,
      height_m,
    } = this.ground;
    const x = Math.min(Math.max(eastM / cell_m[0] - 0.5, 0), cols - 1);
    const y = Math.min(Math.max(rows - northM / cell_m[1] - 0.5, 0), rows - 1);
    let [sum, weights] = [0, 0];
    for (const row of [Math.floor(y), Math.ceil(y)]) {
      for (const col of [Math.floor(x), Math.ceil(x)]) {
        const heightM = height_m[row * cols + col] as number;
        if (Number.isNaN(heightM)) continue;
        const weight = (1 - Math.abs(x - col)) * (1 - Math.abs(y - row));
        sum += weight * heightM;
        weights += weight;
      }
    }
    return weights > 0 ? sum / weights : this.rangeM[0];
  }
}

function surfaceOf({ ground, rangeM }: Relief): BufferGeometry {
  const {
    cells: [cols, rows],
    cell_m,
    height_m,
  } = ground;
  const positions = new Float32Array(3 * cols * rows);
  const uvs = new Float32Array(2 * cols * rows);
  const triangles: number[] = [];
  const isKnown = (index: number) => !Number.isNaN(height_m[index]);
  for (let index = 0; index < cols * rows; index++) {
    const [col, row] = [index % cols, Math.floor(index / cols)];
    positions.set(
      [
        (col + 0.5) * cell_m[0],
        (rows - row - 0.5) * cell_m[1],
        isKnown(index) ? (height_m[index] as number) : rangeM[0],
      ],
      3 * index,
    );
    uvs.set([(col + 0.5) / cols, (row + 0.5) / rows], 2 * index);
    const [east, south] = [index + 1, index + cols];
    if (col + 1 < cols && row + 1 < rows && [index, east, south, south + 1].every(isKnown))
      triangles.push(index, south, east, east, south, south + 1);
  }
  const geometry = new BufferGeometry().setIndex(triangles);
  geometry.setAttribute("position", new BufferAttribute(positions, 3)).setAttribute("uv", new BufferAttribute(uvs, 2));
  geometry.computeVertexNormals();
  return geometry;
}

/** In the map's own colours. */
function skinOf(relief: Relief, showsDrivability: boolean): DataTexture {
  const { cells, height_m, drivability } = relief.ground;
  const pixels = new Uint8ClampedArray(4 * height_m.length);
  const painters = [groundPainter(false), overlayPainter(false, showsDrivability)];
  for (const [index, heightM] of height_m.entries()) {
    for (const paint of painters)
      paint(0, 255 * relief.shareOf(heightM), drivability[index] as number, pixels, 4 * index);
  }
  return Object.assign(new DataTexture(pixels, ...cells), {
    colorSpace: SRGBColorSpace,
    magFilter: LinearFilter,
    minFilter: LinearFilter,
    needsUpdate: true,
  });
}

/** Under a point cloud it is only a dark backing, which hides the far side of a hill. */
export function terrainMesh(relief: Relief, look: "sand" | "drivability" | "backing"): Mesh {
  // Pushed back a little, so that the points and lines that lie on the ground are not lost in it.
  const material = new MeshLambertMaterial({
    ...(look === "backing" ? { color: "#55565e" } : { map: skinOf(relief, look === "drivability") }),
    polygonOffset: true,
    polygonOffsetFactor: 2,
    polygonOffsetUnits: 2,
  });
  return new Mesh(surfaceOf(relief), material);
}
