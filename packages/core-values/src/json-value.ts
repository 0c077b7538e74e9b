import { objectValue, tupleValue } from "./collection.ts";
import { ValueError, within } from "./error.ts";
import { JsonNumber, type Json } from "./json.ts";
import { formatNumber, isFiniteNumber, parseNumber, type Num } from "./number/number.ts";
import { stepKey } from "./path.ts";
import { boolValue, children, nullValue, numberValue, stringValue, type Value } from "./value.ts";

/** The Value that JSON implies: an array is a tuple, an object an object, and a null has no type. */
export function valueFromJson(json: Json): Value {
  if (json === null) return nullValue();
  if (typeof json === "string") return stringValue(json);
  if (typeof json === "boolean") return boolValue(json);
  if (Array.isArray(json)) return tupleValue(json.map(valueFromJson));
  if (json instanceof Map) return objectValue([...json].map(([key, item]) => [key, valueFromJson(item)]));
  return numberValue(parseNumber(json.text)!);
}

/** A value's contents without its type, as `jsonencode` sees them. It throws on a secret, an unknown and infinity. */
export function valueToJson(value: Value): Json {
  const { type, data } = value;
  if (value.secret) throw new ValueError("secret", "this value is secret; call reveal() to write it as JSON");
  if (data === undefined) throw new ValueError("unknown", "JSON cannot hold a value that is not known yet");
  if (data === null || typeof data === "string" || typeof data === "boolean") return data;
  if (type.kind === "number") {
    if (!isFiniteNumber(data as Num)) throw new ValueError("inexact", "JSON cannot hold infinity");
    return new JsonNumber(formatNumber(data as Num));
  }
  const members = children(value).map(([step, item]): [string, Json] => {
    try {
      return [stepKey(step) as string, valueToJson(item)];
    } catch (error) {
      throw within(error, step);
    }
  });
  return Array.isArray(data) ? members.map(([, item]) => item) : new Map(members);
}
