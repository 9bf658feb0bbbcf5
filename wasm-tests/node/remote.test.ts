// Terrain at addresses, from a stand-in for a bucket, in the package and in both programs.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { Planner } from "../../dist/lib/cairn.js";
import { type Fault, type Served, serveBucket } from "../support/bucket.ts";
import { cairnAsync, fixture, scratchFolder } from "../support/files.ts";

const IS_FULL = Boolean(process.env.CAIRN_FULL);
const FOLDER = fixture("indexed");
/** A ninth of the survey. */
const BOUNDS = [518005, 4253005, 518025, 4253025];
const [COPC, EPT, COG] = ["paged.copc.laz", "ept-laszip/ept.json", "dem.cog.tif"];
/** A node that covers part of the box. */
const LEAF = "/ept-laszip/ept-data/2-1-1-1.laz";
const AT_ONCE = { "retry-after": "0" };

const planner = new Planner({ workers: 1 });
afterAll(() => planner.close());

async function bucketWith(faultFor?: (request: Served) => Fault | undefined) {
  const bucket = await serveBucket(FOLDER, faultFor);
  onTestFinished(bucket.close);
  return bucket;
}

/** Has the package's waits of these lengths pass sooner. */
function hurry(...delaysMs: number[]) {
  const wait = globalThis.setTimeout;
  const spy = vi.spyOn(globalThis, "setTimeout");
  spy.mockImplementation((then, ms, ...rest) => wait(then, delaysMs.includes(ms) ? ms / 20 : ms, ...rest));
  onTestFinished(() => spy.mockRestore());
}

/** Each gives the site, or `{ error }`. */
const HOSTS = {
  package(input, bounds = BOUNDS) {
    return planner.load(input, bounds ? { bounds } : {}).catch(({ code, message }) => ({ error: { code, message } }));
  },
  native: (input, bounds) => info("native", input, bounds),
  wasm: (input, bounds) => info("wasm", input, bounds),
};

async function info(program, input, bounds = BOUNDS, ...more) {
  const crop = bounds ? ["--bounds", bounds.join()] : [];
  const { status, json } = await cairnAsync(program, ["info", input, ...crop, "--json", ...more]);
  expect(status).toBe(json.error ? 2 : 0);
  return json;
}

const groundOf = ({ error, cells, cell_m, known_share, height_m, outline, points }) =>
  error ?? { cells, cell_m, known_share, height_m, outline, points };

const localGround = new Map();
async function expectSameAsLocal(site, name) {
  if (!localGround.has(name)) localGround.set(name, groundOf(await HOSTS.native(join(FOLDER, name))));
  expect(localGround.get(name).known_share).toBeGreaterThan(0.9);
  expect(groundOf(site)).toEqual(localGround.get(name));
}

const failure = (message: RegExp) => ({ error: { code: "download_failed", message: expect.stringMatching(message) } });
const isLater = ({ range }: Served) => !range?.startsWith("bytes=0-");

interface Case {
  name: string;
  fault(request: Served): Fault | false;
  /** Without it, the site must be that of the local file. */
  fails?: RegExp;
  check?(requests: Served[]): void;
  /** The programs cannot be hurried through their waits. */
  waits?: boolean;
  /** It depends on the transport, which the two programs do not share. */
  isTransport?: boolean;
}

