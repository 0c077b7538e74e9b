import { listValue, mapChildren, mapValue, objectValue, setValue, tupleValue } from "./collection.ts";
import { ValueError, within } from "./error.ts";
import { formatNumber, parseNumber } from "./number/number.ts";
import { stepKey, type PathStep } from "./path.ts";
import {
  collectionType,
  describeType,
  isCollectionType,
  isPrimitiveType,
  memberTypes,
  objectType,
  plainType,
  tupleType,
  typeEquals,
  type CollectionType,
  type ObjectType,
  type PrimitiveType,
  type Type,
} from "./type.ts";
import { convertible, elementFor, unify } from "./unify.ts";
import { unknown } from "./unknown.ts";
import {
  asElements,
  asEntries,
  asNumber,
  boolValue,
  children,
  isKnown,
  markSecret,
  nullValue,
  numberValue,
  stringValue,
  unmark,
  type Refinements,
  type Value,
} from "./value.ts";

/**
 * Converts as Terraform does, with a constraint's defaults filled in. Marks stay where they are. An object loses the
 * attributes that the type lacks. A value that needs no change is returned itself.
 */
export function convert(value: Value, type: Type): Value {
  return convertNode(withDefaults(value, type), type);
}

function withDefaults(value: Value, type: Type): Value {
  if (type.plain || !value.data || isPrimitiveType(value.type)) return value;
  const filled = children(value).map(([step, item]): [string | number, Value] => {
    const key = stepKey(step);
    const wanted =
      type.kind === "object"
        ? type.attributes.get(key as string)
        : memberTypes(type)[type.kind === "tuple" ? (key as number) : 0];
    return [key, wanted ? withDefaults(item, wanted) : item];
  });
  // A filled element can differ in type from its neighbours until all are converted, so collections open up here.
  if (Array.isArray(value.data)) {
    if (filled.every(([index, item]) => item === asElements(value)[index as number])) return value;
    return markSecret(tupleValue(filled.map(([, item]) => item)), value.secret);
  }
  const entries = new Map(filled as [string, Value][]);
  for (const [name, fallback] of type.kind === "object" ? type.defaults : []) {
    if (entries.get(name)?.isNull ?? true)
      entries.set(name, withDefaults(fallback, (type as ObjectType).attributes.get(name)!));
  }
  const before = asEntries(value);
  return [...entries].every(([key, item]) => before.get(key) === item)
    ? value
    : markSecret(objectValue(entries), value.secret);
}

function convertNode(value: Value, type: Type): Value {
  if (type.kind === "dynamic") return markSecret(value, type.marksSecret === true);
  if (type.plain && typeEquals(value.type, type)) return value;
  try {
    const converted = convertPlain(unmark(value), type);
    // An adapter finds what an unknown stands for by its identity.
    const same = !value.known && !converted.known && typeEquals(value.type, converted.type);
    return markSecret(same ? unmark(value) : converted, value.secret || converted.secret || type.marksSecret === true);
  } catch (error) {
    // The keys inside a secret are secret too.
    throw value.secret && error instanceof ValueError ? new ValueError(error.code, error.reason) : error;
  }
}

function convertAt(step: PathStep, value: Value, type: Type): Value {
  try {
    return convertNode(value, type);
  } catch (error) {
    throw within(error, step);
  }
}

function mismatch(from: Type, to: Type): ValueError {
  const found = from.kind === to.kind ? `one whose members do not fit` : describeType(from);
  return new ValueError("type", `${describeType(to)} is needed, not ${found}`);
}

function convertPlain(value: Value, type: Type): Value {
  const from = value.type;
  // Types must fit even where there is no value to try. Elsewhere the members are tried, which finds the path.
  if (children(value).length === 0 && from.kind !== "object" && !convertible(from, type)) throw mismatch(from, type);
  if (value.isNull || !value.known) {
    if (!convertible(from, type)) throw mismatch(from, type);
    const result = resolveDynamic(from, plainType(type));
    return value.isNull ? nullValue(result) : unknown(result, carriedRefinements(value, result));
  }
  if (isPrimitiveType(type)) return convertPrimitive(value, type);
  if (type.kind === "object" && value.data instanceof Map) return convertToObject(value, type);
  if (type.kind === "tuple" && from.kind === "tuple") {
    if (from.elements.length !== type.elements.length) {
      throw new ValueError("type", `a tuple of ${type.elements.length} is needed, not one of ${from.elements.length}`);
    }
    return mapChildren(value, (item, index) => convertAt(index, item, type.elements[index as number]!));
  }
  if (!isCollectionType(type) || isPrimitiveType(from) || (type.kind === "map") !== value.data instanceof Map) {
    throw mismatch(from, type);
  }
  return convertToCollection(value, type);
}

