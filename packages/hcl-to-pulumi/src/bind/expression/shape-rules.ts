import { collectionType, dynamicType } from "@iac-interop/core-values/internal";
import {
  ANY,
  arrayOf,
  type ArrayShape,
  BOOL,
  elementOf,
  holdsOutputs,
  INTEGER,
  isContainer,
  isInteger,
  isMapOfPrimitives,
  isPrimitive,
  isSolid,
  join,
  joinAll,
  members,
  notNull,
  NULL,
  NUMBER,
  objectOf,
  OPAQUE,
  orNull,
  recordOf,
  resolved,
  type Shape,
  STRING,
  timed,
  tupleOf,
} from "../shape/shape.ts";
import { agree, agreeAll, converted, holdsAny, isUniform, unified } from "../shape/terraform-type.ts";
import { sameType } from "../shape/typescript-type.ts";

// What each function gives whose result depends on its arguments' shapes.

export interface Result {
  readonly shape: Shape;
  /** It waits for every Output in its arguments. Otherwise the shape already says what is late. */
  readonly strict?: boolean;
  /** TypeScript infers this very shape. */
  readonly precise?: boolean;
  /** TypeScript would infer another type, as it does not know Terraform's conversions. */
  readonly untyped?: boolean;
}
type Rule = (args: readonly Shape[], spread: boolean) => Result;

/** For a function that passes members on, and so waits only for these arguments themselves. */
function after(args: readonly Shape[], shape: Shape): Result {
  return { shape: args.some((arg) => arg.timing !== "now") ? timed(shape, "maybe") : shape };
}

/** For one that passes members on where it can, and else waits for all that is in its arguments. */
function afterAll(args: readonly Shape[], shape: Shape): Result {
  return { shape: args.some(holdsOutputs) ? timed(shape, "maybe") : shape };
}

/** What the members of these containers become when they are given one type. */
function commonElement(containers: readonly Shape[]): Shape {
  const parts = containers.flatMap((shape) =>
    isUniform(shape)
      ? [elementOf(shape)]
      : isContainer(shape)
        ? [...members(shape), ...members(shape)]
        : [elementOf(shape)],
  );
  return unified(parts);
}

export function merged(maps: readonly Shape[], spread = false): Shape {
  const given = maps.filter((shape) => shape.kind !== "never");
  const fixed = given.map((shape) =>
    shape.kind === "record" && !shape.nullable && !spread ? shape.fields : undefined,
  );
  if (fixed.every((fields) => fields !== undefined)) return objectOf(new Map(fixed.flatMap((fields) => [...fields])));
  return recordOf("mixed", joinAll(given.map(elementOf)));
}

function flattened(shape: Shape): Shape {
  if (shape.kind === "any") return elementOf(shape);
  return shape.kind === "array" ? joinAll(members(shape).map(flattened)) : shape;
}

const strictArray =
  (flavor: ArrayShape["flavor"], element: (args: readonly Shape[]) => Shape): Rule =>
  (args) => ({ shape: arrayOf(flavor, resolved(element(args))), strict: true });
const ofAll = strictArray("set", commonElement);
const ofFirst = (args: readonly Shape[]): Shape => commonElement(args.slice(0, 1));

const toPrimitive =
  (shape: Shape): Rule =>
  ([value]) => ({ shape: orNull(shape, value!.nullable), strict: true });

const toCollection =
  (kind: "list" | "set" | "map"): Rule =>
  ([value]) => ({ shape: converted(value!, collectionType(kind, dynamicType)) });

const sameList: Rule = (args) => after(args, arrayOf("sequence", elementOf(args[0]!)));
const wholeIfAll: Rule = (args) => ({ shape: args.every(isInteger) ? INTEGER : NUMBER, strict: true, precise: true });