const CASES: Record<string, Case> = {
  "a server that ignores ranges sends a modest file once": {
    name: COPC,
    fault: () => ({ ignoresRange: true }),
    check: (requests) => expect(requests.map(({ range }) => Boolean(range))).toEqual([true, false]),
  },
  "a server that ignores ranges is refused a huge file, before its body": {
    name: COG,
    fault: () => ({ ignoresRange: true, stall: "body", headers: { "content-length": "3500000000" } }),
    fails: /ignores Range.*3500 MB/,
    check: (requests) => expect(requests).toHaveLength(1),
    isTransport: true,
  },
  "a later range that is ignored is asked for again": {
    name: COPC,
    fault: (request) => isLater(request) && request.repeats === 0 && { ignoresRange: true, headers: AT_ONCE },
  },
  "Content-Range may be missing": {
    name: COPC,
    fault: () => ({ headers: { "content-range": undefined, etag: undefined } }),
  },
  "other bytes than were asked for are refused": {
    name: COPC,
    fault: (request) => isLater(request) && { shift: 1, headers: AT_ONCE },
    fails: /other bytes than were asked for/,
  },
  "416 within the file is a failure": {
    name: COPC,
    fault: (request) => isLater(request) && { status: 416 },
    fails: /answered 416/,
  },
  "a missing ept.json is a failure, and is not asked for again": {
    name: EPT,
    fault: () => ({ status: 403 }),
    fails: /ept\.json could not be downloaded: the server answered 403/,
    check: (requests) => expect(requests).toHaveLength(1),
  },
  "a file that vanishes between ranges is a failure": {
    name: COPC,
    fault: (request) => isLater(request) && { status: 404 },
    fails: /answered 404/,
  },
  "429 and 5xx are tried again": {
    name: EPT,
    fault: ({ repeats }) => repeats < 2 && { status: [429, 503][repeats], headers: AT_ONCE },
  },
  "a node that always gets 500 fails the load, after four tries": {
    name: EPT,
    fault: ({ path }) => path === LEAF && { status: 500, headers: AT_ONCE },
    fails: /2-1-1-1\.laz could not be downloaded: the server answered 500/,
    check: (requests) => expect(requests.filter(({ path }) => path === LEAF)).toHaveLength(4),
  },
  "a long Retry-After is reported, and not sat out": {
    name: EPT,
    fault: () => ({ status: 429, headers: { "retry-after": "3600" } }),
    fails: /answered 429, and asks to wait 3600 seconds/,
  },
  "a body that breaks off is fetched again": {
    name: COPC,
    fault: ({ repeats }) => repeats === 0 && { drop: "body", headers: AT_ONCE },
    isTransport: true,
  },
  "bodies that always break off fail the load": {
    name: EPT,
    fault: ({ path }) => path === LEAF && { drop: "body", headers: AT_ONCE },
    fails: /broke off/,
  },
  "a connection that dies for good midway fails the load": {
    name: EPT,
    fault: ({ path }) => path.includes("ept-data/2-") && { drop: "head" },
    fails: /no connection to the server/,
    waits: true,
  },
  "a file that changes between ranges is a failure": {
    name: COPC,
    fault: (request) => isLater(request) && { headers: { etag: '"new"' } },
    fails: /changed on the server/,
  },
  "redirects keep their range": {
    name: COPC,
    fault: ({ path, search }) => !search && { status: 307, headers: { location: `${path}?moved` } },
    check: (requests) => expect(requests.filter(({ range }) => !range)).toEqual([]),
  },
  "a redirect to a file is refused": {
    name: COPC,
    fault: () => ({ status: 302, headers: { location: `file://${join(FOLDER, COPC)}` } }),
    fails: /not http or https/,
    isTransport: true,
  },
  "a circle of redirects is refused": {
    name: COPC,
    fault: ({ path }) => ({ status: 302, headers: { location: path } }),
    fails: /redirects in a circle/,
  },
  "gzipped nodes and indexes are unpacked": { name: EPT, fault: () => ({ gzip: true }) },
  "a gzipped file is fetched whole": { name: COPC, fault: () => ({ gzip: true }) },
};

describe.each(Object.entries(HOSTS))("%s", (host, load) => {
  // Each start of the Node program takes a second, and it shares all but its transport with the native one.
  const isQuick = (isTransport?: boolean) => IS_FULL || host !== "wasm" || isTransport;

  test.for([COPC, EPT, COG].filter((name) => isQuick(name === EPT)))(
    "%s gives the same ground from an address as from the disk, and only part of it is fetched",
    async (name) => {
      // The first node is held back until a second is asked for, which a host that fetched one at a time would never do.
      const heldBack = [];
      const bucket = await bucketWith(({ path }) => {
        if (!path.includes("ept-data")) return { delayMs: 5 };
        const after = new Promise((release) => heldBack.push(release));
        if (heldBack.length > 1) for (const release of heldBack) release();
        return { delayMs: 5, after };
      });
      await expectSameAsLocal(await load(`${bucket.origin}/${name}`), name);
      const data = name === EPT ? join(FOLDER, "ept-laszip/ept-data") : undefined;
      const files = data ? readdirSync(data).map((file) => join(data, file)) : [join(FOLDER, name)];
      const allBytes = files.reduce((sum, file) => sum + statSync(file).size, 0);
      // These files are so small that their headers and top levels are much of them.
      expect(bucket.bytesServed()).toBeLessThan(0.75 * allBytes);
      expect(bucket.mostOpen).toBeLessThanOrEqual(6);
      if (name === EPT) expect(bucket.mostOpen).toBeGreaterThan(1);
    },
  );

  for (const [title, { name, fault, fails, check, waits, isTransport }] of Object.entries(CASES)) {
    test.runIf(isQuick(isTransport) && (IS_FULL || host === "package" || !waits))(title, async () => {
      hurry(300, 1200, 4800);
      const bucket = await bucketWith((request) => fault(request) || undefined);
      const site = await load(`${bucket.origin}/${name}`);
      if (fails) expect(site).toEqual(failure(fails));
      else await expectSameAsLocal(site, name);
      check?.(bucket.requests);
    });
  }

  test.runIf(isQuick()).for([{ status: 404 }, { status: 403 }, { file: "not a point cloud" }])(
    "a node that is %j is unknown ground, with a warning",
    async (fault) => {
      const bucket = await bucketWith(({ path }) => (path === LEAF ? fault : undefined));
      const { warnings, known_share } = await load(`${bucket.origin}/${EPT}`);
      expect(warnings[0]).toMatch(/1 piece of the terrain is missing or damaged/);
      expect(known_share).toBeLessThan(0.9);
    },
  );

  test.runIf(isQuick()).for(["ept-hierarchy/0-0-0-0.json", "ept-data/0-0-0-0.laz"])(
    "without its root %s, a survey fails to load",
    async (root) => {
      const bucket = await bucketWith(({ path }) => (path.endsWith(root) ? { status: 404 } : undefined));
      expect((await load(`${bucket.origin}/${EPT}`)).error.message).toMatch(/answered 404/);
    },
  );

  test.runIf(IS_FULL || host === "package")("a stall is tried once more, and then named", async () => {
    hurry(300, 30_000);
    const bucket = await bucketWith(({ path }) => (path === LEAF ? { stall: "body" } : undefined));
    expect(await load(`${bucket.origin}/${EPT}`)).toEqual(failure(/sent nothing for 30 seconds/));
    expect(bucket.requests.filter(({ path }) => path === LEAF)).toHaveLength(2);
  });

  test.runIf(isQuick())("a file with no index comes whole, and a grid brings its .prj", async () => {
    const bucket = await bucketWith();
    await expectSameAsLocal(await load(`${bucket.origin}/survey.laz?key=1`), "survey.laz");
    const grids = await serveBucket(fixture("same-ground"));
    onTestFinished(grids.close);
    expect((await load(`${grids.origin}/esri.asc`, null)).center.lat).toBeCloseTo(38.4064, 3);
  });
});

