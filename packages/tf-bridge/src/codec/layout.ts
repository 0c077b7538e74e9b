import { convert, ValueError, type Type, type Value } from "@iac-interop/core-values";
import {
  hasDynamicType,
  listValue,
  makeValue,
  mapValue,
  MAX_DEPTH,
  memberTypes,
  objectValue,
  orderSet,
  plainType,
  quoteJson,
  setValue,
  tupleValue,
  type ObjectType,
} from "@iac-interop/core-values/internal";
import { MAX_SIZE, SIZE_LIMIT } from "../limits.ts";
import { typeText } from "./type-json.ts";

export interface Field {
  readonly name: string;
  readonly layout: Layout;
  /** The name in UTF-8, and as a JSON key with its colon. */
  readonly bytes: Uint8Array;
  readonly quoted: string;
}

/** What the codecs need of a type, worked out once. Every layout has the same properties, which keeps their loops fast. */
export interface Layout {
  readonly type: Type;
  readonly kind: Type["kind"];
  /** With no dynamic part, so that each of its values has this very type. */
  readonly fixed: boolean;
  /** Values are immutable, so all nulls and all empty arrays of a type can be one. Decoding is mostly allocation. */
  readonly null: Value;
  readonly empty: Value;
  /** The type of the last object that had a dynamic part. The next one mostly has the same. */
  lastType: ObjectType | undefined;
  /** A collection's element, or a tuple's elements. */
  readonly members: readonly Layout[];
  readonly fields: readonly Field[];
}

const layouts = new WeakMap<Type, Layout>();

export function layoutOf(constraint: Type): Layout {
  let layout = layouts.get(constraint);
  if (!layout) {
    const type = plainType(constraint);
    const members = memberTypes(type).map(layoutOf);
    const names = type.kind === "object" ? [...type.attributes.keys()] : [];
    layout = {
      type,
      kind: type.kind,
      fixed: type.kind !== "dynamic" && members.every((member) => member.fixed),
      null: makeValue(type, null),
      empty: makeValue(type, Object.freeze([])),
      lastType: undefined,
      members,
      fields: names.map((name, i) => ({
        name,
        layout: members[i]!,
        bytes: Buffer.from(name),
        quoted: `${quoteJson(name)}:`,
      })),
    };
    layouts.set(constraint, layout);
  }
  return layout;
}

const headers = new WeakMap<Type, { header: string; layout: Layout }>();

/** How a dynamic value of this type is written: the type's JSON, and then the value under the type itself. */
export function dynamicLayout(type: Type): { header: string; layout: Layout } {
  let found = headers.get(type);
  if (!found) headers.set(type, (found = { header: typeText(type), layout: layoutOf(type) }));
  return found;
}

export function checkSize({ length }: string | Uint8Array): void {
  if (length > MAX_SIZE) throw new ValueError("limit", `this encoded value is over ${SIZE_LIMIT}`);
}

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw new ValueError("limit", `a value may nest ${MAX_DEPTH} deep`);
}

/** A null or an empty collection does not say what its dynamic parts are, but its neighbours do. */
function withNeighboursType(items: readonly Value[]): readonly Value[] {
  const whole = items.find(({ type }) => !hasDynamicType(type));
  return whole
    ? items.map((item) => (item.type !== whole.type && hasDynamicType(item.type) ? convert(item, whole.type) : item))
    : items;
}

/** A list, set or tuple from its decoded elements. */
export function sequenceOf(layout: Layout, items: readonly Value[]): Value {
  const { type, kind, fixed } = layout;
  if (items.length === 0) return layout.empty;
  if (fixed) return makeValue(type, kind === "set" ? orderSet(items) : items);
  if (kind === "tuple") return tupleValue(items);
  return (kind === "set" ? setValue : listValue)(withNeighboursType(items), layout.members[0]!.type);
}

/** A map from its decoded entries, in any order. */
export function mapOf(layout: Layout, entries: Map<string, Value>): Value {
  const element = layout.members[0]!.type;
  if (layout.fixed) return mapValue(entries, element);
  const items = withNeighboursType([...entries.values()]);
  return mapValue(
    [...entries.keys()].map((key, i) => [key, items[i]!]),
    element,
  );
}

/** An object from all its attributes, in the order of its fields. */
export function objectOf(layout: Layout, attributes: Map<string, Value>): Value {
  const { fixed, fields, lastType } = layout;
  if (fixed) return makeValue(layout.type, attributes);
  const same = ({ name, layout }: Field): boolean =>
    layout.fixed || attributes.get(name)!.type === lastType!.attributes.get(name);
  if (lastType && fields.every(same)) return makeValue(lastType, attributes);
  const value = objectValue(attributes);
  layout.lastType = value.type as ObjectType;
  return value;
}

/** The value to write under a layout. Like go-cty it converts one of another type, but it drops no attribute. */
export function fitted(value: Value, layout: Layout): Value {
  if (value.secret)
    throw new ValueError("secret", "Terraform's encodings cannot mark a secret; call reveal() to write it");
  const { type, data } = value;
  if (type === layout.type || layout.kind === "dynamic" || type.kind === "dynamic") return value;
  if (layout.type.kind === "object" && data instanceof Map) {
    const { attributes } = layout.type;
    for (const name of data.keys())
      if (!attributes.has(name)) throw new ValueError("type", "the type has no such attribute", [name]);
    return data.size === attributes.size ? value : convert(value, layout.type);
  }
  const sameShape =
    type.kind === layout.kind && (type.kind !== "tuple" || type.elements.length === layout.members.length);
  // Elements are fitted one by one, except in a set, where converting them can change their order.
  if (layout.kind === "list" && layout.fixed && Array.isArray(data)) return value;
  return sameShape && (layout.kind !== "set" || !layout.fixed) ? value : convert(value, layout.type);
}

const ABOVE_LATIN = /[\u0300-\uffff]/;

/** Terraform holds all text in NFC. No character below U+0300 combines with another. */
export const nfc = (text: string): string => (ABOVE_LATIN.test(text) ? text.normalize() : text);
