import { spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { cached, sha256 } from "../../scripts/toolchain/cache.ts";
import { download } from "../../scripts/toolchain/download.ts";
import { ROOT, scratchFolder } from "../support/files.ts";
import { serve } from "../support/server.ts";

const scratch = scratchFolder();
vi.stubEnv("CAIRN_CACHE", scratch.path);
afterAll(() => scratch.remove());

test("a source comes from a mirror, or from upstream if the mirror fails or lies", async () => {
  const bodies = {
    "/good/pool/main/lib.tar": "repacked",
    "/lying/pool/main/lib.tar": "other",
    "/release.tar": "released",
  };
  const server = await serve((path) => bodies[path]);
  const source = {
    debian: { address: "lib.tar", sha256: sha256("repacked") },
    upstream: { address: `${server.origin}/release.tar`, sha256: sha256("released") },
  };
  const fetched = async (...mirrors) =>
    Buffer.from(
      await download(
        source,
        mirrors.map((name) => `${server.origin}/${name}/`),
      ),
    ).toString();
  expect(await fetched("absent", "good")).toBe("repacked");
  expect(await fetched("absent", "lying")).toBe("released");
  expect(await fetched()).toBe("released");
  bodies["/release.tar"] = "tampered";
  await expect(fetched("absent")).rejects.toThrow(/HTTP 404.*SHA-256/s);
  server.close();
});

test("a cache entry is resumed after an interruption, reused once finished, and redone for other pins", async () => {
  const entry = { name: "library", title: "Compile", pins: [1] };
  const interrupted = async (folder) => {
    writeFileSync(join(folder, "half"), "");
    throw new Error("interrupted");
  };
  await expect(cached(entry, interrupted)).rejects.toThrow("interrupted");
  const fill = vi.fn(async (folder) => existsSync(join(folder, "half")));
  expect(await cached(entry, fill)).toBe(await cached(entry, fill));
  await cached({ ...entry, pins: [2] }, fill);
  expect(fill.mock.settledResults.map(({ value }) => value)).toEqual([true, false]);
});

test("with no conda installer, set-up says what to install", () => {
  const env = { PATH: scratch.path, CAIRN_CACHE: scratch.file("empty") };
  const { status, stderr } = spawnSync(process.execPath, ["scripts/run.mjs", "test:native"], {
    cwd: ROOT,
    env,
    encoding: "utf8",
  });
  expect(status).toBe(1);
  expect(stderr).toMatch(/micromamba, mamba or conda, and none of them is on the PATH/);
});
