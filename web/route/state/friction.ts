// Friction is a part of the terrain, and its GeoTIFF is one of the document's files.
import type { LoadOptions } from "../../api/index.ts";
import { newId } from "../../ui/documents/entry-store.ts";
import type { Work } from "../../ui/documents/work.ts";
import type { NamedFile } from "../../ui/files.ts";
import type { RouteDocument, StoredFile, Terrain } from "./document.ts";

/** Copies them, since a file on the disk can be moved or changed. */
export function keepFriction(work: Work<RouteDocument>, files: NamedFile[]): Promise<StoredFile[]> {
  return Promise.all(
    files.map(async ({ name, data }) => {
      const id = newId();
      work.attach(id, new Blob([await data.arrayBuffer()]));
      return { id, name };
    }),
  );
}

export async function frictionOption(
  work: Work<RouteDocument>,
  files: Terrain["friction"],
): Promise<Pick<LoadOptions, "friction">> {
  if (!files) return {};
  if (files.length === 0) return { friction: null };
  return { friction: await Promise.all(files.map(async ({ id, name }) => ({ name, data: await work.file(id) }))) };
}

/** Whether its address alone would give other friction than it has. */
export function hasOwnFriction({ friction, address }: Terrain): boolean {
  return friction !== undefined && (friction.length > 0 || /\.cairn($|[?#])/i.test(address?.src ?? ""));
}
