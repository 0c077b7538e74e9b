import { sortedByKey } from "./text.ts";
import type { Value } from "./value.ts";

interface Base {
  /** False for a constraint: a type that has optional attributes, defaults or secrecy somewhere in it. */
  readonly plain: boolean;
  /** Whatever is converted to this constraint becomes secret. */
  readonly marksSecret?: boolean;
}
export interface PrimitiveType extends Base {
  readonly kind: "string" | "number" | "bool";
}
/** In a constraint, any type. In a value, the type of an untyped null or unknown. */
export interface DynamicType extends Base {
  readonly kind: "dynamic";
}
export interface CollectionType extends Base {
  readonly kind: "list" | "set" | "map";
  readonly element: Type;
}
export interface TupleType extends Base {
  readonly kind: "tuple";
  readonly elements: readonly Type[];
}
export interface ObjectType extends Base {
  readonly kind: "object";
  /** In key order. */
  readonly attributes: ReadonlyMap<string, Type>;
  readonly optionalAttributes: ReadonlySet<string>;
  /** What an optional attribute becomes when it is absent or null. */
  readonly defaults: ReadonlyMap<string, Value>;
}
export type Type = PrimitiveType | DynamicType | CollectionType | TupleType | ObjectType;

export const stringType: PrimitiveType = { kind: "string", plain: true };
export const numberType: PrimitiveType = { kind: "number", plain: true };
export const boolType: PrimitiveType = { kind: "bool", plain: true };
export const dynamicType: DynamicType = { kind: "dynamic", plain: true };

export function collectionType(kind: CollectionType["kind"], element: Type): CollectionType {
  return { kind, plain: element.plain, element };
}
export const listType = (element: Type): CollectionType => collectionType("list", element);
export const setType = (element: Type): CollectionType => collectionType("set", element);
export const mapType = (element: Type): CollectionType => collectionType("map", element);

export function tupleType(elements: readonly Type[]): TupleType {
  return { kind: "tuple", plain: elements.every((element) => element.plain), elements };
}

const NO_NAMES: ReadonlySet<string> = new Set();
const NO_DEFAULTS: ReadonlyMap<string, Value> = new Map();

export function objectType(
  entries: Iterable<readonly [string, Type]>,
  optional?: Iterable<string>,
  defaults: ReadonlyMap<string, Value> = NO_DEFAULTS,
): ObjectType {
  const attributes = sortedByKey(entries);
  const optionalAttributes = optional ? new Set(optional) : NO_NAMES;
  let plain = optionalAttributes.size === 0;
  for (const type of attributes.values()) plain &&= type.plain;
  return { kind: "object", plain, attributes, optionalAttributes, defaults };
}

export function isPrimitiveType(type: Type): type is PrimitiveType {
  return type.kind === "string" || type.kind === "number" || type.kind === "bool";
}

export function isCollectionType(type: Type): type is CollectionType {
  return type.kind === "list" || type.kind === "set" || type.kind === "map";
}

/** The types directly inside this one. */
export function memberTypes(type: Type): readonly Type[] {
  if (type.kind === "tuple") return type.elements;
  if (type.kind === "object") return [...type.attributes.values()];
  return isCollectionType(type) ? [type.element] : [];
}

export function hasDynamicType(type: Type): boolean {
  return type.kind === "dynamic" || memberTypes(type).some(hasDynamicType);
}

const plainTypes = new WeakMap<Type, Type>();

/** The type that values of a constraint have: the same, without optional attributes, defaults and secrecy. */
export function plainType(type: Type): Type {
  if (type.plain) return type;
  let plain = plainTypes.get(type);
  if (!plain) {
    if (type.kind === "tuple") plain = tupleType(type.elements.map(plainType));
    else if (type.kind === "object") plain = objectType([...type.attributes].map(([name, a]) => [name, plainType(a)]));
    else if (isCollectionType(type)) plain = collectionType(type.kind, plainType(type.element));
    else plain = { string: stringType, number: numberType, bool: boolType, dynamic: dynamicType }[type.kind];
    plainTypes.set(type, plain);
  }
  return plain;
}

export function typeEquals(a: Type, b: Type): boolean {
  if (a === b) return true;
  if (a.kind !== b.kind) return false;
  if (a.kind === "tuple") {
    const others = (b as TupleType).elements;
    return a.elements.length === others.length && a.elements.every((type, i) => typeEquals(type, others[i]!));
  }
  if (a.kind === "object") {
    const { attributes, optionalAttributes } = b as ObjectType;
    if (a.attributes.size !== attributes.size) return false;
    for (const [name, type] of a.attributes) {
      const other = attributes.get(name);
      if (!other || !typeEquals(type, other)) return false;
      if (a.optionalAttributes.has(name) !== optionalAttributes.has(name)) return false;
    }
    return true;
  }
  return !isCollectionType(a) || typeEquals(a.element, (b as CollectionType).element);
}

/** A type as HCL writes it, such as `list(object({ port = number }))`. */
export function formatType(type: Type): string {
  if (type.kind === "tuple") return `tuple([${type.elements.map(formatType).join(", ")}])`;
  if (type.kind === "object") {
    const attributes = [...type.attributes].map(([name, attribute]) => {
      const text = formatType(attribute);
      return `${name} = ${type.optionalAttributes.has(name) ? `optional(${text})` : text}`;
    });
    return attributes.length === 0 ? "object({})" : `object({ ${attributes.join(", ")} })`;
  }
  if (isCollectionType(type)) return `${type.kind}(${formatType(type.element)})`;
  return type.kind === "dynamic" ? "any" : type.kind;
}

/** A type's kind for a sentence. It leaves out attribute names, which can come from a secret. */
export function describeType(type: Type): string {
  return type.kind === "object" ? "an object" : type.kind === "dynamic" ? "any value" : `a ${type.kind}`;
}
