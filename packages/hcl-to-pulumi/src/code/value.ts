import type { Type, Value } from "@iac-interop/core-values";
import { children, formatNumber, isCollectionType, stepKey, type Num } from "@iac-interop/core-values/internal";
import { INTEGER, NUMBER, type Shape } from "../shape/shape.ts";
import type { Code } from "./code.ts";
import { property, quote } from "./text.ts";

/** Up to here, sums and products of a few such numbers stay exact in a double. */
const SMALL = 2 ** 32;

/** A literal. `written` is the source's text, which is kept where JavaScript has no literal for the number. */
export function numberCode(n: Num, written = formatNumber(n)): Code {
  if (typeof n !== "number") return { text: `tf.number(${quote(written)})`, shape: NUMBER, total: true };
  const shape = Number.isInteger(n) && Math.abs(n) < SMALL && !Object.is(n, -0) ? INTEGER : NUMBER;
  return {
    text: Object.is(n, -0) ? "-0" : String(n),
    shape: { ...shape, literal: true } as Shape,
    literal: n,
    total: true,
  };
}

/** A constant as plain JavaScript. */
export function valueText(value: Value): string {
  const { data } = value;
  if (typeof data === "string") return quote(data);
  if (data === null || typeof data === "boolean") return String(data);
  if (value.type.kind === "number") return numberCode(data as Num).text;
  const parts = children(value).map(([step, item]) =>
    Array.isArray(data) ? valueText(item) : property(stepKey(step) as string, valueText(item)),
  );
  return Array.isArray(data) ? `[${parts.join(", ")}]` : `{${parts.join(", ")}}`;
}

/** A type as `t` builders. Where a shape is given, the members that can be null in it are optional. */
export function builderText(type: Type, shape?: Shape): string {
  const member = (inner: Type, of: Shape | undefined): string =>
    builderText(inner, of) + (of?.nullable && inner.kind !== "dynamic" ? ".optional()" : "");
  if (isCollectionType(type))
    return `t.${type.kind}(${member(type.element, shape && "element" in shape ? shape.element : undefined)})`;
  if (type.kind === "tuple") {
    return `t.tuple([${type.elements.map((inner, i) => member(inner, shape?.kind === "array" ? shape.items?.[i] : undefined)).join(", ")}])`;
  }
  if (type.kind !== "object") return `t.${type.kind === "dynamic" ? "any" : type.kind}()`;
  const fields = [...type.attributes].map(([name, inner]) => {
    const field = shape?.kind === "record" ? shape.fields?.get(name) : undefined;
    if (!type.optionalAttributes.has(name)) return property(name, member(inner, field));
    const fallback = type.defaults.get(name);
    return property(
      name,
      builderText(inner, field) + (fallback && !fallback.isNull ? `.default(${valueText(fallback)})` : ".optional()"),
    );
  });
  return `t.object({${fields.length > 2 ? "\n" : ""}${fields.join(", ")}})`;
}
