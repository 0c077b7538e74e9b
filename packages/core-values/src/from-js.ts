import { giveType, listValue, mapValue, objectValue, setValue, tupleValue } from "./collection.ts";
import { convert } from "./convert.ts";
import { MAX_DEPTH, ValueError, within } from "./error.ts";
import { ExactNumber, fromBigInt } from "./number/number.ts";
import { stepKey, type PathStep } from "./path.ts";
import { describeType, dynamicType, isCollectionType, typeEquals, type ObjectType, type Type } from "./type.ts";
import { typeTag } from "./type-tag.ts";
import { boolValue, children, isValue, markSecret, nullValue, numberValue, stringValue, type Value } from "./value.ts";

/** Gives the Value for an object of another library, such as a Pulumi Output, or undefined for any other object. */
export type Foreign = (js: object, type: Type) => Value | undefined;

/**
 * The Value of plain JavaScript, which may hold Values. Without a type, an array is a tuple and an object an object,
 * unless it came from `toJs`. With one, the data must fit it: nothing is coerced, and no key is dropped.
 */
export function fromJs(js: unknown, type: Type = dynamicType): Value {
  return read(js, type, undefined, 0);
}

export function fromJsWith(js: unknown, foreign: Foreign, type: Type = dynamicType): Value {
  return read(js, type, foreign, 0);
}

/** Marks a value as secret. Plain JavaScript goes through `fromJs` first. */
export function secret(value: unknown): Value {
  return markSecret(fromJs(value));
}

type Reader = (step: PathStep, js: unknown, type: Type) => Value;

function read(js: unknown, type: Type, foreign: Foreign | undefined, depth: number): Value {
  const given = isValue(js) ? js : typeof js === "object" && js !== null ? foreign?.(js, type) : undefined;
  if (given) return convert(given, type);
  if (depth > MAX_DEPTH) throw new ValueError("limit", `a value may nest ${MAX_DEPTH} deep, and may not hold itself`);
  const member: Reader = (step, item, wanted) => {
    try {
      return read(item, wanted, foreign, depth + 1);
    } catch (error) {
      throw error instanceof ValueError && error.code === "limit" && depth > 8 ? error : within(error, step);
    }
  };
  const value = js === null ? nullValue(type) : (primitive(js) ?? container(js, type, member));
  if (type.kind !== "dynamic" && value.type.kind !== type.kind) {
    throw new ValueError("type", `${describeType(type)} is needed, not ${describeType(value.type)}`);
  }
  return markSecret(value, type.marksSecret === true);
}

function text(js: string): string {
  if (!js.isWellFormed()) throw new ValueError("inexact", "this text has a lone surrogate, which UTF-8 cannot hold");
  return js;
}

function primitive(js: unknown): Value | undefined {
  if (typeof js === "string") return stringValue(text(js));
  if (typeof js === "boolean") return boolValue(js);
  if (typeof js === "bigint") return numberValue(fromBigInt(js));
  return typeof js === "number" || js instanceof ExactNumber ? numberValue(js) : undefined;
}

function container(js: unknown, type: Type, member: Reader): Value {
  let value: Value;
  if (Array.isArray(js)) value = sequence(js, type, member);
  else if (js instanceof Set)
    value = setValue(
      [...js].map((item, i) => member(i, item, elementOf(type))),
      elementOf(type),
    );
  else if (js instanceof Map || isRecord(js))
    value = record(js instanceof Map ? [...js] : Object.entries(js), type, member);
  else {
    const what =
      typeof js === "object"
        ? `an instance of ${js?.constructor?.name}`
        : js === undefined
          ? "undefined"
          : `a ${typeof js}`;
    throw new ValueError("type", `${what} has no exact value; use a string, number, bool, null, array or plain object`);
  }
  const tag = type.kind === "dynamic" ? typeTag(js as object) : undefined;
  return (tag && retyped(value, tag)) ?? value;
}

/** Any realm's plain object has a prototype with none of its own. */
function isRecord(js: unknown): js is Record<string, unknown> {
  if (typeof js !== "object" || js === null) return false;
  const prototype: unknown = Object.getPrototypeOf(js);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

const elementOf = (type: Type): Type => (isCollectionType(type) ? type.element : dynamicType);

function sequence(js: readonly unknown[], type: Type, member: Reader): Value {
  if (type.kind === "tuple" && type.elements.length !== js.length) {
    throw new ValueError("type", `a tuple of ${type.elements.length} is needed, not one of ${js.length}`);
  }
  const items = Array.from(js, (item, i) =>
    member(i, item, type.kind === "tuple" ? type.elements[i]! : elementOf(type)),
  );
  if (type.kind === "list") return listValue(items, type.element);
  return type.kind === "set" ? setValue(items, type.element) : tupleValue(items);
}

function record(entries: [unknown, unknown][], type: Type, member: Reader): Value {
  const given = new Map<string, unknown>();
  for (const [key, item] of entries) {
    if (typeof key !== "string")
      throw new ValueError("type", `a map's keys must be strings, and one is a ${typeof key}`);
    if (item !== undefined) given.set(text(key), item);
  }
  if (type.kind === "object") return attributes(given, type, member);
  const items = [...given].map(([key, item]) => [key, member(key, item, elementOf(type))] as const);
  return type.kind === "map" ? mapValue(items, type.element) : objectValue(items);
}

function attributes(given: ReadonlyMap<string, unknown>, type: ObjectType, member: Reader): Value {
  for (const name of given.keys()) {
    if (type.attributes.has(name)) continue;
    throw new ValueError(
      "type",
      `there is no such attribute; the type has ${[...type.attributes.keys()].join(", ") || "none"}`,
      [name],
    );
  }
  return objectValue(
    [...type.attributes].map(([name, wanted]) => {
      if (!given.has(name) && !type.optionalAttributes.has(name))
        throw new ValueError("missing", "this attribute is required", [name]);
      return [name, member(name, given.get(name) ?? type.defaults.get(name) ?? null, wanted)];
    }),
  );
}

/** The value with the type that its container was tagged with, unless the program has changed it beyond that type. */
function retyped(value: Value, tag: Type): Value | undefined {
  const members: [string, Value][] = [];
  for (const [step, item] of children(value)) {
    const key = stepKey(step);
    const wanted =
      tag.kind === "tuple"
        ? tag.elements[key as number]
        : tag.kind === "object"
          ? tag.attributes.get(key as string)
          : elementOf(tag);
    const typed = wanted && item.isNull ? giveType(item, wanted) : item;
    if (!wanted || !(wanted.kind === "dynamic" || typeEquals(typed.type, wanted) || !typed.known)) return undefined;
    members.push([key as string, typed]);
  }
  const items = members.map(([, item]) => item);
  if (tag.kind === "object") return objectValue(members);
  if (!isCollectionType(tag)) return tupleValue(items);
  const types = items.map((item) => item.type).filter((type) => type.kind !== "dynamic");
  if (types.some((type) => !typeEquals(type, types[0]!))) return undefined;
  if (tag.kind === "map") return mapValue(members, tag.element);
  return tag.kind === "set" ? setValue(items, tag.element) : listValue(items, tag.element);
}
