import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/files.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const notices = read("dist/lib/THIRD-PARTY-NOTICES.txt");
const titles = Array.from(notices.matchAll(/^={120}\n(.+)\n={120}$/gm), ([, title]) => title.toLowerCase());

test("every library that CMake links has a notice", () => {
  const linked = Array.from(
    read("cpp/cmake/Dependencies.cmake").matchAll(/^\s*cairn_dependency\((\w+)/gm),
    ([, name]) => name,
  );
  expect(linked).toContain("proj");
  const lacking = [...linked, "sqlite", "zlib", "musl", "libc++"].filter(
    (name) => !titles.some((title) => title.split(" ")[0].includes(name)),
  );
  expect(lacking).toEqual([]);
});

test.each([
  "leaflet",
  "three",
  "lit-html",
  "comlink",
  "uplot",
  "@codemirror/view",
  "@lezer/lr",
  "style-mod",
  "roslib",
  "eventemitter3",
  "ws",
])("%s, which is bundled, has its own licence text", (name) =>
  expect(notices).toContain(read(`node_modules/${name}/LICENSE`).trim()),
);

test("the site carries them too", () => {
  const copies = readdirSync(join(ROOT, "dist/site"), { recursive: true }).filter((path) =>
    path.endsWith("NOTICES.txt"),
  );
  expect(copies.map((path) => read(`dist/site/${path}`))).toEqual([notices]);
});
