import { ExactNumber, isValue, ValueError } from "@iac-interop/core-values";
import { compareText, typeTag } from "@iac-interop/core-values/internal";
import { number, string } from "./operators.ts";
import type { Dynamic, Plain } from "./plain.ts";

// Indexing and iteration with Terraform's checks and order. They never look inside a member, which can be anything.

type Keyed<T> = Readonly<Record<string, T>>;

/** The type of a collection's members. Those of a `Dynamic` are dynamic too, which inference alone would lose. */
export type ElementOf<C> = 0 extends 1 & C
  ? Dynamic
  : C extends readonly (infer T)[]
    ? T
    : C extends null
      ? never
      : [keyof C] extends [never]
        ? unknown
        : C[keyof C];
type KeyOf<C> = 0 extends 1 & C
  ? Dynamic
  : C extends readonly unknown[]
    ? Dynamic
    : [keyof C] extends [never]
      ? C extends null
        ? never
        : unknown
      : string;

const isKeyed = (value: unknown): value is Keyed<unknown> =>
  typeof value === "object" &&
  value !== null &&
  !Array.isArray(value) &&
  !(value instanceof ExactNumber) &&
  !isValue(value);
const isSet = (list: readonly unknown[]): boolean => typeTag(list)?.kind === "set";

function refuse(value: unknown, reason: string): never {
  throw new ValueError(
    "type",
    `${value === null || value === undefined ? "null" : Array.isArray(value) ? "a set" : "this value"} ${reason}`,
  );
}

/** `collection[key]`, which fails where JavaScript would give undefined. The message never holds the key. */
export function get(collection: unknown, key: Plain): Dynamic {
  if (!isKeyed(collection) && !(Array.isArray(collection) && !isSet(collection)))
    refuse(collection, "cannot be indexed");
  const name = Array.isArray(collection) ? String(number(key)) : string(key);
  const found = Object.hasOwn(collection, name) ? (collection as Keyed<unknown>)[name] : undefined;
  if (found === undefined)
    throw new ValueError("missing", `there is no element with that ${Array.isArray(collection) ? "index" : "key"}`);
  return found;
}

/** The keys and values that a `for` visits: a map's in key order, a list's by position, and a set's twice over. */
export function entries<C>(collection: C): [KeyOf<C>, ElementOf<C>][];
export function entries(collection: unknown): [unknown, unknown][] {
  if (Array.isArray(collection)) return collection.map((item, i) => [isSet(collection) ? item : i, item]);
  if (!isKeyed(collection)) refuse(collection, "has no elements to go through");
  return Object.entries(collection)
    .filter(([, item]) => item !== undefined)
    .sort(([a], [b]) => compareText(a, b));
}

/** The values that a `for` visits. */
export function elements<C>(collection: C): ElementOf<C>[] {
  return entries(collection).map(([, item]) => item);
}

/** The arguments that `list...` stands for. */
export function sequence(list: unknown): Dynamic[] {
  return Array.isArray(list) ? list : refuse(list, "is not a list, so it cannot be expanded");
}

/** The object of `{ for ... : key => value }`. Unlike `Object.fromEntries`, it fails on a key that comes twice. */
export function object<T>(pairs: readonly (readonly [string, T])[]): Record<string, T> {
  const result = Object.fromEntries(pairs);
  if (Object.keys(result).length < pairs.length) throw new ValueError("type", "two elements have the same key");
  return result;
}

/** The object of `{ for ... : key => value... }`: each key with all of its values. */
export function group<T>(pairs: readonly (readonly [string, T])[]): Record<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const [key, value] of pairs) (groups.get(key) ?? groups.set(key, []).get(key)!).push(value);
  return Object.fromEntries(groups);
}

export function mapValues<R, T = Dynamic>(map: Keyed<T>, change: (value: T) => R): Record<string, R> {
  return Object.fromEntries(entries(map).map(([key, value]) => [key, change(value as T)]));
}
