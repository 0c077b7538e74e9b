import { collectionType } from "@iac-interop/core-values/internal";
import * as js from "../../tree/build.ts";
import type { Expr, Item } from "../../tree/nodes.ts";
import { helperArguments, isPath } from "../../tree/visit.ts";
import { type Code, either, opened, pinned, receiver, writtenMembers } from "../code.ts";
import { isExact, type Scope } from "../scope.ts";
import {
  arrayOf,
  type ArrayShape,
  BOOL,
  elementOf,
  holdsInstances,
  holdsOutputs,
  INTEGER,
  isContainer,
  isDynamic,
  isInteger,
  isSolid,
  join,
  joinAll,
  members,
  notNull,
  type RecordShape,
  type Shape,
  STRING,
  timed,
} from "../shape/shape.ts";
import { agree, agreeAll, commonType, holdsAny } from "../shape/terraform-type.ts";
import { index } from "./access.ts";
import { asData, boolCode, convertTo } from "./conversion.ts";
import { asSecret, lift } from "./late.ts";
import { ANY_TEXT, inNormalForm } from "./normal-form.ts";
import { merged } from "./shape-rules.ts";

/** Gives JavaScript for a call where the shapes prove that it means the same, and undefined elsewhere. */
type Native = (scope: Scope, args: readonly Code[]) => Code | undefined;

const isSolidString = (shape: Shape): boolean => shape.kind === "string" && isSolid(shape);
const isStrings = (shape: Shape): boolean => shape.kind === "array" && isSolid(shape) && isSolidString(shape.element);

function merge(scope: Scope, args: readonly Code[]): Code | undefined {
  const maps = args.filter((arg) => arg.shape.kind !== "never");
  const shapes = maps.map((arg) => arg.shape);
  if (maps.length === 0 || !shapes.every((shape) => shape.kind === "record" && shape.timing === "now"))
    return undefined;
  if (shapes.some(holdsInstances) && !agreeAll(shapes.map(elementOf))) return undefined;
  if (isExact(scope) && !maps.some(writtenMembers)) return undefined;
  const shape = merged(shapes);
  // TypeScript refuses a key that a later member is sure to overwrite.
  const keys = shapes.flatMap((each) => [...((each as RecordShape).fields?.keys() ?? [])]);
  const distinct = new Set(keys).size === keys.length;
  const parts = maps.flatMap(
    (arg) => (distinct && writtenMembers(arg)) || [js.item(js.spread(arg.isTypedAny ? arg : pinned(arg)))],
  );
  const multiline = maps.some(({ node }) => node.kind === "object" && node.multiline);
  const code = either(js.object(parts, multiline), shape, maps);
  return { ...code, vague: code.vague || !(shape as RecordShape).fields };
}

/** At run time an Output has no type until it is known, and here it has one. */
function withKnownElement(kind: "list" | "map", value: Code): Code | undefined {
  const { shape } = value;
  const element =
    isContainer(shape) && holdsOutputs(timed(shape, "now")) && !holdsInstances(shape)
      ? commonType(members(shape))
      : undefined;
  return element && convertTo(value, collectionType(kind, element));
}

const extreme =
  (name: "min" | "max"): Native =>
  (_, args) =>
    args.length > 0 && args.every(({ shape }) => isInteger(shape) && isSolid(shape))
      ? { node: js.method(js.builtIn("Math"), name, ...args), shape: INTEGER, total: args.every((arg) => arg.total) }
      : undefined;

/** `every` and `some` stop at the element that decides, so they take a loop's callback only if no element can fail. */
const quantifier =
  (name: "every" | "some"): Native =>
  (_, [list]) => {
    const { shape, total } = list!;
    if (shape.kind !== "array" || !isSolid(shape) || shape.element.kind !== "bool" || !isSolid(shape.element))
      return undefined;
    const items = list!.unordered ?? receiver(list!);
    const node =
      total && items.kind === "call" && items.callee.kind === "member" && items.callee.key === "map"
        ? js.method(items.callee.object, name, ...items.args)
        : js.method(items, name, js.builtIn("Boolean"));
    return { node, shape: BOOL, total };
  };

