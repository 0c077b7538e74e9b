import { unknown, ValueError, type Type, type Value } from "@iac-interop/core-values";
import {
  asElements,
  asEntries,
  asNumber,
  asString,
  child,
  describeType,
  dynamicType,
  isPrimitiveType,
  isWhole,
  listType,
  listValue,
  markSecret,
  numberType,
  numberValue,
  stringType,
  stringValue,
  toDouble,
  tupleType,
  tupleValue,
} from "@iac-interop/core-values/internal";
import { isNotNull, lengthBounds } from "./bounds.ts";
import { required } from "./operators.ts";

export function isSequence({ kind }: Type): boolean {
  return kind === "list" || kind === "set" || kind === "tuple";
}

export function isMapping({ kind }: Type): boolean {
  return kind === "map" || kind === "object";
}

/** `object.name` */
export function getAttribute(object: Value, name: string): Value {
  const found = child(object, name);
  if (found) return found;
  if (object.isNull) throw new ValueError("type", `this value is null, so it has no attribute "${name}"`);
  const hint = isSequence(object.type) ? `; for that of each element, write [*].${name}` : "";
  throw new ValueError("missing", `this ${object.type.kind} has no attribute "${name}"${hint}`);
}

/** `collection[key]`. A message never holds the key, which may come from a secret. */
export function getIndex(collection: Value, key: Value): Value {
  const { type } = collection;
  if (collection.isNull) throw new ValueError("type", "this value is null, so it has no elements");
  if (key.isNull) throw new ValueError("type", "the index is null");
  // An object gives its attribute without the key's mark.
  const secret = collection.secret || (key.secret && type.kind !== "object");
  if (type.kind === "dynamic") return markSecret(unknown(), secret);
  if (type.kind === "set") throw new ValueError("type", "a set has no indexes; convert it with tolist() first");
  if (isPrimitiveType(type)) throw new ValueError("type", `${describeType(type)} has no elements`);
  const typed = required(key, isMapping(type) ? stringType : numberType, "the index");
  if (!typed.known) return markSecret(unknown("element" in type ? type.element : dynamicType), secret);
  if (!isMapping(type) && !isWhole(asNumber(typed))) throw new ValueError("type", "the index is not a whole number");
  const found = child(collection, isMapping(type) ? asString(typed) : toDouble(asNumber(typed)));
  if (found) return markSecret(found, secret);
  const empty = !collection.secret && lengthBounds(collection)[1] === 0 ? " empty" : "";
  throw new ValueError(
    "missing",
    `this${empty} ${type.kind} has no element with that ${isMapping(type) ? "key" : "index"}`,
  );
}

/** `source[*]`, followed by the steps that `each` takes from one element. */
export function splat(source: Value, each: (item: Value) => Value): Value {
  return markSecret(splatElements(source, each), source.secret);
}

function splatElements(source: Value, each: (item: Value) => Value): Value {
  const { type } = source;
  if (!isSequence(type)) {
    if (source.isNull) return tupleValue([]);
    return isNotNull(source) ? tupleValue([each(source)]) : unknown();
  }
  if (source.isNull) throw new ValueError("type", `[*] cannot be applied to a null ${type.kind}`);
  const resultType = (item: Type): Type => each(unknown(item)).type;
  if (type.kind === "tuple") {
    if (source.known) return tupleValue(asElements(source).map(each));
    return unknown(tupleType(type.elements.map(resultType)), { notNull: true });
  }
  const element = "element" in type ? type.element : dynamicType;
  if (!source.known) return unknown(listType(resultType(element)), { ...source.refinements, notNull: true });
  const items = asElements(source).map(each);
  return listValue(items, items.length === 0 ? resultType(element) : dynamicType);
}

/**
 * The keys and values that a `for` visits, in order, or undefined when the collection is unknown.
 * They do not carry the collection's own mark: that belongs on the result.
 */
export function iterate(collection: Value): [key: Value, value: Value][] | undefined {
  const { type } = collection;
  if (collection.isNull) throw new ValueError("type", "the collection to go through is null");
  if (isPrimitiveType(type)) throw new ValueError("type", `${describeType(type)} has no elements to go through`);
  if (!collection.known) return undefined;
  if (isMapping(type)) return Array.from(asEntries(collection), ([key, item]) => [stringValue(key), item]);
  return asElements(collection).map((item, index) => [type.kind === "set" ? item : numberValue(index), item]);
}

/** The string that a template makes of its parts. */
export function joinTemplate(parts: readonly Value[]): Value {
  let text = "";
  let known = true;
  for (const part of parts) {
    const piece = required(part, stringType, "a value in the template");
    known &&= piece.known;
    if (known) text += asString(piece);
  }
  const result = known ? textValue(text) : unknown(stringType, { notNull: true, prefix: safePrefix(text) });
  return markSecret(
    result,
    parts.some((part) => part.secret),
  );
}

/** Terraform keeps every string in Unicode's composed form. */
export function textValue(text: string): Value {
  return stringValue(text.normalize("NFC"));
}

/** The start of a text that nothing appended to it can change: a last letter could still take an accent. */
export function safePrefix(text: string): string {
  const start = [...text.slice(0, 128).normalize("NFC")];
  return (/[-_:;/\\,.(){}[\]|?!~ \t@#$%^&*+"']/.test(start.at(-1) ?? "") ? start : start.slice(0, -1)).join("");
}
