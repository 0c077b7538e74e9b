import { MAX_DEPTH, ValueError } from "./error.ts";
import {
  boolType,
  collectionType,
  dynamicType,
  numberType,
  objectType,
  stringType,
  tupleType,
  type Type,
} from "./type.ts";

const simple = new Map<unknown, Type>([
  ["string", stringType],
  ["number", numberType],
  ["bool", boolType],
  ["dynamic", dynamicType],
]);

function read(json: unknown, depth: number): Type {
  const found = simple.get(json);
  if (found) return found;
  if (depth >= MAX_DEPTH) throw new ValueError("limit", `a type may nest ${MAX_DEPTH} deep`);
  const [kind, inner, optional, ...extra] = Array.isArray(json) ? (json as unknown[]) : [];
  if (optional === undefined) {
    if (kind === "list" || kind === "set" || kind === "map") return collectionType(kind, read(inner, depth + 1));
    if (kind === "tuple" && Array.isArray(inner)) return tupleType(inner.map((element) => read(element, depth + 1)));
  }
  if (kind === "object" && typeof inner === "object" && inner !== null && !Array.isArray(inner) && extra.length === 0) {
    const entries = inner instanceof Map ? [...(inner as Map<string, unknown>)] : Object.entries(inner);
    const attributes = new Map(entries.map(([name, type]) => [name.normalize(), read(type, depth + 1)]));
    if (optional === undefined || (Array.isArray(optional) && optional.every((name) => attributes.has(name)))) {
      return objectType(attributes, optional);
    }
  }
  throw new ValueError("syntax", 'this is not a type in the form of "string" or ["list", "string"]');
}

/** Reads a type from parsed JSON, such as `["list", "string"]`. */
export function typeFromJson(parsed: unknown): Type {
  return read(parsed, 0);
}
