import {
  boolType,
  collectionType,
  dynamicType,
  MAX_DEPTH,
  numberType,
  objectType,
  quoteJson,
  stringType,
  tupleType,
  ValueError,
  type Type,
} from "@iac-interop/core-values";

/** A type as Terraform writes it in JSON, such as `["list", "string"]`. */
export type TypeJson =
  string | readonly [string, TypeJson | readonly TypeJson[] | { [name: string]: TypeJson }, (readonly string[])?];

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

/** Reads a type from parsed JSON. */
export function typeFromJson(parsed: unknown): Type {
  return read(parsed, 0);
}

const optionalNames = ({ attributes, optionalAttributes }: Type & { kind: "object" }): string[] =>
  [...attributes.keys()].filter((name) => optionalAttributes.has(name));

/** A type as `JSON.parse` would give it. */
export function typeToJson(type: Type): TypeJson {
  return JSON.parse(typeText(type)) as TypeJson;
}

/** A type's JSON, byte for byte as Terraform writes it. A JavaScript object would put keys such as "10" first. */
export function typeText(type: Type): string {
  switch (type.kind) {
    case "list":
    case "set":
    case "map":
      return `["${type.kind}",${typeText(type.element)}]`;
    case "tuple":
      return `["tuple",[${type.elements.map(typeText).join()}]]`;
    case "object": {
      let attributes = "";
      for (const [name, inner] of type.attributes)
        attributes += `${attributes && ","}${quoteJson(name)}:${typeText(inner)}`;
      const optional = type.optionalAttributes.size > 0 ? `,[${optionalNames(type).map(quoteJson).join()}]` : "";
      return `["object",{${attributes}}${optional}]`;
    }
    default:
      return `"${type.kind}"`;
  }
}