const BOOLS = new Map([
  ["true", true],
  ["1", true],
  ["false", false],
  ["0", false],
]);

function convertPrimitive(value: Value, type: PrimitiveType): Value {
  const { data, type: from } = value;
  if (from.kind === type.kind) return value;
  if (!convertible(from, type)) throw mismatch(from, type);
  if (type.kind === "string") return stringValue(from.kind === "number" ? formatNumber(asNumber(value)) : String(data));
  const parsed = type.kind === "number" ? parseNumber(data as string) : BOOLS.get(data as string);
  if (parsed === undefined) {
    throw new ValueError(
      "type",
      `a ${type.kind} is needed, and this string is not ${type.kind === "bool" ? '"true" or "false"' : "one"}`,
    );
  }
  return typeof parsed === "boolean" ? boolValue(parsed) : numberValue(parsed);
}

function convertToObject(value: Value, type: ObjectType): Value {
  const given = asEntries(value);
  return objectValue(
    [...type.attributes].map(([name, wanted]) => {
      const item = given.get(name);
      if (item) return [name, convertAt(name, item, wanted)];
      if (!type.optionalAttributes.has(name)) throw new ValueError("missing", "this attribute is required", [name]);
      return [name, markSecret(nullValue(wanted), wanted.marksSecret === true)];
    }),
  );
}

function convertToCollection(value: Value, type: CollectionType): Value {
  const from = value.type;
  const chosen = isCollectionType(from) ? type.element : elementFor(from, type);
  if (!chosen)
    throw new ValueError("type", `all elements of a ${type.kind} must convert to one type, and these do not`);
  const empty = chosen.kind === "dynamic" && isCollectionType(from) ? from.element : chosen;
  const members = children(value);
  let items = members.map(([step, item]) => convertAt(step, item, chosen));
  // Unknown elements of a set may turn out to be equal, so its length as a list is not known.
  if (from.kind === "set" && type.kind === "list" && items.length > 1 && !isKnown(value)) {
    return unknown(collectionType("list", items[0]!.type));
  }
  if (type.kind === "list" ? from.kind === "tuple" : type.kind === "map" && chosen.kind !== "tuple") {
    const common = unify(
      items.map((item) => item.type),
      from.kind === "map",
    );
    if (common) items = items.map((item, i) => convertAt(members[i]![0], item, common));
  }
  if (type.element.marksSecret) items = items.map((item) => markSecret(item));
  if (type.kind === "map")
    return mapValue(
      members.map(([step], i) => [stepKey(step) as string, items[i]!]),
      empty,
    );
  return type.kind === "list" ? listValue(items, empty) : setValue(items, empty);
}

/** The target type, with each `dynamic` in it replaced by what the source type has in that place. */
function resolveDynamic(from: Type | undefined, to: Type): Type {
  if (!from || from.kind === "dynamic" || isPrimitiveType(to)) return to;
  if (to.kind === "dynamic") return from;
  if (to.kind === "tuple") return tupleType(to.elements.map((type, i) => resolveDynamic(memberTypes(from)[i], type)));
  if (to.kind !== "object") return collectionType(to.kind, resolveDynamic(unify(memberTypes(from)), to.element));
  const source = (name: string): Type | undefined =>
    from.kind === "object" ? from.attributes.get(name) : memberTypes(from)[0];
  return objectType([...to.attributes].map(([name, type]) => [name, resolveDynamic(source(name), type)]));
}

function carriedRefinements({ type: from, refinements = {} }: Value, to: Type): Refinements {
  if (isPrimitiveType(to)) return from.kind === to.kind ? refinements : { notNull: refinements.notNull };
  const fixed = from.kind === "tuple" || from.kind === "object" ? memberTypes(from).length : undefined;
  const minLength = fixed ?? refinements.minLength ?? 0;
  return {
    notNull: refinements.notNull,
    minLength: to.kind === "set" ? Math.min(minLength, 1) : minLength,
    maxLength: fixed ?? refinements.maxLength,
  };
}
