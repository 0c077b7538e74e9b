// Values as the providers of Pulumi's own bridge take and give them. That wire has no escapes and no types, so what
// it cannot hold is refused.
import { type Type, type Value, ValueError } from "@iac-interop/core-values";
import {
  asElements,
  asEntries,
  atStep,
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
import { assetContent, assetOf } from "./assets.ts";
import { insideSecret } from "./conform.ts";
import { memberType } from "./encode.ts";
import {
  escapeKey,
  escapeString,
  isWireObject,
  isWireUnknown,
  SIGNATURE_KEY,
  UNKNOWN,
  type Wire,
  type WireObject,
  wireSecret,
} from "./wire.ts";

const RESERVED_KEYS = new Set([SIGNATURE_KEY, "__proto__", "__defaults"]);

const inexact = (reason: string): ValueError => new ValueError("inexact", reason);

const secretly = (value: Value, encode: (plain: Value) => Wire): Wire =>
  wireSecret(insideSecret(() => encode(unmark(value))));

/** Past 2^53, what comes back could not be told from a neighbour that was rounded. */
function numberToBridge(n: Num): number {
  const js = numberToJs(n);
  if (typeof js === "number" && Math.abs(js) <= Number.MAX_SAFE_INTEGER) return js;
  throw inexact("Pulumi's providers would round this number");
}

/** A value of `type`. A tuple of a schema is an object with the keys `t0`, `t1` and so on. */
export function toBridge(value: Value, type: Type = dynamicType, mapping?: Mapping): Wire {
  if (value.secret) return secretly(value, (plain) => toBridge(plain, type, mapping));
  const { data } = value;
  if (data === undefined) return UNKNOWN;
  if (data === null || typeof data === "boolean") return data;
  if (typeof data === "string") {
    if (isWireUnknown(data)) throw inexact("Pulumi would take this text for an unknown value");
    return data;
  }
  if (value.type.kind === "number") return numberToBridge(data as Num);
  if (mapping && type.kind === "object") return toBridgeProperties(value, mapping);
  const members = children(value).map(([step, item]) => {
    const key = stepKey(step);
    return atStep(step, () => {
      if (RESERVED_KEYS.has(key as string)) throw inexact("Pulumi keeps this key for itself");
      return [type.kind === "tuple" ? `t${key}` : key, toBridge(item, memberType(type, key), mapping)] as const;
    });
  });
  return Array.isArray(data) && type.kind !== "tuple" ? members.map(([, item]) => item) : Object.fromEntries(members);
}

export function fieldToBridge(value: Value, field: FieldMapping): Wire {
  if (value.secret) return secretly(value, (plain) => fieldToBridge(plain, field));
  if (!value.known || value.isNull) return toBridge(value);
  if (field.asset && typeof value.data === "string") return value.data ? assetOf(value.data, field.asset) : null;
  if (field.text && value.type.kind === "number") return formatNumber(value.data as Num);
  if (!field.flattened) return toBridge(value, field.type, field.nested);
  const [first, second] = asElements(value);
  if (second) throw inexact("Pulumi's provider has room for one element here, and there are several");
  return first ? atStep(0, () => toBridge(first, memberType(field.type, 0), field.nested)) : null;
}

/** An argument. Having no blocks of a type is the same as not giving it, so that the two never show as a change. */
export function argumentToBridge(value: Value, field: FieldMapping): Wire {
  const isNone = field.block && isCollectionType(field.type) && value.known && children(value).length === 0;
  return isNone ? null : fieldToBridge(value, field);
}

/** A block's value as Pulumi's properties. Those that are null are left out, as in a program. */
export function toBridgeProperties(value: Value, mapping: Mapping, toField = fieldToBridge): WireObject {
  const properties: WireObject = {};
  const entries = asEntries(value);
  for (const field of mapping.fields.values()) {
    if (field.absent) continue;
    const wire = atStep(field.terraform, () => toField(entries.get(field.terraform)!, field));
    if (wire !== null) properties[field.name] = value.secret ? wireSecret(wire) : wire;
  }
  return properties;
}

/** What a provider gave, with no secret in it, in the form that our own plugins would have given it. */
export function fromBridge(wire: Wire, type: Type = dynamicType, mapping?: Mapping): Wire {
  if (typeof wire === "string") return isWireUnknown(wire) ? wire : escapeString(wire);
  if (Array.isArray(wire)) return wire.map((item, index) => fromBridge(item, memberType(type, index), mapping));
  if (!isWireObject(wire)) return wire;
  if (type.kind === "tuple")
    return type.elements.map((element, index) => fromBridge(wire[`t${index}`] ?? null, element));
  const entries = Object.entries(wire).flatMap(([key, item]): [string, Wire][] => {
    if (type.kind !== "object") return [[escapeKey(key), fromBridge(item, memberType(type, key), mapping)]];
    const field = mapping?.names.get(key);
    if (mapping) return field ? [[key, fieldFromBridge(item, field)]] : [];
    return [[key, fromBridge(item, type.attributes.get(key))]];
  });
  return Object.fromEntries(entries);
}

export function fieldFromBridge(wire: Wire, { type, nested, flattened, asset }: FieldMapping): Wire {
  if (asset && isWireObject(wire)) return fromBridge(assetContent(wire));
  return fromBridge(wire, flattened && isCollectionType(type) ? type.element : type, nested);
}
