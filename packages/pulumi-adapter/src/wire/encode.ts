import { hasSecret, type Type, type Value } from "@iac-interop/core-values";
import {
  asElements,
  asEntries,
  children,
  dynamicType,
  formatNumber,
  isCollectionType,
  type Num,
  numberToJs,
  stepKey,
  unmark,
} from "@iac-interop/core-values/internal";
import type { FieldMapping, Mapping } from "../state/mapping.ts";
import { shapeOfType } from "../state/shape.ts";
import { isDynamicBlocks } from "./conform.ts";
import { escapeKey, escapeString, TYPE_KEY, UNKNOWN, type Wire, type WireObject, wireSecret } from "./wire.ts";

function encodeNumber(n: Num): number | string {
  const js = numberToJs(n);
  return typeof js === "number" && Number.isFinite(js) ? js : formatNumber(n);
}

/** Whether the top of a value's JSON tells its type. */
function impliesType({ type, data }: Value): boolean {
  if (data === null || data === undefined) return type.kind === "dynamic";
  return type.kind === "number" ? typeof encodeNumber(data as Num) === "number" : !isCollectionType(type);
}

function withType(value: Value): WireObject {
  const type = JSON.stringify(shapeOfType(value.type));
  // A type names the keys of the objects in it, and those inside a secret are secret.
  return { [TYPE_KEY]: hasSecret(value) ? wireSecret(type) : type, value: toWire(value, value.type) };
}

export function memberType(type: Type, key: string | number): Type {
  if (isCollectionType(type)) return type.element;
  if (type.kind === "tuple") return type.elements[key as number]!;
  return type.kind === "object" ? type.attributes.get(key as string)! : dynamicType;
}

/**
 * A value of `type` as a Pulumi property value, with secrets and unknowns leaf by leaf. A number that a double
 * cannot hold is decimal text. An unknown loses its refinements, and nothing else is lost.
 */
export function toWire(value: Value, type: Type = dynamicType, mapping?: Mapping): Wire {
  if (value.secret) return wireSecret(toWire(unmark(value), type, mapping));
  if (type.kind === "dynamic" && !impliesType(value)) return withType(value);
  const { data } = value;
  if (data === undefined) return UNKNOWN;
  if (data === null || typeof data === "boolean") return data;
  if (typeof data === "string") return escapeString(data);
  if (value.type.kind === "number") return encodeNumber(data as Num);
  if (mapping && type.kind === "object") return toProperties(value, mapping);
  const members = children(value).map(([step, item]) => {
    const key = stepKey(step);
    return [typeof key === "string" ? escapeKey(key) : key, toWire(item, memberType(type, key), mapping)] as const;
  });
  return Array.isArray(data) ? members.map(([, item]) => item) : Object.fromEntries(members);
}

export function fieldToWire(value: Value, field: FieldMapping): Wire {
  if (value.secret) return wireSecret(fieldToWire(unmark(value), field));
  if (isDynamicBlocks(field) && isCollectionType(value.type)) return withType(value);
  // Null stands for no blocks, so a null list, and a list that holds a null, each need a form of their own.
  if (value.isNull && (field.flattened || field.block) && isCollectionType(value.type)) return withType(value);
  if (field.flattened && Array.isArray(value.data)) {
    const [first, second] = asElements(value);
    if (!first) return null;
    if (!second && !first.isNull && first.known) return toWire(first, memberType(field.type, 0), field.nested);
  }
  return toWire(value, field.type, field.nested);
}

/** A block's value as Pulumi's properties. Those that are null are left out, unless `nulls` is "keep". */
export function toProperties(value: Value, mapping: Mapping, nulls: "omit" | "keep" = "omit"): WireObject {
  const properties: WireObject = {};
  const entries = asEntries(value);
  for (const field of mapping.fields.values()) {
    const own = fieldToWire(entries.get(field.terraform)!, field);
    const wire = value.secret ? wireSecret(own) : own;
    if (wire !== null || nulls === "keep") properties[escapeKey(field.name)] = wire;
  }
  return properties;
}
