import type { Type } from "@iac-interop/core-values";
import { quoteJson } from "@iac-interop/core-values/internal";

export { typeFromJson } from "@iac-interop/core-values/internal";

/** A type as Terraform writes it in JSON, such as `["list", "string"]`. */
export type TypeJson =
  string | readonly [string, TypeJson | readonly TypeJson[] | { [name: string]: TypeJson }, (readonly string[])?];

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
