// Records what goes into and comes out of the package's calls, and has the compiler hold it to the declared types.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, scratchFolder } from "./files.ts";

const LONGEST_TUPLE = 8;

const PREAMBLE = `import type * as api from ${JSON.stringify(join(ROOT, "dist/types/api/index.js"))};
type Opaque = string | number | bigint | boolean | Function | ArrayBufferView | Blob | URL | AbortSignal;
/** Any sample may lack these: it has only one kind of position, and the core never sees the rest. */
type Exempt = "lat" | "lon" | "x" | "y" | keyof api.CallOptions;
/** A soft zone has the type of any zone, but may not be a fence. */
type Impossible = \`\${string}soft_zones.fence\`;
/** Every key at any depth, as in "legs.cost". */
type Paths<T> = T extends Opaque | null | undefined ? never
  : T extends Iterable<infer Item> ? Paths<Item>
  : T extends ArrayLike<number> ? never
  : string extends keyof T ? never
  : { [Key in Exclude<keyof T, Exempt> & string]: Key | \`\${Key}.\${Paths<T[Key]>}\` }[Exclude<keyof T, Exempt> & string];
`;

export const argumentsOf = (name, method) => `Parameters<api.${name}["${method}"]>`;
export const replyOf = (name, method) => `Awaited<ReturnType<api.${name}["${method}"]>>`;

/** As TypeScript source. Every number is 0, so that a long list shrinks to one item of each shape. */
function literalOf(value) {
  if (typeof value === "number") return "0";
  if (typeof value === "function") return "null as never";
  if (ArrayBuffer.isView(value)) return `new ${value[Symbol.toStringTag]}()`;
  if (value === null || typeof value !== "object") return String(JSON.stringify(value));
  if (Array.isArray(value)) {
    const items = value.map(literalOf);
    return `[${items.length > LONGEST_TUPLE ? [...new Set(items)] : items}]`;
  }
  return `{${Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}: ${literalOf(item)}`)}}`;
}

function pathsIn(value) {
  if (Array.isArray(value)) return value.flatMap(pathsIn);
  if (value === null || typeof value !== "object" || ArrayBuffer.isView(value)) return [];
  return Object.entries(value).flatMap(([key, item]) => [key, ...pathsIn(item).map((path) => `${key}.${path}`)]);
}

/** Real values, by the type that each should have. */
export class Samples extends Map {
  add(type, value) {
    this.set(type, [...(this.get(type) ?? []), value]);
  }

  /** The same object, whose every call leaves its arguments and its reply here. `name` is its exported type. */
  recording(name, object) {
    const call =
      (method) =>
      async (...args) => {
        const reply = await object[method](...args);
        this.add(argumentsOf(name, method), args);
        this.add(replyOf(name, method), reply);
        return reply;
      };
    return new Proxy({}, { get: (_, key) => (typeof object[key] === "function" ? call(key) : object[key]) });
  }

  hasCalled(name, method) {
    return this.has(argumentsOf(name, method));
  }

  /**
   * What the compiler objects to: a key that is missing, undeclared or of another type, and a declared key that no
   * sample has. `excused` lists, by type, how the paths begin that may go unseen.
   */
  complaints(excused = {}) {
    const checks = Array.from(this).flatMap(([type, values]) => {
      const seen = Array.from(new Set(values.flatMap(pathsIn)), (path) => JSON.stringify(path));
      const union = ["Impossible", ...seen, ...(excused[type] ?? []).map((start) => `\`${start}\${string}\``)].join(
        " | ",
      );
      return [
        ...Array.from(new Set(values.map(literalOf)), (literal) => [type, `(): ${type} => (${literal});`]),
        [`${type} has a key that no sample has`, `(unseen: Exclude<Paths<${type}>, ${union}>): never => unseen;`],
      ];
    });
    const firstLine = PREAMBLE.split("\n").length;
    return compile(PREAMBLE + checks.map(([, code]) => code).join("\n")).map((complaint) => {
      const line = Number(/^shapes\.ts\((\d+)/.exec(complaint)?.[1]);
      return `${checks[line - firstLine]?.[0] ?? "The check itself"}: ${complaint}`;
    });
  }
}

function compile(source) {
  const scratch = scratchFolder();
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, target: "es2023", module: "preserve" };
  writeFileSync(scratch.file("tsconfig.json"), JSON.stringify({ compilerOptions }));
  writeFileSync(scratch.file("shapes.ts"), source);
  const tsc = join(ROOT, "node_modules/.bin/tsc");
  const { status, stdout, stderr } = spawnSync(tsc, ["--pretty", "false"], { cwd: scratch.path, encoding: "utf8" });
  scratch.remove();
  return status === 0 ? [] : `${stdout}${stderr}`.trim().split(/\n(?! )/);
}
