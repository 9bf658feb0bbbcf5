import { run, TaskError } from "../shell.ts";
import { sha256 } from "./cache.ts";

export interface Archive {
  address: string;
  sha256: string;
}

export interface Source {
  /** Addressed under `pool/main/` of a Debian mirror. Debian repacks some releases, so the hashes can differ. */
  debian: Archive;
  upstream: Archive;
}

const DOWNLOAD_TIMEOUT_MS = 10 * 60_000;

/** The mirrors that this machine's apt uses: often near, and often all that a closed network allows. */
export async function debianMirrors(): Promise<string[]> {
  const query = ["indextargets", "--no-release-info", "--format", "$(REPO_URI)"];
  const listed = await run("apt-get", query).catch(() => "");
  return [...new Set(listed.match(/^https?:\S+\/debian\/$/gm))];
}

/** The first copy of `source` that has the right hash, trying `mirrors` and then upstream. */
export async function download({ debian, upstream }: Source, mirrors: string[]): Promise<Uint8Array> {
  const mirrored = mirrors.map((mirror) => ({ ...debian, address: `${mirror}pool/main/${debian.address}` }));
  const failures: string[] = [];
  for (const archive of [...mirrored, upstream]) {
    try {
      return await fetchVerified(archive);
    } catch (error) {
      failures.push(`  ${archive.address}: ${(error as Error).message}`);
    }
  }
  throw new TaskError(`Could not download a library's source:\n${failures.join("\n")}`);
}

async function fetchVerified(archive: Archive): Promise<Uint8Array> {
  const response = await fetch(archive.address, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  const actual = sha256(bytes);
  if (actual !== archive.sha256) throw new Error(`its SHA-256 is ${actual}, not ${archive.sha256}`);
  return bytes;
}
