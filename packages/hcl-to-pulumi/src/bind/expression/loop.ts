import type { For, Splat } from "@iac-interop/hcl/internal";
import * as js from "../../tree/build.ts";
import { camel, singular } from "../../tree/names.ts";
import type { Expr, Node, Sym } from "../../tree/nodes.ts";
import { keyOf, same, some, uses } from "../../tree/visit.ts";
import { cast, type Code, named, opened, pinned, receiver, symbolOf } from "../code.ts";
import { bind, isExact, type Scope } from "../scope.ts";
import {
  ANY,
  arrayOf,
  elementOf,
  hasAtMostOne,
  holdsInstances,
  INTEGER,
  isContainer,
  isSequence,
  isSolid,
  lateIf,
  makeOpaque,
  OPAQUE,
  recordOf,
  type Shape,
  STRING,
  timed,
} from "../shape/shape.ts";
import { holdsAny, typeOfShape } from "../shape/terraform-type.ts";
import { compileCondition, ternary } from "./conditional.ts";
import { asData, convertTo, need } from "./conversion.ts";
import { compile, compileData } from "./expression.ts";
import { lift, shallowCall } from "./late.ts";
import { unordered } from "./native-call.ts";
import { objectCode } from "./literal.ts";
import { assuming } from "./narrowing.ts";

/** One round of a loop: what it gives, and whether it counts. */
interface Round {
  readonly value: Code;
  readonly condition?: Code | undefined;
}

/** An array of what `build` gives for each element, in Terraform's order: by position, or by key. */
export function iterate(
  scope: Scope,
  source: Code,
  names: { key: Sym; value: Sym },
  build: (key: Code, value: Code) => Round,
): Code {
  return lift(scope, [source], (given) => {
    const plain = given.shape.kind === "instance" ? asData(scope, given) : given;
    const { shape } = plain;
    const value = named(names.value, elementOf(shape));
    const flavor = isContainer(shape) ? shape.flavor : undefined;
    const keyShape =
      shape.kind === "record" ? STRING : isSequence(shape) ? INTEGER : makeOpaque([shape]) ? OPAQUE : ANY;
    const key = flavor === "set" ? value : named(names.key, keyShape);
    const round = build(key, value);
    const isUsed = (symbol: Sym): boolean =>
      [round.value, round.condition].some((part) => part && uses(part.node, symbol));
    const usesKey = key !== value && isUsed(names.key);
    const open =
      isContainer(shape) || shape.kind === "any"
        ? opened(plain)
        : cast({ ...plain, node: js.as(plain, js.namedType("unknown")) }, ANY);

    const total =
      plain.total && isContainer(shape) && !shape.nullable && round.value.total && (round.condition?.total ?? true);
    function over(items: Expr, inAnyOrder: Expr | undefined, parameters: readonly Expr[], isFresh: boolean): Code {
      const code = collect(items, parameters, round, isFresh);
      if (code.shape.timing !== "now") return code;
      const atMostOne = hasAtMostOne(shape);
      const other = inAnyOrder && collect(inAnyOrder, parameters, round, isFresh).node;
      return { ...code, shape: { ...code.shape, atMostOne } as Shape, total, unordered: other };
    }

    if (shape.kind === "array" && usesKey && keyShape === INTEGER)
      return over(receiver(open), undefined, [value.node, key.node], false);
    if (shape.kind === "array" && !usesKey) return over(receiver(open), open.unordered, [value.node], false);
    if (!usesKey) return over(js.helper("elements", open), unordered("values", open), [value.node], true);
    const pair = isUsed(names.value) ? js.array(key, value) : js.array(key);
    return over(js.helper("entries", open), unordered("entries", open), [pair], true);
  });
}

const testsNull = (node: Node): boolean =>
  node.kind === "binary" && node.right.kind === "literal" && node.right.value === null;

/** `isFresh` says that `items` is a new, plain array, which stands for a tuple as it is. */
function collect(items: Expr, parameters: readonly Expr[], { value, condition }: Round, isFresh: boolean): Code {
  const result = { shape: arrayOf("tuple", value.shape), vague: value.vague };
  const each = (body: Code | Expr): Expr => js.arrow(parameters, body);
  const mapped = (list: Expr, mayStay: boolean): Expr =>
    mayStay && same(value.node, parameters[0]!) ? list : js.method(list, "map", each(value));
  if (!condition) return { ...result, node: mapped(items, isFresh) };
  if (condition.shape.timing !== "now")
    return {
      node: js.helper("select", items, each(condition), each(value)),
      shape: timed(result.shape, "maybe"),
      vague: true,
    };
  // A filter would renumber the elements, and hide from TypeScript what its test has proved.
  if (parameters.length > 1 || some(condition.node, testsNull))
    return {
      ...result,
      node: js.method(items, "flatMap", each(js.conditional(condition, js.array(value), js.array()))),
    };
  return { ...result, node: mapped(js.method(items, "filter", each(condition)), true) };
}

/** The parameter for a key that the source gives no name. */
const UNNAMED: Sym = { name: "_key" };

