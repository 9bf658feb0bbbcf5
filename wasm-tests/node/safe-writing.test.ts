import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, linkSync, mkdirSync, openSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { cairn, fixture, PLANE_MISSION, PROGRAMS, scratchFolder } from "../support/files.ts";

let scratch;
beforeEach(() => {
  scratch = scratchFolder();
  mkdirSync(scratch.file("site"));
  cpSync(fixture("same-ground/plain.tif"), scratch.file("site/dem.tif"));
  writeFileSync(scratch.file("w.csv"), PLANE_MISSION);
});
afterEach(() => scratch.remove());

const drafts = () => readdirSync(scratch.path).filter((name) => name.endsWith(".part"));

describe.each(["native", "wasm"])("the %s program", (program) => {
  const [command, ...prefix] = PROGRAMS[program];

  function expectKept(input, words, stdin = "ignore") {
    const before = readFileSync(scratch.file(input));
    const options = { cwd: scratch.path, encoding: "utf8", stdio: [stdin, "pipe", "pipe"] };
    const { status, stderr } = spawnSync(command, [...prefix, ...words.split(" ")], options);
    expect([status, stderr], words).toEqual([2, expect.stringMatching(/would overwrite/)]);
    expect(readFileSync(scratch.file(input)).equals(before), words).toBe(true);
    expect(drafts()).toEqual([]);
  }

  test("writes over nothing that it read, however that was named", () => {
    symlinkSync("site", scratch.file("link"));
    linkSync(scratch.file("site/dem.tif"), scratch.file("twin.tif"));
    for (const output of ["site/dem.tif", "link/dem.tif", "twin.tif", "new/../site/dem.tif"]) {
      expectKept("site/dem.tif", `plan site --waypoints w.csv -o ${output}`);
    }
    expectKept("site/dem.tif", "build site -o link/dem.tif");
    expectKept("w.csv", "plan site --waypoints - -o w.csv", openSync(scratch.file("w.csv")));
    expectKept("w.csv", "stress site --waypoints w.csv --trials 1 -o twin.tif");

    cpSync(fixture("release-0.1.0.cairn"), scratch.file("a.cairn"));
    expectKept("a.cairn", "plan a.cairn --waypoints w.csv -o a.cairn");
    cpSync(scratch.file("w.csv"), scratch.file("nearest_nodes.json"));
    expectKept("nearest_nodes.json", "plan site --waypoints nearest_nodes.json --artifacts .");
    writeFileSync(scratch.file("maze.json"), '{"maze": {}}');
    linkSync(scratch.file("maze.json"), scratch.file("tracks.json"));
    expectKept("maze.json", "maze --config maze.json --tracks tracks.json");
  });

  test("still replaces its own earlier output", () => {
    const words = ["plan", scratch.file("site"), "--waypoints", scratch.file("w.csv"), "-o", scratch.file("map.pgm")];
    for (const _ of [1, 2]) {
      expect(cairn(program, [...words, "--json"]).json.files).toEqual(["map.pgm", "map.yaml"].map(scratch.file));
    }
  });

  test.each(["SIGINT", "SIGTERM"])("leaves no draft after %s, and ends by that signal", async (signal) => {
    const words = ["maze", "--count", "50", "--time", "700", "--interval", "0.02", "--tracks", "tracks.csv"];
    const child = spawn(command, [...prefix, ...words], { cwd: scratch.path, stdio: "ignore" });
    const ending = once(child, "exit");
    try {
      await expect.poll(drafts, { interval: 5, timeout: 20_000 }).toHaveLength(1);
    } finally {
      child.kill(signal);
    }
    expect(await ending).toEqual([null, signal]);
    expect(readdirSync(scratch.path).sort()).toEqual(["site", "w.csv"]);
  });
});
