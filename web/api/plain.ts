// What may be sent to a worker. It crosses into the core as JSON, which turns NaN into null and a Map into nothing, and
// fails outright on a BigInt, a cycle or half a surrogate pair.
import { CairnError } from "./errors.ts";

const MOST_DEPTH = 64;
const HALF_A_PAIR = /\p{Surrogate}/u;
const NOT_DATA = /^(Function|AsyncFunction|Symbol|Promise|Map|Set|AbortSignal|BigInt64Array|BigUint64Array)$/;
/** A fault under one of these keys is a `bad_setting`. */
const SETTINGS = ["rover", "options", "maze"];

export interface Allowances {
  /** NaN and Infinity, as among heights. */
  nonFinite?: boolean;
  bigInt?: boolean;
}

function faultOf(value: unknown, allowed: Allowances): string | undefined {
  if (typeof value === "number")
    return Number.isFinite(value) || allowed.nonFinite ? undefined : `is ${value}; it must be a finite number`;
  if (typeof value === "string")
    return HALF_A_PAIR.test(value) ? "holds half a surrogate pair; it must be whole characters" : undefined;
  if (typeof value === "bigint") return allowed.bigInt ? undefined : "is a BigInt; it must be an ordinary number";
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  return NOT_DATA.test(kind) ? `is of the type ${kind}; it must be plain data` : undefined;
}

/** Throws a `CairnError` that says where, such as `waypoints[2].lat`, unless all of `data` is plain. Returns it. */
export function plain<Data>(data: Data, allowed: Allowances = {}): Data {
  const path: (string | number)[] = [];
  const parents: unknown[] = [];
  const refuse = (fault: string): never => {
    const place = path.map((step, depth) => (typeof step === "number" ? `[${step}]` : depth ? `.${step}` : step));
    const code = path.some((step) => SETTINGS.includes(String(step))) ? "bad_setting" : "bad_usage";
    throw new CairnError({ code, message: `${place.join("") || "The argument"} ${fault}.` });
  };
  const visit = (value: unknown): void => {
    const fault = faultOf(value, allowed);
    if (fault) refuse(fault);
    if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return;
    if (parents.includes(value)) refuse("is circular; it must not hold an object that holds it");
    if (parents.push(value) > MOST_DEPTH) refuse(`is nested more than ${MOST_DEPTH} deep`);
    for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
      if (typeof key === "string" && HALF_A_PAIR.test(key)) refuse("has a key with half a surrogate pair");
      path.push(key);
      visit((value as Record<string | number, unknown>)[key]);
      path.pop();
    }
    parents.pop();
  };
  visit(data);
  return data;
}

/** For an argument that the core takes as a bare string or number, where any other type would end the worker. */
export function typed<Value>(type: "string" | "number", name: string, value: Value): Value {
  plain({ [name]: value });
  if (typeof value === type) return value;
  throw new CairnError({ code: "bad_usage", message: `${name} must be a ${type}.` });
}
