import { convert as convertValue, isValue, toJs, unknown, ValueError, type Type } from "@iac-interop/core-values";
import {
  boolValue,
  dynamicType,
  hasDynamicType,
  isCollectionType,
  nullValue,
  plainType,
  tagWithType,
  type ObjectType,
} from "@iac-interop/core-values/internal";
import { binaryOperation, conditional } from "@iac-interop/hcl";
import * as std from "@iac-interop/tf-std";
import { toPlain, toValue } from "@iac-interop/tf-std/internal";
import { attempt, deep, isLate, isRecord, latesIn, selecting, shallow } from "./late.ts";
import { partially } from "./partial.ts";

/** Terraform's conversion, member by member, so that each Output waits only for itself. */
export function convert(js: unknown, type: Type): unknown {
  if (type.kind === "dynamic") return js;
  if (isLate(js)) return selecting([js], (value) => convert(value, type));
  const isList = Array.isArray(js);
  const layoutFits = {
    list: isList,
    tuple: isList && type.kind === "tuple" && js.length === type.elements.length,
    map: !isList,
    object: !isList,
  }[type.kind as string];
  // A set's length and order depend on every element.
  if (!layoutFits || latesIn(js).size === 0) return deep([js], (value) => std.convert(value, type));
  if (isCollectionType(type) && hasDynamicType(type.element))
    return partially([js], ([value]) => convertValue(value!, type));

  let result: object;
  if (type.kind === "object") result = attributes(js as Record<string, unknown>, type);
  else if (type.kind === "tuple") result = type.elements.map((element, i) => convert((js as unknown[])[i], element));
  else if (isCollectionType(type) && isList) result = js.map((item) => convert(item, type.element));
  else
    result = std.mapValues(js as Record<string, unknown>, (item) => convert(item, (type as { element: Type }).element));
  return tagWithType(result, plainType(type));
}

function attributes(given: Record<string, unknown>, type: ObjectType): object {
  return Object.fromEntries(
    [...type.attributes].map(([name, wanted]) => {
      const item = Object.hasOwn(given, name) ? given[name] : undefined;
      if (item === undefined && !type.optionalAttributes.has(name))
        throw new ValueError("missing", "this attribute is required", [name]);
      const fallback = type.defaults.get(name);
      return [
        name,
        fallback ? shallow([item], (value) => convert(value ?? toJs(fallback), wanted)) : convert(item ?? null, wanted),
      ];
    }),
  );
}

/** For a dynamic attribute, whose type goes into state: the value, with each null in it of the type given there. */
export function typed(js: unknown, type: Type): unknown {
  if (type.kind === "dynamic") return js;
  return selecting([js], (value: unknown) => {
    if (value === null) return nullValue(type);
    if (type.kind === "tuple" && Array.isArray(value)) return value.map((item, i) => typed(item, type.elements[i]!));
    if (type.kind !== "object" || !isRecord(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [name, typed(item, type.attributes.get(name) ?? dynamicType)]),
    );
  });
}

/** Runs one member of a conditional's arm. In the arm that is not taken, one that fails stands for any value of `type`. */
export type Part = <T>(member: () => T, type?: Type) => T;

const tolerantly: Part = (member, type) => attempt(member, () => unknown(type));

export const force = (arm: unknown, part: Part = (member) => member()): unknown =>
  typeof arm === "function" ? arm(part) : arm;

const FAILED = Symbol("failed");

/**
 * `condition ? a : b`, which gives the chosen arm the type that both can take. The other arm may fail.
 * With `exact`, even the type of an empty collection matters.
 */
export function cond(condition: unknown, whenTrue: unknown, whenFalse: unknown, { exact = false } = {}): unknown {
  return shallow([condition], (given) => {
    const holds = std.bool(given);
    return shallow([force(holds ? whenTrue : whenFalse)], (chosen: unknown) => {
      if (chosen === null || isValue(chosen)) return null;
      const unused = attempt(
        () => force(holds ? whenFalse : whenTrue, tolerantly),
        () => FAILED,
      );
      // No type that the other arm can turn out to have would change a string, or an empty collection.
      const isEmpty = (Array.isArray(chosen) || isRecord(chosen)) && Object.keys(chosen).length === 0;
      if (isLate(unused) && (typeof chosen === "string" || (isEmpty && !exact))) return chosen;
      return shallow([unused], (other) => {
        if (other === FAILED) return chosen;
        return partially(holds ? [chosen, other] : [other, chosen], ([a, b]) => conditional(boolValue(holds), a!, b!));
      });
    });
  });
}

/**
 * `left && right` or `left || right`, where each side is a value or a function that gives one. A side that decides the
 * result does so even if the other fails.
 */
export const logical =
  (operator: "&&" | "||") =>
  (left: unknown, right: unknown): std.Dynamic => {
    const decides = (side: std.Primitive): boolean => (std.tobool(side) === true) === (operator === "||");
    // The function stands for the left side's result, and fails again when that is asked for.
    const first = attempt(
      () => shallow([force(left)], (value) => () => value),
      (error) => () => {
        throw error;
      },
    );
    return shallow([first], (result: () => std.Primitive) => {
      if (std.can(result) && decides(result())) return operator === "||";
      return shallow([force(right)], (other) =>
        decides(other) ? operator === "||" : toPlain(binaryOperation(operator, toValue(result()), toValue(other))),
      );
    });
  };
