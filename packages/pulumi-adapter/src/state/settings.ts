import { type Json, parseJson, valueFromJson, ValueError } from "@iac-interop/core-values";
import { isPrimitiveType } from "@iac-interop/core-values/internal";
import { toWire } from "../wire/encode.ts";
import { isWireSecret, unwrapSecret, type Wire, type WireObject, wireSecret } from "../wire/wire.ts";
import type { Mapping } from "./mapping.ts";

/** The text may hold a secret in Pulumi's own envelope, and a number that a double would round. */
function wireOf(json: Json): Wire {
  if (json instanceof Map) return Object.fromEntries(Array.from(json, ([key, item]) => [key, wireOf(item)]));
  return Array.isArray(json) ? json.map(wireOf) : toWire(valueFromJson(json));
}

function parsed(wire: Wire): Wire {
  const text = unwrapSecret(wire);
  if (typeof text !== "string" || !/^\s*[[{]/.test(text)) return wire;
  try {
    const inside = wireOf(parseJson(text));
    return isWireSecret(wire) ? wireSecret(inside) : inside;
  } catch (error) {
    // The conversion to the setting's type reports it, with its path.
    if (error instanceof ValueError) return wire;
    throw error;
  }
}

/**
 * A provider's settings, with each list and object that came as JSON text parsed. Stack config and Pulumi's generated
 * SDKs send them so. A dynamic setting may be meant as text, so it is parsed only if it is `fromConfig`.
 */
export function withParsedSettings(inputs: WireObject, mapping: Mapping, fromConfig: boolean): WireObject {
  const entries = Object.entries(inputs).map(([key, wire]) => {
    const type = (mapping.names.get(key) ?? mapping.fields.get(key))?.type;
    return [key, type && (type.kind === "dynamic" ? fromConfig : !isPrimitiveType(type)) ? parsed(wire) : wire];
  });
  return Object.fromEntries(entries) as WireObject;
}