describe("the size of a download", () => {
  test.for([COPC, EPT, COG, "survey.laz"])("of %s is told alike everywhere, without its points", async (name) => {
    const bucket = await bucketWith();
    const address = `${bucket.origin}/${name}`;
    const size = await planner.downloadSize(address, { bounds: BOUNDS });
    const indexRequests = bucket.requests.splice(0);
    expect(indexRequests.filter(({ path }) => path.includes("ept-data"))).toEqual([]);
    expect(await info("native", address, BOUNDS, "--download-size")).toEqual(size);

    const reports = [];
    const site = await planner.load(address, { bounds: BOUNDS, onProgress: (progress) => reports.push(progress) });
    const { bytes } = reports.findLast((progress) => progress.bytes);
    expect(size.is_estimate).toBe(name === EPT);
    if (name === EPT) expect(Math.abs(Math.log2(size.bytes / bytes))).toBeLessThan(1.5);
    else expect(size.bytes).toBe(bytes);
    if (name === COPC || name === EPT) expect(size.points).toBeGreaterThanOrEqual(site.points.total);
    else expect(size.points).toBeNull();
  });
});

describe("nothing is lost", () => {
  test("a cancel stops the requests at once, and neither it nor a failure touches the site", async () => {
    const site = await planner.load(join(FOLDER, COG));
    const controller = new AbortController();
    const bucket = await bucketWith(({ path }) => {
      if (!path.includes("ept-data")) return undefined;
      controller.abort(new Error("Enough."));
      return { stall: "body" };
    });
    await expect(planner.load(`${bucket.origin}/${EPT}`, { signal: controller.signal })).rejects.toThrow("Enough.");
    await expect.poll(() => bucket.open, { timeout: 10_000 }).toBe(0);
    expect(bucket.requests.filter(({ path }) => path.includes("ept-data")).length).toBeLessThanOrEqual(6);

    bucket.faultFor = ({ path }) => (path.includes("ept-data") ? { status: 400 } : undefined);
    await expect(planner.load(`${bucket.origin}/${EPT}`)).rejects.toMatchObject({ code: "download_failed" });
    expect(planner.site).toBe(site);
    expect((await planner.ground()).cells).toEqual(site.cells);
  });

  test("a site whose worker has gone is built again with no network", async () => {
    const bucket = await bucketWith();
    await planner.load(`${bucket.origin}/${EPT}`, { bounds: BOUNDS });
    const ground = await planner.ground();
    bucket.close();
    planner.close();
    expect(await planner.ground()).toEqual(ground);
  });

  test.for(["native", "wasm"])("Ctrl+C ends the %s program in a stall, and it writes nothing", async (program) => {
    const scratch = scratchFolder();
    onTestFinished(scratch.remove);
    let child;
    const bucket = await bucketWith(() => {
      child.kill("SIGINT");
      return { stall: "head" };
    });
    const args = ["build", `${bucket.origin}/${EPT}`, "-o", scratch.file("site.cairn")];
    const ended = cairnAsync(program, args, (started) => {
      child = started;
    });
    // Well short of the stall's own limit.
    expect(await Promise.race([ended, sleep(20_000, "waiting", { ref: false })])).toMatchObject({ signal: "SIGINT" });
    expect(readdirSync(scratch.path)).toEqual([]);
  });
});

test("an ept.json on the disk stands for its folder", async () => {
  await expectSameAsLocal(await HOSTS.package(join(FOLDER, EPT)), "ept-laszip");
  await expectSameAsLocal(await HOSTS.native(join(FOLDER, EPT)), "ept-laszip");
});

test("a site that is built from an address opens without it", async () => {
  const scratch = scratchFolder();
  onTestFinished(scratch.remove);
  const bucket = await bucketWith();
  const path = scratch.file("site.cairn");
  await cairnAsync("native", ["build", `${bucket.origin}/${COPC}`, "--bounds", BOUNDS.join(), "-o", path]);
  await expectSameAsLocal(await planner.load({ name: "site.cairn", data: readFileSync(path) }), COPC);
});
