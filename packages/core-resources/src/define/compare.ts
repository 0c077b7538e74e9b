// Two values of one field, compared by the rules on its builders.
import { isDeepStrictEqual } from "node:util";
import { isKnown, unknown, type Value } from "@iac-interop/core-values";
import { children, equals, mapChildren, nullValue, stepKey, type Path } from "@iac-interop/core-values/internal";
import { toPlain } from "./plain.ts";
import { nestedObject } from "./schema.ts";
import { memberShape, type Shape } from "./shape.ts";

type Step = Path[number];

/** The shape of a field or an element. A dynamic value has none for its parts. */
function shapeAt(shape: Shape, step: Step): Shape | undefined {
  if (shape.fields) return shape.fields.find(({ terraform }) => terraform === stepKey(step));
  return shape.members && memberShape(shape, stepKey(step));
}

const indexes = new WeakMap<Value, Map<string | number, Value>>();

function find(value: Value | undefined, step: Step): Value | undefined {
  if (!value) return undefined;
  if (!indexes.has(value)) indexes.set(value, new Map(children(value).map(([at, item]) => [stepKey(at), item])));
  return indexes.get(value)!.get(stepKey(step));
}

/** A field or an element, or null if the value lacks it. */
export const partOf = (value: Value, step: Step): Value => find(value, step) ?? nullValue();

/** The fields or elements that any of these values has. */
export function partsOf(shape: Shape, ...values: Value[]): { step: Step; shape: Shape }[] {
  const steps = new Map(values.flatMap((value) => children(value).map(([step]) => [stepKey(step), step] as const)));
  return [...steps.values()].flatMap((step) => {
    const inner = shapeAt(shape, step);
    return inner ? [{ step, shape: inner }] : [];
  });
}

function mapParts(value: Value, shape: Shape, change: (item: Value, inner: Shape, step: Step) => Value): Value {
  return mapChildren(value, (item, step) => {
    const inner = shapeAt(shape, step);
    return inner ? change(item, inner, step) : item;
  });
}

const isCollection = ({ builder: { kind } }: Shape): boolean => kind === "list" || kind === "set" || kind === "map";

/**
 * Whether two known values mean the same. Null stands for a field's default. In a result, an empty collection also
 * stands for null, as it does in most APIs, and a dynamic value may have lost its exact type on the way through the handler.
 */
export function isSame(a: Value, b: Value, shape: Shape, where?: "in a result"): boolean {
  if (!isKnown(a) || !isKnown(b)) return false;
  if (equals(a, b) || (a.isNull && b.isNull)) return true;
  const plain = (): [never, never] => [toPlain(a, shape) as never, toPlain(b, shape) as never];
  const { rules, defaultValue, kind } = shape.builder;
  if (a.isNull || b.isNull) {
    if (defaultValue) return isDeepStrictEqual(...plain());
    return !!where && isCollection(shape) && children(a).length + children(b).length === 0;
  }
  if (rules.equalWhen?.(...plain())) return true;
  if (!shape.fields && !shape.members) return !!where && isDeepStrictEqual(...plain());
  if (!shape.fields && children(a).length !== children(b).length) return false;
  if (kind !== "set")
    return partsOf(shape, a, b).every(({ step, shape: inner }) =>
      isSame(partOf(a, step), partOf(b, step), inner, where),
    );
  const unmatched = children(b).map(([, item]) => item);
  return children(a).every(([, item]) => {
    const at = unmatched.findIndex((other) => isSame(item, other, shape.members![0]!, where));
    return at >= 0 && unmatched.splice(at, 1);
  });
}

/**
 * What `read` found, with the stored spelling of each part that means the same. An output that was null does become an
 * empty collection, since no configuration has a spelling for it.
 */
