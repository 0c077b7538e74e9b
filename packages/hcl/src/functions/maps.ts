import { convert, hasSecret, isKnown, unknown, type Type, type Value } from "@iac-interop/core-values";
import {
  asElements,
  asEntries,
  asString,
  child,
  describeType,
  dynamicType,
  listType,
  listValue,
  mapType,
  mapValue,
  markSecret,
  memberTypes,
  objectType,
  objectValue,
  stringType,
  stringValue,
  tupleType,
  tupleValue,
  typeEquals,
} from "@iac-interop/core-values/internal";
import { isMapping, iterate } from "../eval/access.ts";
import { fail, param, type Definitions } from "./define.ts";
import { elementType, requireOrdered } from "./sequences.ts";

const strings = listType(stringType);
const keepsMarks = true;

function requireMapping({ type }: Value): void {
  if (!isMapping(type)) fail(`a map or object is needed, not ${describeType(type)}`);
}

/** The type that all arguments of `merge` have, if there is one. */
function sharedType(args: readonly Value[]): Type | undefined {
  // Terraform checks types only up to the first untyped null. Past it, anything with string keys will do, even [].
  const untyped = args.findIndex((arg) => arg.type.kind === "dynamic");
  (untyped < 0 ? args : args.slice(0, untyped)).forEach(requireMapping);
  return args.every((arg) => typeEquals(arg.type, args[0]!.type)) ? args[0]?.type : undefined;
}

function attributeTypes(value: Value): [string, Type][] {
  if (value.isNull) return [];
  if (value.type.kind === "object") return [...value.type.attributes];
  return Array.from(asEntries(value), ([key, item]) => [key, item.type]);
}

function lookup(map: Value, key: Value, fallback: Value | undefined): Value {
  requireMapping(map);
  const typed = fallback && convert(fallback, elementType(map.type));
  if (!key.known) return unknown(elementType(map.type));
  const found = child(map, asString(key));
  if (found) return found;
  if (!typed) fail("there is no such key, and no default");
  return map.known ? typed : unknown(typed.type);
}

function zipKeys(keys: Value, length: number): string[] {
  if (asElements(keys).length !== length) fail("the keys and the values differ in length");
  return asElements(keys).map((key) => (key.isNull ? fail("a key is null") : asString(key)));
}

function zipType(keys: Value, values: Value): Type {
  requireOrdered(values);
  if (values.type.kind !== "tuple") return mapType(elementType(values.type));
  const { elements } = values.type;
  return isKnown(keys) ? objectType(zipKeys(keys, elements.length).map((key, i) => [key, elements[i]!])) : dynamicType;
}

export const mapFunctions: Definitions = {
  keys: {
    parameters: [param("inputMap", dynamicType, { takesUnknown: true, keepsMarks })],
    returns: dynamicType,
    run([map]) {
      const { type, secret, known } = map!;
      if (type.kind === "dynamic") return markSecret(unknown(), secret);
      requireMapping(map!);
      if (type.kind === "object")
        return markSecret(tupleValue(Array.from(type.attributes.keys(), stringValue)), secret);
      const keys = known ? listValue(Array.from(asEntries(map!).keys(), stringValue), stringType) : unknown(strings);
      return markSecret(keys, secret);
    },
  },
  lookup: {
    parameters: [param("inputMap", dynamicType, { keepsMarks }), param("key", stringType)],
    variadic: param("default", dynamicType, { nullable: true, takesUnknown: true, keepsMarks }),
    returns: dynamicType,
    mayReturnNull: true,
    infer: (map, key, fallback) => lookup(map, key, fallback).type,
    run([map, key, fallback, extra]) {
      if (extra) fail("it takes at most 3 arguments");
      return markSecret(lookup(map!, key!, fallback), map!.secret);
    },
  },
  merge: {
    parameters: [],
    variadic: param("maps", dynamicType, { nullable: true, keepsMarks }),
    returns: dynamicType,
    infer(...args) {
      const keysKnown = args.every(
        (arg) => arg.isNull || arg.type.kind === "object" || (arg.known && arg.type.kind === "map"),
      );
      return sharedType(args) ?? (keysKnown ? objectType(args.flatMap(attributeTypes)) : dynamicType);
    },
    run(args) {
      const type = sharedType(args);
      const present = args.filter((arg) => !arg.isNull);
      const entries = present.flatMap((arg) => iterate(arg)!.map(([key, item]) => [asString(key), item] as const));
      return markSecret(
        type?.kind === "map" ? mapValue(entries, type.element) : objectValue(entries),
        present.some((arg) => arg.secret),
      );
    },
  },
  transpose: {
    parameters: [param("values", mapType(strings))],
    returns: mapType(strings),
    run([map]) {
      if (!isKnown(map!)) return unknown(mapType(strings));
      const groups = new Map<string, Value[]>();
      for (const [key, list] of asEntries(map!)) {
        for (const name of asElements(list).map(asString)) {
          const group = groups.get(name) ?? [];
          group.push(stringValue(key));
          groups.set(name, group);
        }
      }
      return mapValue(
        Array.from(groups, ([name, keys]) => [name, listValue(keys)]),
        strings,
      );
    },
  },
  values: {
    parameters: [param("mapping", dynamicType, { keepsMarks })],
    returns: dynamicType,
    infer(map) {
      requireMapping(map);
      return map.type.kind === "map" ? listType(map.type.element) : tupleType(memberTypes(map.type));
    },
    run([map]) {
      requireMapping(map!);
      const { type, secret } = map!;
      const items = [...asEntries(map!).values()];
      return markSecret(type.kind === "map" ? listValue(items, type.element) : tupleValue(items), secret);
    },
  },
  zipmap: {
    parameters: [param("keys", strings, { keepsMarks }), param("values", dynamicType, { keepsMarks })],
    returns: dynamicType,
    infer: zipType,
    run([keys, values]) {
      const type = zipType(keys!, values!);
      const secret = hasSecret(keys!) || values!.secret;
      if (!isKnown(keys!)) return markSecret(unknown(type), secret);
      const items = asElements(values!);
      const entries = zipKeys(keys!, items.length).map((key, i) => [key, items[i]!] as const);
      return markSecret(type.kind === "map" ? mapValue(entries, type.element) : objectValue(entries), secret);
    },
  },
};
