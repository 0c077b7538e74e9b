import type { Type } from "@iac-interop/core-values";
import { isCollectionType } from "@iac-interop/core-values/internal";
import * as js from "../../tree/build.ts";
import type { Field, TypeNode } from "../../tree/nodes.ts";
import { same } from "../../tree/visit.ts";
import { members, type Shape } from "./shape.ts";

/** The type of what the source declares as `any`. */
export const DYNAMIC: TypeNode = js.namedType(js.member(js.TF, "Dynamic"));

/** A type of Pulumi's SDK. */
export const pulumiType = (name: string, ...args: TypeNode[]): TypeNode =>
  js.namedType(js.member(js.PULUMI, name), ...args);

const types = new WeakMap<Shape, TypeNode>();

/** A shape's TypeScript type. Given the Terraform type of a parameter, its optional attributes can be left out. */
export function typeOf(shape: Shape, declared?: Type): TypeNode {
  if (declared) return wholeType(shape, declared);
  if (!types.has(shape)) types.set(shape, wholeType(shape, undefined));
  return types.get(shape)!;
}

function wholeType(shape: Shape, declared: Type | undefined): TypeNode {
  if (shape.kind === "any") return shape.opaque ? js.namedType("unknown") : DYNAMIC;
  const inner = solidType(shape, declared);
  const plain: TypeNode = shape.nullable && shape.kind !== "never" ? { kind: "nullableType", inner } : inner;
  return shape.timing === "now" ? plain : pulumiType(shape.timing === "maybe" ? "Input" : "Output", plain);
}

function solidType(shape: Shape, declared: Type | undefined): TypeNode {
  const element = declared && isCollectionType(declared) ? declared.element : undefined;
  switch (shape.kind) {
    case "never":
      return js.namedType(shape.nullable ? "null" : "never");
    case "array":
      if (shape.items && hasMixedMembers(shape))
        return { kind: "tupleType", elements: shape.items.map((item) => typeOf(item)) };
      return { kind: "arrayType", element: typeOf(shape.element, element) };
    case "record": {
      if (!shape.fields?.size) return js.namedType("Record", js.namedType("string"), typeOf(shape.element, element));
      const object = declared?.kind === "object" ? declared : undefined;
      const fields = Array.from(shape.fields, ([name, field]): Field => {
        const optional = object?.optionalAttributes.has(name) ?? false;
        return { kind: "field", name, optional, type: typeOf(field, object?.attributes.get(name)) };
      });
      return { kind: "recordType", fields };
    }
    case "instance":
      return shape.instance.type;
    default:
      return js.namedType(shape.kind === "bool" ? "boolean" : shape.kind);
  }
}

export const sameType = (a: Shape, b: Shape): boolean => same(typeOf(a), typeOf(b));

export function hasMixedMembers(shape: Shape): boolean {
  const all = members(shape);
  return all.some((member) => !sameType(member, all[0]!));
}