export function keepSpelling(stored: Value, found: Value, shape: Shape, isInput: boolean): Value {
  const fillsIn = stored.isNull && (!isInput || shape.builder.defaultValue || shape.builder.rules.computed);
  if (fillsIn) return found;
  if (isSame(stored, found, shape, isInput ? "in a result" : undefined)) return stored;
  if (shape.builder.kind === "set") return found;
  return mapParts(found, shape, (item, inner, step) => {
    const before = find(stored, step);
    return before ? keepSpelling(before, item, inner, isInput) : item;
  });
}

/**
 * The value to plan for an input. Terraform lets a plan differ from the configuration only at an attribute, which may
 * keep its whole `prior` value as a set of blocks may, or take any value if it is computed and not set. `prior` is undefined in a new object.
 */
export function planInput(given: Value, prior: Value | undefined, shape: Shape): Value {
  if (given.isNull) return shape.builder.rules.computed ? (prior ?? unknown(shape.type)) : given;
  const object = shape.builder.kind === "set" ? undefined : nestedObject(shape);
  const before = prior?.isNull ? undefined : prior;
  const planFields = (value: Value, old: Value | undefined): Value =>
    mapParts(value, object!, (item, inner, step) => planInput(item, find(old, step), inner));
  function planElement(item: Value, step: Step): Value {
    if (shape.builder.kind === "map") return planFields(item, find(before, step));
    // A position says nothing of which element it is, so the server's values are kept only for one that is unchanged.
    const old = find(before, step);
    const kept = planFields(item, old);
    return old && isSame(old, kept, object!) ? kept : planFields(item, undefined);
  }
  const planned = !object ? given : object === shape ? planFields(given, before) : mapChildren(given, planElement);
  const mayKeep = !shape.block || shape.builder.kind === "set";
  return before && mayKeep && isSame(before, planned, shape) ? before : planned;
}

/** A planned input, with each unknown in it taken from a handler's result, or null if that has none. */
export function fillComputed(planned: Value, result: Value | undefined, shape: Shape): Value {
  if (!planned.known) return result ?? nullValue(shape.type);
  if (isKnown(planned)) return planned;
  return mapParts(planned, shape, (item, inner, step) => fillComputed(item, find(result, step), inner));
}

const holdsWriteOnly = ({ builder, fields, members }: Shape): boolean =>
  !!builder.rules.writeOnly || (fields ?? members ?? []).some(holdsWriteOnly);

/** A value with each write-only part taken from `source`, or null if there is no source. */
export function writeOnlyFrom(source: Value | undefined, value: Value, shape: Shape): Value {
  if (shape.builder.rules.writeOnly) return source ?? nullValue(shape.type);
  if (!holdsWriteOnly(shape)) return value;
  return mapParts(value, shape, (item, inner, step) => writeOnlyFrom(find(source, step), item, inner));
}

export const hasReplaceRule = ({ builder, fields, members }: Shape): boolean =>
  !!builder.rules.replaceWhen || (fields ?? members ?? []).some(hasReplaceRule);

/** Whether a `.replaceWhen()` in the shape takes this change. An unknown may be any change. */
export function replaces(before: Value, after: Value, shape: Shape): boolean {
  if (!hasReplaceRule(shape) || isSame(before, after, shape)) return false;
  const test = shape.builder.rules.replaceWhen;
  if (!after.known || (test && !isKnown(after))) return true;
  if (test?.(toPlain(before, shape) as never, toPlain(after, shape) as never)) return true;
  if (shape.builder.kind !== "set")
    return partsOf(shape, before, after).some(({ step, shape: inner }) =>
      replaces(partOf(before, step), partOf(after, step), inner),
    );
  // An element of a set never changes: one goes, and another comes.
  const element = shape.members![0]!;
  const only = (here: Value, there: Value): Value[] =>
    children(here)
      .map(([, item]) => item)
      .filter((item) => !children(there).some(([, other]) => isSame(item, other, element)));
  return (
    only(before, after).some((item) => replaces(item, nullValue(), element)) ||
    only(after, before).some((item) => replaces(nullValue(), item, element))
  );
}
