import { ValueError } from "./error.ts";
import { stepKey, type PathStep } from "./path.ts";
import { orderSet } from "./set-order.ts";
import { sortedByKey } from "./text.ts";
import {
  collectionType,
  describeType,
  dynamicType,
  isCollectionType,
  objectType,
  plainType,
  tupleType,
  typeEquals,
  type CollectionType,
  type Type,
} from "./type.ts";
import { children, hasSecret, makeUnknown, makeValue, markSecret, nullValue, unmark, type Value } from "./value.ts";

type Entries = Iterable<readonly [string, Value]>;

export function tupleValue(elements: readonly Value[]): Value {
  return makeValue(tupleType(elements.map((element) => element.type)), elements);
}

export function objectValue(entries: Entries): Value {
  const attributes = sortedByKey(entries);
  const types = new Map<string, Type>();
  for (const [name, value] of attributes) types.set(name, value.type);
  return makeValue(objectType(types), attributes);
}

/** The elements must have one type, but for untyped nulls and unknowns. `empty` is the element type if none has one. */
export function listValue(elements: readonly Value[], empty: Type = dynamicType): Value {
  const [type, typed] = withOneType("list", elements, empty);
  return makeValue(type, typed);
}

/** Like `listValue`, in Terraform's order and without repeats. A mark inside moves to the set, as order would leak. */
export function setValue(elements: readonly Value[], empty: Type = dynamicType): Value {
  const [type, typed] = withOneType("set", elements, empty);
  const secret = typed.some(hasSecret);
  return markSecret(makeValue(type, orderSet(secret ? typed.map(reveal) : typed)), secret);
}

export function mapValue(entries: Entries, empty: Type = dynamicType): Value {
  const map = sortedByKey(entries);
  const elements = [...map.values()];
  const [type, typed] = withOneType("map", elements, empty);
  return makeValue(type, typed === elements ? map : new Map([...map.keys()].map((key, i) => [key, typed[i]!])));
}

function withOneType(kind: CollectionType["kind"], elements: readonly Value[], empty: Type): [Type, readonly Value[]] {
  let common: Type | undefined;
  let untyped = false;
  for (const { type } of elements) {
    if (type.kind === "dynamic") untyped = true;
    else if (!typeEquals((common ??= type), type)) {
      const found =
        common.kind === type.kind ? `${type.kind}s that differ` : `${describeType(common)} and ${describeType(type)}`;
      throw new ValueError("type", `all elements of a ${kind} must have one type, and this has ${found}`);
    }
  }
  const element = common ?? plainType(empty);
  const typed = untyped && element.kind !== "dynamic" ? elements.map((item) => giveType(item, element)) : elements;
  return [collectionType(kind, element), typed];
}

/** An untyped null or unknown as one of this type. Any other value stays as it is. */
export function giveType(value: Value, type: Type): Value {
  if (value.type.kind !== "dynamic" || type.kind === "dynamic") return value;
  return markSecret(value.isNull ? nullValue(type) : makeUnknown(type, {}), value.secret);
}

/** The same kind of value, with its mark, around other children. It is the very same Value if no child changes. */
export function mapChildren(value: Value, change: (child: Value, step: PathStep) => Value): Value {
  const before = children(value);
  const after = before.map(([step, child]) => change(child, step));
  if (after.every((child, i) => child === before[i]![1])) return value;
  const { type } = value;
  const empty = isCollectionType(type) ? type.element : dynamicType;
  const entries = (): Entries => before.map(([step], i) => [stepKey(step) as string, after[i]!]);
  const rebuilt =
    type.kind === "object"
      ? objectValue(entries())
      : type.kind === "map"
        ? mapValue(entries(), empty)
        : type.kind === "tuple"
          ? tupleValue(after)
          : (type.kind === "set" ? setValue : listValue)(after, empty);
  return markSecret(rebuilt, value.secret);
}

/** The value without any mark, at any depth. */
export function reveal(value: Value): Value {
  return mapChildren(unmark(value), reveal);
}
