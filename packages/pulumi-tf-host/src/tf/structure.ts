import { ValueError } from "@iac-interop/core-values";
import { collectionType, dynamicType, isCollectionType, typeTag } from "@iac-interop/core-values/internal";
import * as std from "@iac-interop/tf-std";
import type { Dynamic } from "@iac-interop/tf-std";
import { callOnValues } from "@iac-interop/tf-std/internal";
import { convert } from "./conversion.ts";
import { deep, isRecord, latesIn, selecting, shallow } from "./late.ts";
import { partially } from "./partial.ts";

// The functions that move members about without looking at them. They take collections that hold Outputs, and keep
// known keys and lengths, and each member's own secrecy and dependencies.

type Untyped = (...args: unknown[]) => Dynamic;

export function structural(name: string): Untyped {
  return (...args) => shallow(args, (...given) => partially(given, (values) => callOnValues(name, values)));
}

export const toCollection =
  (kind: "list" | "set" | "map"): Untyped =>
  (value) =>
    convert(value, collectionType(kind, dynamicType));

export const zipmap: Untyped = (keys, values) => deep([keys], (known) => structural("zipmap")(known, values));

export const get: Untyped = (collection, ...keys) =>
  keys.reduce((at, key) => selecting([at, key], std.get), collection);

export const element: Untyped = (...args) =>
  shallow(args, (list: unknown, index) => {
    if (!Array.isArray(list) || typeTag(list)?.kind === "set") return deep([list, index], std.element);
    return list[std.element([...list.keys()], index)];
  });

export const lookup: Untyped = (map, key, ...fallback) =>
  shallow([map, key], (given: unknown, name) => {
    if (!isRecord(given) || fallback.length !== 1)
      return fallback.length === 0 && isRecord(given)
        ? std.get(given, name)
        : deep([given, name, ...fallback], std.lookup);
    const tag = typeTag(given);
    // A map converts the default even when it is not needed, and so can fail on it.
    const otherwise = tag?.kind === "map" && isCollectionType(tag) ? convert(fallback[0], tag.element) : fallback[0];
    const found = Object.hasOwn(given, std.string(name)) ? given[std.string(name)] : undefined;
    return found === undefined ? otherwise : found;
  });

/** `source[*]`: a list or set gives a list, anything else a tuple of one, and null a tuple of none. */
export function splat(source: unknown, each: (item: Dynamic) => unknown): Dynamic {
  if (!Array.isArray(source)) return source === null ? [] : [each(source)];
  const items = source.map((item) => each(item));
  const isTuple = (typeTag(source)?.kind ?? "tuple") === "tuple";
  return isTuple || latesIn(items).size > 0 ? items : std.tolist(items as std.Plain[]);
}

/** Builds an object from pairs whose keys may be Outputs. */
export const keyed =
  (build: (pairs: [string, unknown][]) => object): Untyped =>
  (given) =>
    shallow([given], (pairs: [unknown, unknown][]) =>
      shallow(
        pairs.map(([key]) => key),
        (...keys) => build(keys.map((key, i) => [key, pairs[i]![1]])),
      ),
    );

/** A `for` whose `if` may be an Output. */
export function select(
  items: readonly unknown[],
  test: (item: Dynamic, index: number) => unknown,
  make: (item: Dynamic, index: number) => unknown,
): Dynamic {
  return shallow(items.map(test), (...kept) => items.flatMap((item, i) => (kept[i] ? [make(item, i)] : [])));
}

/** Lists of nested blocks, joined. */
export const blocks: Untyped = (...lists) => shallow(lists, (...given) => given.flat());

/** The block of a list that has room for one, or null. */
export const single: Untyped = (list) =>
  shallow([list], (given: readonly unknown[]) => {
    if (given.length > 1)
      throw new ValueError("type", `there is room for one of these blocks, and there are ${given.length}`);
    return given[0] ?? null;
  });
