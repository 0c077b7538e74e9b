import { convert, type Json, parseJson, type Type, type Value, ValueError } from "@iac-interop/core-values";
import {
  boolValue,
  describeType,
  JsonNumber,
  makeValue,
  parseNumber,
  stringifyJson,
  stringValue,
  within,
} from "@iac-interop/core-values/internal";
import { checkSize, layoutOf, mapOf, nfc, objectOf, sequenceOf, type Layout } from "./layout.ts";
import { typeFromJson } from "./type-json.ts";

interface Context {
  /** Refuses what go-cty would repair: a missing attribute, and a primitive of the wrong type. */
  readonly exact: boolean;
  /** The types of the dynamic values so far, by their JSON. Most documents repeat a few. */
  readonly headers: Map<string, Layout>;
}

/** Reads a value in the JSON form of Terraform's state, with every number exact. */
export function decodeJson(text: string, type: Type): Value {
  checkSize(text);
  return read(parseJson(text), layoutOf(type), { exact: false, headers: new Map() });
}

/** Reads parsed JSON that must be just what `encodeJson` would write. */
export function decodeExactly(json: Json, type: Type): Value {
  return read(json, layoutOf(type), { exact: true, headers: new Map() });
}

function read(json: Json, layout: Layout, context: Context): Value {
  if (json === null) return layout.null;
  const { kind, type } = layout;
  if (typeof json === "string") {
    if (kind === "string") return makeValue(type, nfc(json));
    if (!context.exact && (kind === "number" || kind === "bool")) return convert(stringValue(json), type);
  } else if (typeof json === "boolean") {
    if (kind === "bool") return boolValue(json);
    if (!context.exact && kind === "string") return stringValue(String(json));
  } else if (json instanceof Map) {
    if (kind === "object") return readObject(json, layout, context);
    if (kind === "map") return readMap(json, layout, context);
    if (kind === "dynamic") return readDynamic(json, context);
  } else if (json instanceof JsonNumber) {
    if (kind === "number") return makeValue(type, parseNumber(json.text)!);
    if (!context.exact && kind === "string") return stringValue(json.text);
  } else if (kind === "list" || kind === "set" || kind === "tuple") return readSequence(json, layout, context);
  throw kind === "dynamic" ? notDynamic() : new ValueError("type", `${describeType(type)} is needed here in the JSON`);
}

const notDynamic = (): ValueError =>
  new ValueError("type", 'a dynamic value must be an object with "value" and "type"');

function readDynamic(json: Map<string, Json>, context: Context): Value {
  const [value, type] = [json.get("value"), json.get("type")];
  if (value === undefined || type === undefined || json.size !== 2) throw notDynamic();
  const header = stringifyJson(type);
  let layout = context.headers.get(header);
  if (!layout) context.headers.set(header, (layout = layoutOf(typeFromJson(type))));
  return read(value, layout, context);
}

function readSequence(json: Json[], layout: Layout, context: Context): Value {
  const { members } = layout;
  const isTuple = layout.kind === "tuple";
  if (isTuple && json.length !== members.length) {
    throw new ValueError("type", `a tuple of ${members.length} is needed, not one of ${json.length}`);
  }
  const items = new Array<Value>(json.length);
  let i = 0;
  try {
    for (; i < json.length; i++) items[i] = read(json[i]!, members[isTuple ? i : 0]!, context);
  } catch (error) {
    throw within(error, i);
  }
  return sequenceOf(layout, items);
}

function readMap(json: Map<string, Json>, layout: Layout, context: Context): Value {
  const entries = new Map<string, Value>();
  for (const [key, item] of json) {
    try {
      entries.set(nfc(key), read(item, layout.members[0]!, context));
    } catch (error) {
      throw within(error, { key });
    }
  }
  return mapOf(layout, entries);
}

function readObject(json: Map<string, Json>, layout: Layout, context: Context): Value {
  const attributes = new Map<string, Value>();
  let used = 0;
  for (const { name, layout: inner } of layout.fields) {
    const item = json.get(name);
    if (item !== undefined) used++;
    else if (context.exact) throw new ValueError("missing", "this attribute is required", [name]);
    try {
      attributes.set(name, read(item ?? null, inner, context));
    } catch (error) {
      throw within(error, name);
    }
  }
  if (used < json.size) {
    throw new ValueError("type", "the type has no such attribute", [
      [...json.keys()].find((name) => !attributes.has(name))!,
    ]);
  }
  return objectOf(layout, attributes);
}
