import type { Type, Value } from "@iac-interop/core-values";
import {
  boolType,
  children,
  collectionType,
  dynamicType,
  hasDynamicType,
  isCollectionType,
  memberTypes,
  numberType,
  objectType,
  stepKey,
  stringType,
  tupleType,
  unify,
} from "@iac-interop/core-values/internal";
import { same } from "../../tree/visit.ts";
import {
  ANY,
  arrayOf,
  elementOf,
  holdsOutputs,
  isContainer,
  isPrimitive,
  join,
  joinAll,
  lateIf,
  makeOpaque,
  mapMembers,
  members,
  NEVER,
  NULL,
  objectOf,
  orNull,
  recordOf,
  resolved,
  sameKeys,
  type Shape,
  someShape,
  timed,
  tupleOf,
} from "./shape.ts";

// How shapes stand to Terraform's types, and what its conversions do to them.

/** Plain values of a type. Only an optional attribute with no default is null, unless `nulls` says that any member can be. */
export function shapeOfType(type: Type, nulls = false): Shape {
  const member = (inner: Type): Shape => orNull(shapeOfType(inner, nulls), nulls);
  switch (type.kind) {
    case "dynamic":
      return ANY;
    case "list":
    case "set":
      return arrayOf(type.kind, shapeOfType(type.element, nulls));
    case "map":
      return recordOf("map", shapeOfType(type.element, nulls));
    case "tuple":
      return tupleOf(type.elements.map(member));
    case "object":
      return objectOf(
        new Map([...type.attributes].map(([name, inner]) => [name, orNull(member(inner), staysNull(type, name))])),
      );
    default:
      return { kind: type.kind, timing: "now", nullable: false };
  }
}

function staysNull(type: Type, name: string): boolean {
  return type.kind === "object" && type.optionalAttributes.has(name) && (type.defaults.get(name)?.isNull ?? true);
}

export function shapeOfValue(value: Value): Shape {
  if (value.isNull) return NULL;
  const parts = children(value).map(([step, item]) => [String(stepKey(step)), shapeOfValue(item)] as const);
  if (Array.isArray(value.data)) return tupleOf(parts.map(([, shape]) => shape));
  return value.data instanceof Map ? objectOf(new Map(parts)) : shapeOfType(value.type);
}

/** The nearest Terraform type. A tuple or object of unknown size stands as a list or map. */
export function typeOfShape(shape: Shape): Type {
  if (isPrimitive(shape)) return { string: stringType, number: numberType, bool: boolType }[shape.kind];
  if (shape.kind === "array") {
    if (shape.items && shape.flavor === "tuple") return tupleType(shape.items.map(typeOfShape));
    return collectionType(shape.flavor === "set" ? "set" : "list", typeOfShape(shape.element));
  }
  if (shape.kind !== "record") return dynamicType;
  if (shape.fields && shape.flavor === "object")
    return objectType([...shape.fields].map(([key, field]) => [key, typeOfShape(field)]));
  return collectionType("map", typeOfShape(shape.element));
}

/** The shape with each value of no one type in it opaque. */
export const opaque = (shape: Shape): Shape =>
  shape.kind === "any" ? { ...shape, opaque: true } : mapMembers(shape, opaque);

export const holdsAny = (shape: Shape): boolean => someShape(shape, (node) => node.kind === "any");

const isEmpty = (shape: Shape): boolean => isContainer(shape) && members(shape).length === 0;
const isCollection = (shape: Shape): boolean => isContainer(shape) && ["list", "set", "map"].includes(shape.flavor);
const isSet = (shape: Shape): boolean => shape.kind === "array" && shape.flavor === "set";

/** Whether giving both one type, as a conditional does, would leave every string, number and bool in them as it is. */
export function agree(a: Shape, b: Shape): boolean {
  if (a.kind === "never" || b.kind === "never") return true;
  if (a.kind === "instance" && b.kind === "instance") return same(a.instance.type, b.instance.type);
  if (a.kind !== b.kind || a.kind === "any") return false;
  if (!isContainer(a) || !isContainer(b)) return true;
  if (a.kind === "record" && b.kind === "record" && sameKeys(a, b)) {
    return [...a.fields!].every(([key, field]) => agree(field, b.fields!.get(key)!));
  }
  if (a.kind === "array" && b.kind === "array" && a.items && a.items.length === b.items?.length) {
    return a.items.every((item, i) => agree(item, b.items![i]!));
  }
  if (isEmpty(a) || isEmpty(b)) return isUniform(isEmpty(a) ? b : a);
  return isSet(a) === isSet(b) && isUniform(a) && isUniform(b) && agree(a.element, b.element);
}

/** Whether a container's members already have one type. */
export function isUniform(shape: Shape): boolean {
  if (!isContainer(shape)) return false;
  const fixed = shape.kind === "array" ? shape.items : shape.fields;
  if (isCollection(shape) || (fixed && members(shape).length <= 1)) return true;
  return agreeAll(fixed ? members(shape) : [shape.element, shape.element]);
}

export function agreeAll(shapes: readonly Shape[]): boolean {
  let seen = NEVER;
  for (const shape of shapes) {
    if (!agree(seen, shape)) return false;
    seen = join(seen, shape);
  }
  return true;
}

