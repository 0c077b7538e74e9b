import type { Type } from "@iac-interop/core-values";
import { dynamicType, objectType, tupleType } from "@iac-interop/core-values/internal";
import * as js from "../../tree/build.ts";
import type { Code } from "../code.ts";
import { builderNode } from "../constants.ts";
import type { Scope } from "../scope.ts";
import { isContainer, members, type Shape, someShape } from "../shape/shape.ts";
import { typeOfShape } from "../shape/terraform-type.ts";

// Plain JavaScript cannot tell a list from a tuple, or one null from another. A dynamic attribute keeps those types in
// state, and `==` compares them.

/** The value, with its exact type from wherever it comes. */
export function withExactType(scope: Scope, code: Code): Code {
  const isOpen = (shape: Shape): boolean =>
    shape.kind === "any" || (isContainer(shape) && !(shape.kind === "array" ? shape.items : shape.fields));
  if (someShape(code.shape, isOpen)) scope.unit.compilation.requireExact(scope.unit.module, scope.declaration);
  return withTypedNulls(code);
}

export function withTypedNulls(code: Code): Code {
  const type = typeOfNulls(code.shape);
  return type ? { node: js.helper("typed", code, builderNode(type)), shape: code.shape, total: code.total } : code;
}

/** A type that names the types of the nulls that a value can hold, if it can hold any. Collections carry their own. */
function typeOfNulls(shape: Shape): Type | undefined {
  if (shape.kind === "any" || shape.kind === "never") return undefined;
  if (shape.nullable && !shape.hasUntypedNull) return typeOfShape(shape);
  const inner = members(shape).map(typeOfNulls);
  if (inner.every((type) => !type)) return undefined;
  if (shape.kind === "array" && shape.items) return tupleType(inner.map((type) => type ?? dynamicType));
  return shape.kind === "record" && shape.fields
    ? objectType([...shape.fields.keys()].flatMap((key, i) => (inner[i] ? [[key, inner[i]] as const] : [])))
    : undefined;
}
