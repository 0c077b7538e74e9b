import type { Type } from "@iac-interop/core-values";
import { hasDynamicType, isCollectionType } from "@iac-interop/core-values/internal";
import type { Expression } from "@iac-interop/hcl";
import type { ObjectConstructor, Tuple } from "@iac-interop/hcl/internal";
import * as js from "../../tree/build.ts";
import type { Expr } from "../../tree/nodes.ts";
import type { Code } from "../code.ts";
import type { Scope } from "../scope.ts";
import { isContainer, joinAll, objectOf, recordOf, type Shape, tupleOf } from "../shape/shape.ts";
import { hasMixedMembers } from "../shape/typescript-type.ts";
import { need, passAs, stringCode } from "./conversion.ts";
import { compileData } from "./expression.ts";
import { lift } from "./late.ts";
import { withMark } from "./marks.ts";

/** A string of the source. One that is secret goes into stack config, and the code reads it from there. */
export function compileText(scope: Scope, text: string): Code {
  const { compilation } = scope.unit;
  const secret = text !== "" && (scope.secret || compilation.options.holdsSecret(text));
  return secret ? compilation.liftSecret(text, scope.label) : stringCode(text.normalize("NFC"));
}

export function arrayCode(items: readonly Code[], node: Expr = js.array(...items)): Code {
  const shape = tupleOf(items.map((item) => item.shape));
  const vague =
    items.length === 0 || hasMixedMembers(shape) || items.some((item) => item.vague || isContainer(item.shape));
  return {
    node,
    shape,
    vague: vague && (items.length !== 1 || items[0]!.vague),
    total: items.every((item) => item.total),
  };
}

export function objectCode(
  fields: ReadonlyMap<string, Code>,
  node: Expr = js.object(Array.from(fields, ([key, code]) => js.property(key, code))),
): Code {
  const codes = [...fields.values()];
  const shape = objectOf(new Map([...fields].map(([key, code]) => [key, widened(code.shape)])));
  return {
    node,
    shape,
    vague: codes.length === 0 || codes.some((code) => code.vague),
    total: codes.every((code) => code.total),
  };
}

/** TypeScript gives a literal its general type once it is a member. */
const widened = (shape: Shape): Shape => ("literal" in shape ? { ...shape, literal: false } : shape);

export function compileTuple(scope: Scope, { items, closingComments }: Tuple, compileItem = compileData): Code {
  const codes = items.map((item) => compileItem(scope, item.value));
  const lines = items.map(({ comments }, i) => js.item(codes[i]!, { comments }));
  return arrayCode(codes, { kind: "array", items: lines, closingComments });
}

export function compileObject(
  scope: Scope,
  { items, closingComments, range }: ObjectConstructor,
  compileValue: (scope: Scope, value: Expression, key: Code) => Code = compileData,
): Code {
  const keys = items.map(({ key }) =>
    key.kind === "string"
      ? stringCode(key.value.normalize("NFC"))
      : need(scope, compileData({ ...scope, secret: false }, key), "string"),
  );
  const values = items.map((item, i) =>
    compileValue(
      typeof keys[i]!.literal === "string" && scope.secret
        ? { ...scope, label: `${scope.label}_${keys[i]!.literal}` }
        : scope,
      item.value,
      keys[i]!,
    ),
  );
  const multiline = items.some((item) => item.key.range.line > range.line);

  return lift(scope, keys, (...plain) => {
    // The last of two equal keys wins in both languages, but TypeScript refuses to see both.
    const wins = (i: number): boolean =>
      plain[i]!.literal === undefined || plain.findLastIndex((key) => key.literal === plain[i]!.literal) === i;
    const members = items.flatMap(({ comments }, i) =>
      wins(i) ? js.property((plain[i]!.literal as string | undefined) ?? plain[i]!, values[i]!, { comments }) : [],
    );
    const node = { ...js.object(members, multiline), closingComments };
    if (plain.every((key) => key.literal !== undefined)) {
      return objectCode(new Map(plain.map((key, i) => [key.literal as string, values[i]!])), node);
    }
    return { node, shape: recordOf("object", joinAll(values.map((value) => value.shape))), vague: true };
  });
}

/** An expression for a place of this type. In a literal, only the members that need it are converted, each where it stands. */
export function compileAs(scope: Scope, expression: Expression, type: Type, pass = passAs): Code {
  const element = isCollectionType(type) && !hasDynamicType(type.element) ? type.element : undefined;
  if (expression.kind === "tuple" && element && type.kind !== "map") {
    const tuple = compileTuple(scope, expression, (inner, item) => compileAs(inner, item, element, pass));
    return pass(withMark(scope, expression, tuple), type);
  }
  if (expression.kind !== "object" || (type.kind !== "map" && type.kind !== "object"))
    return pass(compileData(scope, expression), type);
  const member = (inner: Scope, value: Expression, key: Code): Code => {
    const wanted = type.kind === "object" ? type.attributes.get(key.literal as string) : element;
    return wanted ? compileAs(inner, value, wanted, pass) : compileData(inner, value);
  };
  return pass(withMark(scope, expression, compileObject(scope, expression, member)), type);
}
