import type { Type } from "@iac-interop/core-values";
import { formatNumber, isPrimitiveType, parseNumber } from "@iac-interop/core-values/internal";
import * as js from "../../tree/build.ts";
import { singular } from "../../tree/names.ts";
import { keyOf } from "../../tree/visit.ts";
import { type Code, named, opened, receiver } from "../code.ts";
import { builderNode, numberCode } from "../constants.ts";
import { isExact, type Scope } from "../scope.ts";
import {
  arrayOf,
  BOOL,
  holdsInstances,
  isContainer,
  isInteger,
  isSolid,
  lateIf,
  NUMBER,
  orNull,
  type Shape,
  STRING,
} from "../shape/shape.ts";
import { converted, fits, holdsAny, typeOfShape } from "../shape/terraform-type.ts";
import { lift } from "./late.ts";

type PrimitiveKind = "string" | "number" | "bool";
const SHAPES = { string: STRING, number: NUMBER, bool: BOOL };

export function stringCode(text: string): Code {
  return { node: js.literal(text), shape: { ...STRING, literal: true } as Shape, literal: text, total: true };
}

export function boolCode(flag: boolean): Code {
  return { node: js.literal(flag), shape: { ...BOOL, literal: true } as Shape, literal: flag, total: true };
}

/** A literal, written as the other kind. */
function folded({ literal }: Code, kind: PrimitiveKind): Code | undefined {
  if (literal === undefined || literal === null) return undefined;
  if (kind === "string") return stringCode(typeof literal === "number" ? formatNumber(literal) : String(literal));
  if (typeof literal !== "string") return undefined;
  if (kind === "bool") return literal === "true" || literal === "false" ? boolCode(literal === "true") : undefined;
  return /^-?\d{1,15}$/.test(literal) ? numberCode(parseNumber(literal)!) : undefined;
}

/** `String(value)`, where JavaScript writes the value as Terraform does. */
function nativeString(code: Code): Code | undefined {
  const printsAlike = isSolid(code.shape) && (isInteger(code.shape) || code.shape.kind === "bool");
  return printsAlike ? { node: js.call(js.builtIn("String"), code), shape: STRING, total: code.total } : undefined;
}

/** The value as a string, number or bool. A null fails. */
export function need(scope: Scope, code: Code, kind: PrimitiveKind): Code {
  const { shape } = code;
  if (shape.kind === kind && !shape.nullable) return code;
  const native = folded(code, kind) ?? (kind === "string" ? nativeString(code) : undefined);
  if (native) return native;
  if (code.applied) return lift(scope, [code], (plain) => need(scope, plain, kind));
  const result =
    shape.kind === "number" && kind === "number" ? { ...shape, nullable: false, timing: "now" as const } : SHAPES[kind];
  return {
    node: js.helper(kind, code),
    shape: lateIf(result, shape.timing !== "now" || isContainer(shape)),
    hint: code.hint,
  };
}

/** Terraform's conversion, written out. */
export function convertTo(code: Code, type: Type): Code {
  const common = { shape: converted(code.shape, type), vague: true, hint: code.hint };
  if (type.kind === "dynamic") return code;
  if (!isPrimitiveType(type)) return { ...common, node: js.helper("convert", code, builderNode(type)) };
  const native = folded(code, type.kind) ?? (type.kind === "string" ? nativeString(code) : undefined);
  return native ?? { ...common, node: js.helper(`to${type.kind}`, code) };
}

/** The value, converted only if it does not fit the type already. */
export function passAs(code: Code, type: Type): Code {
  return fits(code.shape, type) ? code : convertTo(code, type);
}

/** Builds code from a value that is neither an Output nor null. A null stays null. */
export function unlessNull(scope: Scope, code: Code, build: (solid: Code) => Code): Code {
  return lift(scope, [code], (plain) => {
    if (!plain.shape.nullable) return build(plain);
    const built = build({ ...plain, node: js.nonNull(plain), shape: { ...plain.shape, nullable: false } });
    const shape = built.shape.timing === "output" ? { ...built.shape, timing: "maybe" as const } : built.shape;
    const none = js.literal(null);
    return {
      node: js.conditional(js.binary("===", plain, none), none, built),
      shape: orNull(shape),
      vague: built.vague,
    };
  });
}

/** The value with every resource, data source and module in it as plain data, under Terraform's names. */
export function asData(scope: Scope, code: Code): Code {
  if (!holdsInstances(code.shape)) return code;
  if (code.shape.kind === "instance" && code.shape.instance.takesNull && code.shape.timing === "now")
    return code.shape.instance.whole(code, scope);
  return unlessNull(scope, code, (solid) => {
    const { shape } = solid;
    if (shape.kind === "instance") return shape.instance.whole(solid, scope);
    if (!isContainer(shape)) return solid;
    if (
      shape.element.kind === "instance" &&
      shape.element.instance.isResource &&
      isSolid(shape.element) &&
      !isExact(scope)
    ) {
      const open = { ...shape, element: shape.element.instance.asData, items: undefined, fields: undefined };
      return { node: js.helper("attributesOfEach", opened(solid)), shape: open, total: solid.total };
    }
    const item = named(
      scope.names.take(`item of ${keyOf(solid.node)}`, singular(code.hint ?? "item"), "item"),
      shape.element,
    );
    const data = asData(scope, item);
    const callback = js.arrow([item], data);
    if (shape.kind === "record") {
      const node = js.helper("mapValues", opened(solid), callback);
      return { node, shape: { ...shape, element: data.shape, fields: undefined }, vague: data.vague };
    }
    const mapped = js.method(receiver(opened(solid)), "map", callback);
    // `map` gives a plain array, which stands for a tuple.
    const isRetyped = isExact(scope) && (shape.flavor === "set" || shape.flavor === "list");
    const result = { node: mapped, shape: arrayOf(shape.flavor, data.shape), vague: data.vague };
    return isRetyped && !holdsAny(data.shape) ? convertTo(result, typeOfShape(result.shape)) : result;
  });
}
