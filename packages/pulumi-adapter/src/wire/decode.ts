import { convert, type Type, unknown, type Value, ValueError } from "@iac-interop/core-values";
import {
  boolValue,
  dynamicType,
  markSecret,
  nullValue,
  numberValue,
  objectValue,
  type PathStep,
  stringValue,
  tupleValue,
  within,
} from "@iac-interop/core-values/internal";
import type { Mapping } from "../state/mapping.ts";
import { typeOfShape, type TypeShape } from "../state/shape.ts";
import { insideSecret, toTerraformForm } from "./conform.ts";
import {
  isWireSecret,
  isWireUnknown,
  SIGNATURE_KEY,
  TYPE_KEY,
  unescapeText,
  unwrapSecret,
  type Wire,
  type WireObject,
} from "./wire.ts";

function member(step: PathStep, wire: Wire): Value {
  try {
    return decode(wire);
  } catch (error) {
    throw within(error, step);
  }
}

function decodeSecret(wire: WireObject): Value {
  if ("ciphertext" in wire) throw new ValueError("secret", "this secret is encrypted; export with --show-secrets");
  return markSecret(insideSecret(() => decode(wire.value ?? null)));
}

function decode(wire: Wire): Value {
  if (wire === null) return nullValue();
  if (typeof wire === "string") return isWireUnknown(wire) ? unknown() : stringValue(unescapeText(wire));
  if (typeof wire === "number") return numberValue(wire);
  if (typeof wire === "boolean") return boolValue(wire);
  if (Array.isArray(wire)) return tupleValue(wire.map((item, index) => member(index, item)));
  if (isWireSecret(wire)) return decodeSecret(wire);
  if (SIGNATURE_KEY in wire) {
    throw new ValueError("type", "an asset, archive or resource has no exact value; pass its path, text or id");
  }
  const type = unwrapSecret(wire[TYPE_KEY]);
  if (typeof type === "string") return fromWire(wire.value ?? null, typeOfShape(JSON.parse(type) as TypeShape));
  return objectValue(Object.entries(wire).map(([key, item]) => [unescapeText(key), member(key, item)]));
}

/** The inverse of `toWire`. Primitives convert as in Terraform. */
export function fromWire(wire: Wire, type: Type = dynamicType): Value {
  return convert(decode(wire), type);
}

/** The inverse of `toProperties`. Top-level keys that start with `__` are Pulumi's own, and are skipped. */
export function fromProperties(properties: WireObject, mapping: Mapping, extras: "refuse" | "drop" = "refuse"): Value {
  const own = Object.entries(properties).filter(([key]) => mapping.names.has(key) || !key.startsWith("__"));
  return toTerraformForm(decode(Object.fromEntries(own)), mapping, extras);
}