/** The type that Terraform would give all of these, where the shapes decide it. */
export function commonType(shapes: readonly Shape[]): Type | undefined {
  const typed = shapes.filter((shape) => shape.kind !== "never");
  if (typed.some((shape) => shape.kind === "string") && typed.every((shape) => !isContainer(shape))) return stringType;
  if (typed.some((shape) => someShape(shape, (node) => node.kind === "any" || node.kind === "instance")))
    return undefined;
  const common = unify(typed.map(typeOfShape));
  return common && !hasDynamicType(common) ? common : undefined;
}

/** The shape of any of these once they have one type. */
export function unified(shapes: readonly Shape[]): Shape {
  if (agreeAll(shapes)) return joinAll(shapes);
  const type = commonType(shapes);
  if (type) return joinAll(shapes.map((shape) => converted(shape, type)));
  const late = shapes.some(holdsOutputs);
  const kind = shapes.find((shape) => shape.kind !== "never")!.kind;
  const unsure: Shape = {
    kind: "any",
    nullable: true,
    deep: late,
    timing: late ? "maybe" : "now",
    opaque: makeOpaque(shapes),
  };
  if (!shapes.every((shape) => shape.kind === kind || shape.kind === "never")) return unsure;
  const container =
    kind === "array" ? arrayOf("mixed", unsure) : kind === "record" ? recordOf("mixed", unsure) : unsure;
  return lateIf(
    orNull(
      container,
      shapes.some((shape) => shape.nullable),
    ),
    late,
  );
}

function memberAt(shape: Shape, key: string | number): Shape {
  if (shape.kind === "never") return NEVER;
  if (shape.kind === "array" && shape.items) return shape.items[key as number] ?? NULL;
  if (shape.kind === "record" && shape.fields) return shape.fields.get(key as string) ?? NULL;
  return elementOf(shape);
}

/**
 * A shape laid out as a type, with its own nulls and Outputs. That is what a parameter of the type must accept.
 * With `applied`, it is what the conversion gives: defaults are filled in, and a set has waited for its elements.
 */
function layOut(shape: Shape, type: Type, applied: boolean): Shape {
  const { timing, nullable } = shape;
  if (type.kind === "dynamic") return shape;
  let result: Shape;
  if (isCollectionType(type)) {
    const given = shape.kind === "never" ? [] : isContainer(shape) ? members(shape) : [elementOf(shape)];
    const parts = given.map((member) => layOut(member, type.element, applied));
    const element =
      applied && hasDynamicType(type.element)
        ? unified(parts)
        : joinAll([layOut(NEVER, type.element, applied), ...parts]);
    result =
      type.kind === "map"
        ? { ...recordOf("map", element), isInferred: hasDynamicType(type.element) }
        : arrayOf(type.kind, element);
    if (applied && type.kind === "set") result = lateIf(resolved(result), holdsOutputs(element));
    // A late member can turn a number or bool beside it into a string, so those wait for it.
    else if (applied && hasDynamicType(type.element) && holdsOutputs(element)) result = everywhereLate(result);
  } else if (type.kind === "tuple") {
    result = tupleOf(type.elements.map((inner, i) => layOut(memberAt(shape, i), inner, applied)));
  } else if (type.kind === "object") {
    const fields = [...type.attributes].map(([name, inner]): [string, Shape] => {
      const field = layOut(memberAt(shape, name), inner, applied);
      if (!type.optionalAttributes.has(name)) return [name, field];
      if (!applied || staysNull(type, name)) return [name, join(field, NULL)];
      const fallback = layOut(shapeOfValue(type.defaults.get(name)!), inner, true);
      return [name, join(field.kind === "any" ? field : { ...field, nullable: false }, fallback)];
    });
    result = objectOf(new Map(fields));
  } else result = shapeOfType(type);
  return { ...result, nullable, timing: timing === "now" ? result.timing : applied ? "maybe" : timing };
}

export function everywhereLate(shape: Shape): Shape {
  const loosen = (node: Shape): Shape =>
    node.kind === "any" ? { ...node, timing: "maybe", deep: true } : timed(mapMembers(node, loosen), "maybe");
  return loosen(shape);
}

export const accepted = (shape: Shape, type: Type): Shape => layOut(shape, type, false);
export const converted = (shape: Shape, type: Type): Shape => layOut(shape, type, true);

/**
 * Whether a value of this shape can be passed for the type as it is. An array passes for a set, and an object may
 * lack optional attributes: whoever takes those finishes the conversion.
 */
export function fits(shape: Shape, type: Type): boolean {
  if (type.kind === "dynamic" || shape.kind === "never") return true;
  if (isCollectionType(type)) {
    return (
      shape.kind === (type.kind === "map" ? "record" : "array") &&
      members(shape).every((member) => fits(member, type.element))
    );
  }
  if (type.kind === "tuple") {
    return (
      shape.kind === "array" &&
      shape.items?.length === type.elements.length &&
      shape.items.every((item, i) => fits(item, type.elements[i]!))
    );
  }
  if (type.kind !== "object") return shape.kind === type.kind;
  if (shape.kind !== "record" || !shape.fields) return false;
  const { fields } = shape;
  return (
    [...fields].every(([name, field]) => type.attributes.has(name) && fits(field, type.attributes.get(name)!)) &&
    [...type.attributes.keys()].every((name) => fields.has(name) || type.optionalAttributes.has(name))
  );
}

/** Whether a value that fits the type can still change when it is converted to it. */
export function needsFinishing(type: Type): boolean {
  if (type.kind === "set" || (type.kind === "object" && type.optionalAttributes.size > 0)) return true;
  return (isCollectionType(type) && hasDynamicType(type.element)) || memberTypes(type).some(needsFinishing);
}