/** `Object.keys(map)` and its kin, where they give what Terraform does but for the order. */
export function unordered(name: "keys" | "values" | "entries", map: Code): Expr | undefined {
  const isPlain = map.shape.kind === "record" && isSolid(map.shape);
  return isPlain ? js.method(js.builtIn("Object"), name, name === "keys" ? map : opened(map)) : undefined;
}

const natives: Record<string, Native> = {
  length(scope, [of]) {
    if (of!.unordered) return { node: js.member(of!.unordered, "length"), shape: INTEGER, total: of!.total };
    // A cast would be longer than the call.
    const isMatches = helperArguments(of!.node, "regexall") && isSolid(of!.shape);
    if (isMatches) return { node: js.member(of!, "length"), shape: INTEGER };
    if (!isContainer(of!.shape) || (of!.vague && !holdsInstances(of!.shape))) return undefined;
    return lift(scope, [of!], (plain) => {
      const list =
        plain.shape.kind === "array" ? receiver(plain) : js.method(js.builtIn("Object"), "keys", receiver(plain));
      return {
        node: js.member(list, "length"),
        shape: INTEGER,
        total: plain.total && !plain.shape.nullable,
        hint: "length",
      };
    });
  },

  merge,

  concat(scope, args) {
    const shapes = args.map((arg) => arg.shape as ArrayShape);
    if (
      args.length === 0 ||
      !shapes.every((shape) => shape.kind === "array" && shape.timing === "now" && shape.flavor !== "set")
    )
      return undefined;
    const elements = shapes.map((shape) => shape.element);
    const givesTuple = args.some(writtenMembers) || elements.some(holdsInstances);
    if (elements.some(holdsInstances) ? !agreeAll(elements) : !givesTuple && (isExact(scope) || !agreeAll(elements)))
      return undefined;
    const items = args.flatMap(
      (arg) => (writtenMembers(arg) as Item[] | undefined) ?? js.item(js.spread(receiver(arg))),
    );
    return {
      ...either({ kind: "array", items }, arrayOf(givesTuple ? "tuple" : "sequence", joinAll(elements)), args),
      total: args.every((arg) => arg.total && !arg.shape.nullable),
    };
  },

  flatten(_, [list]) {
    const { shape } = list!;
    if (shape.kind !== "array" || !isSolid(shape)) return undefined;
    if (isDynamic(shape.element) && !holdsOutputs(shape)) {
      const node = js.method(receiver(opened(list!)), "flat", js.builtIn("Infinity"));
      return { node, shape: arrayOf("tuple", shape.element), total: list!.total };
    }
    if (shape.element.kind !== "array" || !isSolid(shape.element)) return undefined;
    const { element } = shape.element;
    if (element.kind === "array" || element.kind === "any") return undefined;
    return { node: js.method(receiver(opened(list!)), "flat"), shape: arrayOf("tuple", element) };
  },

  contains(_, [list, item]) {
    if (!isStrings(list!.shape) || !isSolidString(item!.shape)) return undefined;
    return {
      node: js.method(list!.unordered ?? receiver(list!), "includes", item!),
      shape: BOOL,
      total: list!.total && item!.total,
    };
  },

  join(_, [separator, list, ...more]) {
    if (!list || more.length > 0 || !isStrings(list.shape) || !isSolidString(separator!.shape)) return undefined;
    const node = js.method(receiver(list), "join", separator!);
    return {
      node: inNormalForm(node, [ANY_TEXT, separator!, ANY_TEXT]),
      shape: STRING,
      total: list.total && separator!.total,
    };
  },

  split(scope, [separator, text]) {
    // With no separator Terraform gives code points, and JavaScript halves of some.
    if (
      typeof separator!.literal !== "string" ||
      !separator!.literal ||
      !isSolidString(text!.shape) ||
      text!.vague ||
      isExact(scope)
    )
      return undefined;
    return {
      node: js.method(receiver(text!), "split", separator!),
      shape: arrayOf("list", STRING),
      total: text!.total,
    };
  },

  min: extreme("min"),
  max: extreme("max"),
  alltrue: quantifier("every"),
  anytrue: quantifier("some"),

  lookup(scope, [map, key, fallback, ...more]) {
    const { shape } = map!;
    if (!fallback || more.length > 0 || (shape.kind !== "record" && shape.kind !== "any")) return undefined;
    const found = index(scope, map!, key!);
    if (found.total) return found;
    if (shape.kind === "record" && shape.fields && typeof key!.literal === "string" && isSolid(shape) && map!.total)
      return fallback;
    const keepsNull = fallback.literal === null || (!found.shape.nullable && agree(found.shape, fallback.shape));
    if (!map!.total || found.optional === undefined || !keepsNull || !fallback.total) return undefined;
    // A null map is an error, which only a `try` can tell from the default.
    if (scope.guard && shape.nullable) return undefined;
    return {
      ...either(js.binary("??", found.optional, fallback), join(found.shape, fallback.shape), [found, fallback]),
      total: true,
    };
  },

  coalesce(scope, args) {
    // Strings are left out, since Terraform skips an empty one too.
    const shapes = args.map((arg) => arg.shape);
    const last = args.at(-1);
    const plain = shapes.every(
      (shape) =>
        shape.timing === "now" &&
        (shape.kind === "number" ||
          shape.kind === "bool" ||
          (isContainer(shape) && !holdsOutputs(shape) && !isExact(scope))),
    );
    if (
      !last ||
      last.shape.nullable ||
      !plain ||
      !agreeAll(shapes) ||
      !args.slice(0, -1).every((arg) => arg.shape.nullable && isPath(arg.node))
    )
      return undefined;
    return either(js.binary("??", ...args), notNull(joinAll(shapes)), args);
  },

  tolist: (_, [value]) => withKnownElement("list", value!),
  tomap: (_, [value]) => withKnownElement("map", value!),

  // These three keep resources as they are, so that their members stay typed.
  values(scope, [map]) {
    const { shape } = map!;
    if (shape.kind !== "record" || !(holdsInstances(shape) || (isSolid(shape) && !isExact(scope)))) return undefined;
    return lift(scope, [map!], (plain) => ({
      node: js.helper("elements", opened(plain)),
      shape: arrayOf(shape.flavor === "object" ? "tuple" : "sequence", shape.element),
      unordered: unordered("values", plain),
      total: plain.total && !shape.nullable,
      hint: map!.hint,
    }));
  },

  keys(scope, [map]) {
    if (map!.shape.kind !== "record" || !holdsInstances(map!.shape)) return undefined;
    const key = js.ref(scope.names.take("each key", "key", "name"));
    return lift(scope, [map!], (plain) => ({
      node: js.method(js.helper("entries", opened(plain)), "map", js.arrow([js.array(key)], key)),
      shape: arrayOf("tuple", STRING),
      unordered: unordered("keys", plain),
    }));
  },

  element(scope, [list, position]) {
    const { shape } = list!;
    if (shape.kind !== "array" || !holdsInstances(shape) || holdsAny(shape)) return undefined;
    return lift(scope, [list!, asData(scope, position!)], (items, at) => ({
      node: js.helper("element", opened(items!), at!),
      shape: shape.element,
      vague: at!.shape.kind !== "number",
    }));
  },

  sensitive: (scope, [value]) => asSecret(asData(scope, value!)),

  issensitive(scope, [value]) {
    const data = asData(scope, value!);
    return data.shape.timing === "now" && data.total
      ? boolCode(false)
      : { node: js.helper("issensitive", data), shape: timed(BOOL, "maybe") };
  },
};

export function nativeCall(scope: Scope, name: string, args: readonly Code[]): Code | undefined {
  return Object.hasOwn(natives, name) ? natives[name]!(scope, args) : undefined;
}
