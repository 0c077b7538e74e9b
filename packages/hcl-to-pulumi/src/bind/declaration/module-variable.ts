import type { Type } from "@iac-interop/core-values";
import { dynamicType, hasDynamicType, isCollectionType, isPrimitiveType } from "@iac-interop/core-values/internal";
import type { Variable } from "@iac-interop/hcl/internal";
import * as js from "../../tree/build.ts";
import type { Field, Property, Statement, Sym } from "../../tree/nodes.ts";
import { type Code, constantOf, either, named, pinned } from "../code.ts";
import { convertTo } from "../expression/conversion.ts";
import { asSecret, lift } from "../expression/late.ts";
import { compileAs } from "../expression/literal.ts";
import { isExact, type Scope } from "../scope.ts";
import { holdsOutputs, isPrimitive, join, mapMembers, NEVER, notNull, type Shape, timed } from "../shape/shape.ts";
import { accepted, converted, needsFinishing } from "../shape/terraform-type.ts";
import { typeOf } from "../shape/typescript-type.ts";

/** A module's variable, as a member of its function's arguments. */
export interface Parameter {
  /** Its line in the arguments' interface. */
  readonly field: Field;
  readonly symbol: Sym;
  /** Its entry in the pattern that takes the arguments apart, or else the statement that gives its value. */
  readonly pattern?: Property;
  readonly statement?: Statement;
}

/** What the source declares as `any` stays so, unless every call passes the same kind of primitive. */
function asDeclared(shape: Shape, type: Type): Shape {
  if (type.kind === "dynamic")
    return isPrimitive(shape)
      ? shape
      : { kind: "any", nullable: true, timing: shape.timing, deep: holdsOutputs(timed(shape, "now")) };
  if (isCollectionType(type)) return mapMembers(shape, (member) => asDeclared(member, type.element));
  const types =
    type.kind === "object" ? [...type.attributes.values()] : type.kind === "tuple" ? [...type.elements] : [];
  return mapMembers(shape, (member) => asDeclared(member, types.shift() ?? dynamicType));
}

/** A parameter takes a plain value too, even if every call so far passes an Output, and any value of its kind. */
function general(shape: Shape): Shape {
  const inner = mapMembers(shape, general);
  const timing = shape.timing === "output" ? "maybe" : shape.timing;
  return isPrimitive(inner) ? { kind: inner.kind, nullable: inner.nullable, timing } : timed(inner, timing);
}

/** `passed` covers what every call passes for it. */
export function compileParameter(scope: Scope, variable: Variable, key: string, passed: Shape = NEVER): Parameter {
  const { unit } = scope;
  const { type, defaultExpression, sensitive } = variable;
  const fallback = defaultExpression && compileAs({ ...scope, secret: sensitive }, defaultExpression, type);
  const shape = general(
    asDeclared(accepted(join(accepted(passed, type), accepted(fallback?.shape ?? NEVER, type)), type), type),
  );
  const field: Field = {
    kind: "field",
    name: key,
    optional: Boolean(fallback),
    type: typeOf(shape, type),
    doc: variable.description,
  };
  const symbol = unit.names.take(`var.${variable.name}`, "_");
  const finishes = needsFinishing(type) || (isExact(scope) && !isPrimitiveType(type) && type.kind !== "dynamic");
  const nullMeansDefault = fallback && !variable.nullable && shape.nullable;

  if (!finishes && !sensitive && !nullMeansDefault) {
    unit.symbols.set(`var.${variable.name}`, named(symbol, shape));
    const initial = fallback?.node.kind === "call" ? pinned(fallback) : fallback;
    return { field, symbol, pattern: js.property(key, js.binary("=", js.ref(symbol), ...(initial ? [initial] : []))) };
  }
  const argument = js.member(unit.symbols.get("args")!, key);
  let code: Code = { node: argument, shape, hint: symbol.name };
  if (fallback && shape.nullable && fallback.literal !== null && variable.nullable) {
    const isAbsent = js.binary("===", argument, js.literal(undefined));
    code = { ...code, node: js.conditional(isAbsent, fallback, argument), vague: fallback.vague };
  } else if (fallback) {
    code = { ...code, node: js.binary("??", argument, fallback), vague: fallback.vague };
    if (nullMeansDefault && shape.timing === "now") code = { ...code, shape: notNull(shape) };
    else if (nullMeansDefault)
      code = lift(scope, [pinned(code)], (given) =>
        either(js.binary("??", given, fallback), join(notNull(given.shape), fallback.shape), [given, fallback]),
      );
  }
  if (finishes)
    code = {
      ...convertTo(code, type),
      shape: hasDynamicType(type) ? asDeclared(converted(code.shape, type), type) : converted(code.shape, type),
    };
  if (sensitive) code = asSecret(code);
  unit.symbols.set(`var.${variable.name}`, { ...named(symbol, code.shape), secret: sensitive });
  return { field, symbol, statement: constantOf(symbol, code) };
}
