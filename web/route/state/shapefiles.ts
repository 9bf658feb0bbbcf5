import type { ReadOptions } from "../../api/index.ts";
import type { NamedFile } from "../../ui/files.ts";

/** A file of waypoints or zones. A `.shp` carries the files that came with it. */
export interface PlaceFile extends NamedFile, Pick<ReadOptions, "sidecars"> {}

/** With the indexes and notes that GIS programs save beside a shapefile, for which Cairn has no use. */
const SIDECAR = /\.(shx|dbf|prj|cpg|qpj|qmd|qml|qix|sbn|sbx|shp\.xml)$/i;

export const isShapefile = ({ name }: NamedFile): boolean => /\.shp$/i.test(name);

const stemOf = ({ name }: NamedFile) => name.toLowerCase().replace(/(\.shp)?\.[^./]*$/, "");

/** Makes one file of each `.shp` and its sidecars. */
export function withSidecars(files: NamedFile[]): PlaceFile[] {
  const shapefiles = new Set(files.filter(isShapefile).map(stemOf));
  if (shapefiles.size === 0) return files;
  const byName = new Map(files.map(({ name, data }) => [name.toLowerCase(), data]));
  // A grid that shares a shapefile's name needs the same .prj.
  const others = new Set(files.filter((file) => !isShapefile(file) && !SIDECAR.test(file.name)).map(stemOf));
  const isTaken = (file: NamedFile) =>
    SIDECAR.test(file.name) && shapefiles.has(stemOf(file)) && !(/\.prj$/i.test(file.name) && others.has(stemOf(file)));
  return files
    .filter((file) => !isTaken(file))
    .map((file) => {
      if (!isShapefile(file)) return file;
      const [shx, dbf, prj] = ["shx", "dbf", "prj"].map((extension) => byName.get(`${stemOf(file)}.${extension}`));
      return { ...file, sidecars: { shx, dbf, prj } };
    });
}
