import type { Type } from "@iac-interop/core-values";
import { isCollectionType } from "@iac-interop/core-values/internal";
import { propertyName } from "../code/text.ts";
import { members, type Shape } from "./shape.ts";

/** The type of what the source declares as `any`. */
export const DYNAMIC = "tf.Dynamic";

/**
 * A shape's TypeScript type. Given the Terraform type of a parameter, it is the type to pass: `any` where the source
 * says so, and with optional attributes that can be left out.
 */
export function typeText(shape: Shape, declared?: Type): string {
  if (shape.kind === "any") return shape.opaque ? "unknown" : DYNAMIC;
  const plain =
    shape.kind === "never"
      ? shape.nullable
        ? "null"
        : "never"
      : solidText(shape, declared) + (shape.nullable ? " | null" : "");
  return shape.timing === "now" ? plain : `pulumi.${shape.timing === "maybe" ? "Input" : "Output"}<${plain}>`;
}

function solidText(shape: Shape, declared: Type | undefined): string {
  const element = declared && isCollectionType(declared) ? declared.element : undefined;
  switch (shape.kind) {
    case "array":
      if (shape.items && hasMixedMembers(shape)) return `[${shape.items.map((item) => typeText(item)).join(", ")}]`;
      return `(${typeText(shape.element, element)})[]`;
    case "record": {
      if (!shape.fields?.size) return `Record<string, ${typeText(shape.element, element)}>`;
      const object = declared?.kind === "object" ? declared : undefined;
      const fields = [...shape.fields].map(
        ([name, field]) =>
          `${propertyName(name)}${object?.optionalAttributes.has(name) ? "?" : ""}: ${typeText(field, object?.attributes.get(name))}`,
      );
      return `{${fields.length > 3 ? "\n" : ""}${fields.join("; ")}}`;
    }
    case "instance":
      return shape.instance.typeName;
    default:
      return shape.kind === "bool" ? "boolean" : shape.kind;
  }
}

export function hasMixedMembers(shape: Shape): boolean {
  return new Set(members(shape).map((member) => typeText(member))).size > 1;
}
