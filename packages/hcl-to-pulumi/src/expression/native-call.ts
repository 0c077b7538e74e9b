import { collectionType } from "@iac-interop/core-values/internal";
import { either, operand, opened, pinned, receiver, type Code } from "../code/code.ts";
import { isExact, type Scope } from "../scope.ts";
import {
  arrayOf,
  BOOL,
  elementOf,
  holdsInstances,
  holdsOutputs,
  INTEGER,
  members,
  isContainer,
  isSolid,
  join,
  joinAll,
  notNull,
  STRING,
  timed,
  type ArrayShape,
  type RecordShape,
  type Shape,
} from "../shape/shape.ts";
import { agree, agreeAll, commonType, holdsAny } from "../shape/terraform-type.ts";
import { index } from "./access.ts";
import { asData, boolCode, convertTo } from "./conversion.ts";
import { asSecret, callText, lift } from "./late.ts";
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
  if (isExact(scope) && !maps.some((arg) => arg.members !== undefined)) return undefined;
  const shape = merged(shapes);
  // TypeScript refuses a key that a later member is sure to overwrite.
  const keys = shapes.flatMap((each) => [...((each as RecordShape).fields?.keys() ?? [])]);
  const distinct = new Set(keys).size === keys.length;
  const parts = maps.map((arg) =>
    distinct && arg.members !== undefined ? arg.members : `...${operand(pinned(arg))},`,
  );
  const code = either(
    `{${maps.some((arg) => arg.text.startsWith("{\n")) ? "\n" : ""}${parts.join("").trimStart()}}`,
    shape,
    maps,
  );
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

const natives: Record<string, Native> = {
  length(scope, [of]) {
    // A cast would be longer than the call.
    if (!isContainer(of!.shape) || (of!.vague && !holdsInstances(of!.shape))) return undefined;
    return lift(scope, [of!], (plain) => {
      const text =
        plain.shape.kind === "array" ? `${receiver(plain)}.length` : `Object.keys(${receiver(plain)}).length`;
      return { text, shape: INTEGER, total: plain.total && !plain.shape.nullable, hint: "length" };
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
    const givesTuple = args.some((arg) => arg.members !== undefined) || elements.some(holdsInstances);
    if (elements.some(holdsInstances) ? !agreeAll(elements) : !givesTuple && (isExact(scope) || !agreeAll(elements)))
      return undefined;
    const text = `[${args.map((arg) => arg.members ?? `...${receiver(arg)},`).join("")}]`;
    return {
      ...either(text, arrayOf(givesTuple ? "tuple" : "mixed", joinAll(elements)), args),
      total: args.every((arg) => arg.total && !arg.shape.nullable),
    };
  },

  flatten(_, [list]) {
    const { shape } = list!;
    if (shape.kind !== "array" || !isSolid(shape) || shape.element.kind !== "array" || !isSolid(shape.element))
      return undefined;
    const { element } = shape.element;
    if (element.kind === "array" || element.kind === "any") return undefined;
    return { text: `${receiver(opened(list!))}.flat()`, shape: arrayOf("tuple", element) };
  },

  contains(_, [list, item]) {
    if (!isStrings(list!.shape) || !isSolidString(item!.shape)) return undefined;
    return { text: `${receiver(list!)}.includes(${item!.text})`, shape: BOOL, total: list!.total && item!.total };
  },

  join(_, [separator, list, ...more]) {
    if (!list || more.length > 0 || !isStrings(list.shape) || !isSolidString(separator!.shape)) return undefined;
    return { text: `${receiver(list)}.join(${separator!.text})`, shape: STRING, total: list.total && separator!.total };
  },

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
      ...either(`${found.optional} ?? ${operand(fallback)}`, join(found.shape, fallback.shape), [found, fallback]),
      total: true,
    };
  },

  coalesce(_, args) {
    // Strings are left out, since Terraform skips an empty one too.
    const shapes = args.map((arg) => arg.shape);
    const last = args.at(-1);
    const plain = shapes.every((shape) => shape.timing === "now" && (shape.kind === "number" || shape.kind === "bool"));
    if (
      !last ||
      last.shape.nullable ||
      !plain ||
      !agreeAll(shapes) ||
      !args.slice(0, -1).every((arg) => arg.shape.nullable && /^[\w$.]+$/.test(arg.text))
    )
      return undefined;
    return either(args.map(operand).join(" ?? "), notNull(joinAll(shapes)), args);
  },

  tolist: (_, [value]) => withKnownElement("list", value!),
  tomap: (_, [value]) => withKnownElement("map", value!),

  // These three keep resources as they are, so that their members stay typed.
  values(scope, [map]) {
    const { shape } = map!;
    if (shape.kind !== "record" || !holdsInstances(shape)) return undefined;
    return lift(scope, [map!], (plain) => ({
      text: callText("elements", [opened(plain)]),
      shape: arrayOf("tuple", shape.element),
      hint: map!.hint,
    }));
  },

  keys(scope, [map]) {
    if (map!.shape.kind !== "record" || !holdsInstances(map!.shape)) return undefined;
    return lift(scope, [map!], (plain) => ({
      text: `${callText("entries", [opened(plain)])}.map(([key]) => key)`,
      shape: arrayOf("tuple", STRING),
    }));
  },

  element(scope, [list, position]) {
    const { shape } = list!;
    if (shape.kind !== "array" || !holdsInstances(shape) || holdsAny(shape)) return undefined;
    return lift(scope, [list!, asData(scope, position!)], (items, at) => ({
      text: callText("element", [opened(items!), at!]),
      shape: shape.element,
      vague: at!.shape.kind !== "number",
    }));
  },

  sensitive: (scope, [value]) => asSecret(asData(scope, value!)),

  issensitive(scope, [value]) {
    const data = asData(scope, value!);
    return data.shape.timing === "now" && data.total
      ? boolCode(false)
      : { text: callText("issensitive", [data]), shape: timed(BOOL, "maybe") };
  },
};

export function nativeCall(scope: Scope, name: string, args: readonly Code[]): Code | undefined {
  return Object.hasOwn(natives, name) ? natives[name]!(scope, args) : undefined;
}