const rules: Record<string, Rule> = {
  length: (args) => ({ ...after(args, INTEGER), precise: true }),
  index: () => ({ shape: INTEGER, strict: true, precise: true }),
  range: (args) => ({ shape: arrayOf("list", args.every(isInteger) ? INTEGER : NUMBER), strict: true, precise: true }),
  min: wholeIfAll,
  max: wholeIfAll,
  keys: (args) => ({ ...after(args, arrayOf("sequence", STRING)), precise: true }),
  values: sameList,
  reverse: sameList,
  slice: sameList,
  element: (args) => after(args, elementOf(args[0]!)),
  one: (args) => after(args, join(elementOf(args[0]!), NULL)),
  merge: (args, spread) => after(args, merged(args, spread)),
  zipmap: ([keys, values]) =>
    after([holdsOutputs(keys!) ? timed(keys!, "maybe") : keys!, values!], recordOf("mixed", elementOf(values!))),
  flatten: (args) => afterAll(args, arrayOf("tuple", flattened(args[0]!))),
  coalescelist: (args) =>
    after(args, arrayOf("sequence", joinAll(args.filter((arg) => arg.kind !== "never").map(elementOf)))),
  coalesce: (args) => afterAll(args, notNull(unified(args))),
  concat(args) {
    const elements = args.map(elementOf);
    return after(
      args,
      arrayOf("sequence", agreeAll(elements) ? joinAll(elements) : join(unified(elements), joinAll(elements))),
    );
  },
  lookup([map, key, fallback]) {
    const found = elementOf(map!);
    // A map converts the default to its element type, and an object does not.
    const other =
      !fallback || agree(found, fallback)
        ? fallback
        : isMapOfPrimitives(map!)
          ? {
              ...found,
              nullable: fallback.nullable,
              timing: fallback.timing === "now" ? ("now" as const) : ("maybe" as const),
            }
          : join(OPAQUE, fallback);
    return after([map!, key!], other ? join(found, other) : found);
  },
  nonsensitive: ([value]) => ({ shape: value!.timing === "now" ? value! : timed(value!, "maybe") }),
  tostring: toPrimitive(STRING),
  tonumber: toPrimitive(NUMBER),
  tobool: toPrimitive(BOOL),
  tolist: toCollection("list"),
  toset: toCollection("set"),
  tomap: toCollection("map"),
  distinct: strictArray("list", ofFirst),
  matchkeys: strictArray("list", ofFirst),
  chunklist: strictArray("list", (args) => arrayOf("list", ofFirst(args))),
  setunion: ofAll,
  setintersection: ofAll,
  setsubtract: ofAll,
  setproduct: (args, spread) =>
    strictArray("mixed", () =>
      spread ? arrayOf("tuple", ofFirst(args)) : tupleOf(args.map((arg) => commonElement([arg]))),
    )(args, spread),
};

/**
 * The helpers' signatures carry an element type from the arguments to the result. That is right when every argument
 * has the result's own members, and only then may TypeScript be left to infer.
 */
function checked(name: string, rule: Rule): Rule {
  const carried = CARRIES.get(name);
  if (!carried) return rule;
  return (args, spread) => {
    const result = rule(args, spread);
    const [given, wanted] = carried(args, result.shape);
    const isSame = given.every(
      (shape) => sameType(join(shape, wanted), wanted) && !(holdsAny(wanted) && !holdsAny(shape)),
    );
    const alike = given.every((shape) => sameType(shape, wanted));
    return {
      ...result,
      // Dynamic values and Outputs take the open signature anyway.
      untyped: !isSame && !given.some((shape) => shape.kind === "any" || shape.timing !== "now"),
      precise: alike && !spread && args.every((arg) => isSolid(arg) && !holdsOutputs(arg) && !isOddlyTyped(arg)),
    };
  };
}

/** TypeScript may see a literal's members one by one, each with its own literal type, where the shape has only what they share. */
const isOddlyTyped = (shape: Shape): boolean =>
  shape.kind === "any" ||
  members(shape).some((each) => isContainer(each) || (isPrimitive(each) && each.literal)) ||
  (isContainer(shape) && members(shape).length === 0);

type Carrier = (args: readonly Shape[], result: Shape) => [readonly Shape[], Shape];
const membersOfFirst: Carrier = ([first], result) => [isContainer(first!) ? members(first) : [ANY], elementOf(result)];
const membersOfAll: Carrier = (args, result) => [
  args.flatMap((arg) => (isContainer(arg) ? members(arg) : [ANY])),
  elementOf(result),
];
const oneOfFirst: Carrier = ([first], result) => [isContainer(first!) ? members(first) : [ANY], result];

const CARRIES = new Map<string, Carrier>([
  ...["values", "reverse", "slice", "tolist", "toset", "distinct"].map((name) => [name, membersOfFirst] as const),
  ...["setunion", "setintersection", "setsubtract"].map((name) => [name, membersOfAll] as const),
  ["element", oneOfFirst],
  ["coalesce", (args, result) => [args.map((arg) => ({ ...arg, nullable: result.nullable })), result]],
]);

/** Whether a helper's TypeScript signature says more of its result than Terraform's does. */
export const carriesTypes = (name: string): boolean => CARRIES.has(name) || /^(keys|nonsensitive)$/.test(name);

export const shapeRules: ReadonlyMap<string, Rule> = new Map(
  Object.entries(rules).map(([name, rule]) => [name, checked(name, rule)]),
);
