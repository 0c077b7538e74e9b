import type { Type } from "@iac-interop/core-values";
import { formatNumber, isPrimitiveType, parseNumber } from "@iac-interop/core-values/internal";
import { operand, opened, receiver, named, type Code } from "../code/code.ts";
import { singular } from "../code/names.ts";
import { arrow, quote } from "../code/text.ts";
import { builderText, numberCode } from "../code/value.ts";
import type { Scope } from "../scope.ts";
import {
  arrayOf,
  BOOL,
  holdsInstances,
  isContainer,
  isInteger,
  lateIf,
  NUMBER,
  orNull,
  STRING,
  type Shape,
} from "../shape/shape.ts";
import { converted, fits } from "../shape/terraform-type.ts";
import { lift } from "./late.ts";

type PrimitiveKind = "string" | "number" | "bool";
const SHAPES = { string: STRING, number: NUMBER, bool: BOOL };

export function stringCode(text: string): Code {
  return { text: quote(text), shape: { ...STRING, literal: true } as Shape, literal: text, total: true };
}

export function boolCode(flag: boolean): Code {
  return { text: String(flag), shape: { ...BOOL, literal: true } as Shape, literal: flag, total: true };
}

/** A literal, written as the other kind. */
function folded({ literal }: Code, kind: PrimitiveKind): Code | undefined {
  if (literal === undefined || literal === null) return undefined;
  if (kind === "string") return stringCode(typeof literal === "number" ? formatNumber(literal) : String(literal));
  if (typeof literal !== "string") return undefined;
  if (kind === "bool") return literal === "true" || literal === "false" ? boolCode(literal === "true") : undefined;
  return /^-?\d{1,15}$/.test(literal) ? numberCode(parseNumber(literal)!) : undefined;
}

/** The value as a string, number or bool. A null fails. */
export function need(scope: Scope, code: Code, kind: PrimitiveKind): Code {
  const { shape } = code;
  if (shape.kind === kind && !shape.nullable) return code;
  const literal = folded(code, kind);
  if (literal) return literal;
  if (code.applied) return lift(scope, [code], (plain) => need(scope, plain, kind));
  if (kind === "string" && shape.timing === "now" && isInteger(shape))
    return { text: `String(${code.text})`, shape: STRING, total: code.total };
  const result =
    shape.kind === "number" && kind === "number" ? { ...shape, nullable: false, timing: "now" as const } : SHAPES[kind];
  return {
    text: `tf.${kind}(${code.text})`,
    shape: lateIf(result, shape.timing !== "now" || isContainer(shape)),
    hint: code.hint,
  };
}

/** Terraform's conversion, written out. */
export function convertTo(code: Code, type: Type): Code {
  const shape = converted(code.shape, type);
  if (!isPrimitiveType(type))
    return { text: `tf.convert(${code.text}, ${builderText(type)})`, shape, vague: true, hint: code.hint };
  return folded(code, type.kind) ?? { text: `tf.to${type.kind}(${code.text})`, shape, vague: true, hint: code.hint };
}

/** The value, converted only if it does not fit the type already. */
export function passAs(code: Code, type: Type): Code {
  return fits(code.shape, type) ? code : convertTo(code, type);
}

/** Builds code from a value that is neither an Output nor null. A null stays null. */
export function unlessNull(scope: Scope, code: Code, build: (solid: Code) => Code): Code {
  return lift(scope, [code], (plain) => {
    if (!plain.shape.nullable) return build(plain);
    const built = build({ ...plain, text: `${operand(plain)}!`, shape: { ...plain.shape, nullable: false } });
    const shape = built.shape.timing === "output" ? { ...built.shape, timing: "maybe" as const } : built.shape;
    return { text: `${operand(plain)} === null ? null : ${operand(built)}`, shape: orNull(shape), vague: built.vague };
  });
}

/** The value with every resource, data source and module in it as plain data, under Terraform's names. */
export function asData(scope: Scope, code: Code): Code {
  if (!holdsInstances(code.shape)) return code;
  return unlessNull(scope, code, (solid) => {
    const { shape } = solid;
    if (shape.kind === "instance") return shape.instance.whole(solid, scope);
    if (!isContainer(shape)) return solid;
    const item = named(scope.names.take(`item of ${solid.text}`, singular(code.hint ?? "item"), "item"), shape.element);
    const data = asData(scope, item);
    const callback = arrow([item.text], data.text);
    if (shape.kind === "array")
      return {
        text: `${receiver(opened(solid))}.map(${callback})`,
        shape: arrayOf(shape.flavor, data.shape),
        vague: data.vague,
      };
    return {
      text: `tf.mapValues(${opened(solid).text}, ${callback})`,
      shape: { ...shape, element: data.shape, fields: undefined },
      vague: data.vague,
    };
  });
}