/** `iterate`, under the names that a `for` gives. */
export function mapOver(
  scope: Scope,
  source: Code,
  { keyName, valueName }: Pick<For, "keyName" | "valueName">,
  build: (inner: Scope) => Round,
): Code {
  // A name that hides an outer one gets another identifier, since generated code may still need the outer.
  const take = (name: string, role: string): Sym =>
    scope.names.take(
      `for ${keyName === valueName ? role : ""} ${name} ${scope.bound.has(name) && keyOf(scope.bound.get(name)!.node)}`,
      camel(name),
      camel(name, role),
    );
  const names = { value: take(valueName, "item"), key: keyName === undefined ? UNNAMED : take(keyName, "key") };
  return iterate(scope, source, names, (key, value) => build(bind(bind(scope, keyName, key), valueName, value)));
}

export function compileFor(outer: Scope, expression: For): Code {
  const scope = { ...outer, secret: false };
  const source = compile(scope, expression.collection);
  let entry: Entry | undefined;
  const rows = mapOver(scope, source, expression, (bound) => {
    const condition = expression.condition && compileCondition(bound, expression.condition);
    const inner =
      expression.condition && condition?.shape.timing === "now" ? assuming(bound, expression.condition, true) : bound;
    const value = compile(inner, expression.value);
    if (!expression.key) return { value, condition };
    const key = need(inner, compileData(inner, expression.key), "string");
    const [givenKey, givenValue] = [expression.keyName, expression.valueName].map((name) => bound.bound.get(name!));
    entry = { key, value, condition, givenKey, givenValue: givenValue! };
    return { value: { node: js.array(key, value), shape: ANY, vague: value.vague }, condition };
  });
  return entry ? objectOfRows(scope, expression, source, rows, entry) : rows;
}

/** One round of a `for` that makes an object, with what its two names stand for. */
interface Entry extends Round {
  readonly key: Code;
  readonly givenKey: Code | undefined;
  readonly givenValue: Code;
}

function objectOfRows(scope: Scope, expression: For, source: Code, rows: Code, entry: Entry): Code {
  const { key, value, condition, givenKey, givenValue } = entry;
  const shape = recordOf("object", expression.group ? arrayOf("tuple", value.shape) : value.shape);
  // TypeScript takes a pair inside `flatMap` for a plain array.
  const isFlattened =
    rows.node.kind === "call" && rows.node.callee.kind === "member" && rows.node.callee.key === "flatMap";
  const vague = rows.vague || isFlattened;
  const readsAny = (code: Code, ...names: Code[]): boolean => names.some((name) => uses(code.node, symbolOf(name)));

  // A map's own keys cannot come twice, and their order does not show in an object.
  if (
    givenKey &&
    same(key.node, givenKey.node) &&
    source.shape.kind === "record" &&
    rows.unordered &&
    !expression.group
  ) {
    const isAllOrNothing = condition?.total && !readsAny(condition, givenKey, givenValue);
    const isForEach = "forEach" in scope.declaration && scope.declaration.forEach === expression;
    // Any other use could tell the map from the object that the `for` makes of it.
    if (isAllOrNothing && isForEach && source.total && same(value.node, givenValue.node))
      return ternary(scope, condition, source, objectCode(new Map()));
    if (condition || readsAny(value, givenKey))
      return { node: js.method(js.builtIn("Object"), "fromEntries", rows.unordered), shape, vague };
  }
  const code = shallowCall(expression.group ? "group" : "object", [rows], lateIf(shape, key.shape.timing !== "now"));
  return { ...code, vague: vague || code.shape.timing !== "now" };
}

/** `source[*].a`. What is no sequence counts as a sequence of one, and null as one of none. */
export function compileSplat(scope: Scope, { source: expression, each }: Splat): Code {
  const source = compile(scope, expression);
  const name = scope.names.take(`item of ${keyOf(source.node)}`, ...itemNames(source));
  const build = (item: Code): Code => compile({ ...scope, splatItem: item }, each);
  return lift(scope, [source], (plain) => {
    const { shape } = plain;
    if (shape.kind !== "array") {
      const item = build(named(name, shape.kind === "any" ? elementOf(shape) : { ...shape, nullable: false }));
      const node = js.helper("splat", pinned(plain), js.arrow([js.ref(name)], item));
      return { node, shape: arrayOf(isSolid(shape) ? "tuple" : "mixed", item.shape), vague: item.vague };
    }
    const mapped = iterate(scope, plain, { key: UNNAMED, value: name }, (_, item) => ({ value: build(item) }));
    if (shape.flavor === "tuple" || !isExact(scope) || holdsInstances(mapped.shape))
      return { ...mapped, hint: "items" };
    const list = typeOfShape(mapped.shape);
    if ((shape.flavor === "list" || shape.flavor === "set") && !holdsAny(mapped.shape)) return convertTo(mapped, list);
    const item = build(named(name, shape.element));
    return {
      node: js.helper("splat", opened(plain), js.arrow([js.ref(name)], item)),
      shape: mapped.shape,
      vague: true,
    };
  });
}

/** `publicSubnets` gives `subnet`, then `publicSubnet`. */
export function itemNames({ hint }: Code): string[] {
  if (!hint) return ["item"];
  const one = singular(hint);
  return [camel(/[A-Z]?[a-z0-9]*$/.exec(one)![0] || one), one, `${one}Item`];
}
