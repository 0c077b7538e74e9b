// Values and types that are known when the program is compiled, as nodes.
import type { Type, Value } from "@iac-interop/core-values";
import { children, formatNumber, isCollectionType, type Num, stepKey } from "@iac-interop/core-values/internal";
import * as js from "../tree/build.ts";
import type { Expr } from "../tree/nodes.ts";
import type { Code } from "./code.ts";
import { INTEGER, join, NEVER, NUMBER, type Shape } from "./shape/shape.ts";
import { converted, shapeOfValue } from "./shape/terraform-type.ts";

/** Up to here, sums and products of a few such numbers stay exact in a double. */
const SMALL = 2 ** 32;

/** A literal. `written` is the source's text, which is kept where JavaScript has no literal for the number. */
export function numberCode(n: Num, written = formatNumber(n)): Code {
  if (typeof n !== "number") return { node: js.helper("number", js.literal(written)), shape: NUMBER, total: true };
  const shape = Number.isInteger(n) && Math.abs(n) < SMALL && !Object.is(n, -0) ? INTEGER : NUMBER;
  return { node: js.literal(n), shape: { ...shape, literal: true } as Shape, literal: n, total: true };
}

/** A value as plain JavaScript. */
export function valueNode(value: Value): Expr {
  const { data } = value;
  if (data === null || typeof data === "string" || typeof data === "boolean") return js.literal(data);
  if (value.type.kind === "number") return numberCode(data as Num).node;
  const parts = children(value);
  return Array.isArray(data)
    ? js.array(...parts.map(([, item]) => valueNode(item)))
    : js.object(parts.map(([step, item]) => js.property(stepKey(step) as string, valueNode(item))));
}

export const nullable = (builder: Expr): Expr => js.method(js.T, "nullable", builder);

/** A type as `t` builders. Where a shape is given, the members that can be null in it are nullable. */
export function builderNode(type: Type, shape?: Shape): Expr {
  const member = (inner: Type, of: Shape | undefined): Expr =>
    of?.nullable && inner.kind !== "dynamic" ? nullable(builderNode(inner, of)) : builderNode(inner, of);
  if (isCollectionType(type))
    return js.method(js.T, type.kind, member(type.element, shape && "element" in shape ? shape.element : undefined));
  if (type.kind === "tuple") {
    const items = shape?.kind === "array" ? shape.items : undefined;
    return js.method(js.T, "tuple", js.array(...type.elements.map((inner, i) => member(inner, items?.[i]))));
  }
  if (type.kind !== "object") return js.method(js.T, type.kind === "dynamic" ? "any" : type.kind);
  const fields = [...type.attributes].map(([name, inner]) => {
    const field = shape?.kind === "record" ? shape.fields?.get(name) : undefined;
    if (!type.optionalAttributes.has(name)) return js.property(name, member(inner, field));
    const fallback = type.defaults.get(name);
    if (!fallback || fallback.isNull) return js.property(name, js.method(builderNode(inner, field), "optional"));
    const covering = join(field ?? NEVER, converted(shapeOfValue(fallback), inner));
    return js.property(name, js.method(builderNode(inner, covering), "default", valueNode(fallback)));
  });
  return js.method(js.T, "object", js.object(fields, fields.length > 2));
}
