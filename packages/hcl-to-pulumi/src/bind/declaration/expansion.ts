// `count`, `for_each` and `enabled`.
import type { Expression } from "@iac-interop/hcl";
import type { Declaration, Resource } from "@iac-interop/hcl/internal";
import * as js from "../../tree/build.ts";
import { camel, instanceNames, plural } from "../../tree/names.ts";
import type { Arrow, Expr, Statement } from "../../tree/nodes.ts";
import { isPath, uses } from "../../tree/visit.ts";
import { cast, type Code, named, opened, receiver, symbolOf } from "../code.ts";
import { numberCode } from "../constants.ts";
import { compileCondition } from "../expression/conditional.ts";
import { asData, need } from "../expression/conversion.ts";
import { compile, compileData } from "../expression/expression.ts";
import { itemNames } from "../expression/loop.ts";
import { assuming } from "../expression/narrowing.ts";
import { groupedName } from "../module/components.ts";
import { bind, type Scope, type Unit } from "../scope.ts";
import {
  ANY,
  arrayOf,
  elementOf,
  INTEGER,
  isContainer,
  isSolid,
  mapMembers,
  orNull,
  recordOf,
  type Shape,
  STRING,
  timed,
} from "../shape/shape.ts";
import { pairOf } from "./pair.ts";

/** One instance: the expression that makes it, and what must be checked around that. */
export interface EmittedResource {
  readonly node: Expr;
  readonly shape: Shape;
  /** The expression gives a promise. */
  readonly promised?: boolean | undefined;
  readonly before?: readonly Statement[];
  /** Statements about the instance, given its name. */
  readonly after?: ((self: Code) => Statement[]) | undefined;
}

/** `name` is the instance's name in Pulumi. */
type Make = (scope: Scope, name: Expr) => EmittedResource;

/** The name of an instance, given what stands between its brackets. */
type NameWith = (key?: string | Expr) => Expr;

/** A name in Pulumi: the module's, the block's, and the key of an instance. */
export function resourceName(unit: Unit, name: string, key?: string | Expr): Expr {
  const prefix = unit.isRoot ? [] : [unit.symbols.get("name")!, "."];
  return js.template([...prefix, name, ...(key === undefined ? [] : ["[", key, "]"])]);
}

type Repeated = Pick<Resource, "name"> & Partial<Pick<Resource, "count" | "forEach" | "enabled">>;

/** All instances of a block. Only a block with one instance leaves statements to its caller. */
export function expand(scope: Scope, block: Repeated, make: Make): EmittedResource {
  const { unit } = scope;
  const nameWith: NameWith = (key) => resourceName(unit, groupedName(scope) ?? block.name, key);
  const made = block.count
    ? counted(scope, block.count, nameWith, make)
    : block.forEach
      ? keyed(scope, block.forEach, nameWith, make)
      : undefined;
  unit.awaits ||= made?.promised === true;
  if (made) return made.promised ? { node: js.awaited(js.helper("settled", made)), shape: made.shape } : made;

  const one = make(block.enabled ? assuming(scope, block.enabled, true) : scope, nameWith());
  unit.awaits ||= one.promised === true;
  const awaited = (node: Expr): Expr => (one.promised ? js.awaited(node) : node);
  if (!block.enabled) return { ...one, node: awaited(one.node) };
  const condition = known(scope, compileCondition(scope, block.enabled));
  const instance = callback(scope, [], one);
  const node = awaited(instance.statements.length === 0 ? one.node : js.call(instance));
  return { node: js.conditional(condition, node, js.literal(null)), shape: orNull(one.shape) };
}

/** Which instances exist must be settled now, so an Output is waited for. */
function known(scope: Scope, code: Code, helper = "known"): Code {
  if (code.shape.timing === "now") return code;
  scope.unit.awaits = true;
  return {
    node: js.awaited(js.helper(helper, code)),
    shape: timed(code.shape, "now"),
    vague: code.vague,
    hint: code.hint,
  };
}

function knownKeys(scope: Scope, code: Code): Code {
  const { shape } = code;
  if (shape.timing === "now" || shape.kind === "array") return known(scope, code);
  const values =
    shape.kind === "any" ? { ...shape, deep: true } : mapMembers(shape, (member) => timed(member, "maybe"));
  return { ...known(scope, code, "knownKeys"), shape: timed(values, "now") };
}

function callback(scope: Scope, parameters: readonly Code[], { before = [], after, ...made }: EmittedResource): Arrow {
  if (!after) return js.arrow(parameters, made, before);
  const symbol = scope.names.take("self", "self");
  const self = named(symbol, made.shape);
  const statements = [...before, js.constant(symbol, made.promised ? js.awaited(made) : made), ...after(self)];
  return { ...js.arrow(parameters, self, statements), isAsync: made.promised };
}

export const unwrapped = (expression: Expression): Expression =>
  expression.kind === "parentheses" ? unwrapped(expression.expression) : expression;

const isNumber = (node: Expression, text: string): boolean => node.kind === "number" && node.text === text;

/** A count as `condition ? amount : 0`. Where it is not written so, there is no test. */
function guardedCount(scope: Scope, written: Expression): { inner: Scope; amount: Expression; test?: () => Expr } {
  const count = unwrapped(written);
  if (count.kind !== "conditional" || ![count.whenTrue, count.whenFalse].some((arm) => isNumber(arm, "0")))
    return { inner: scope, amount: count };
  const holds = isNumber(count.whenFalse, "0");
  const test = (): Expr => {
    const { node } = known(scope, compileCondition(scope, count.condition));
    return holds ? node : js.not(node);
  };
  return {
    inner: assuming(scope, count.condition, holds),
    amount: unwrapped(holds ? count.whenTrue : count.whenFalse),
    test,
  };
}

function counted(scope: Scope, written: Expression, nameWith: NameWith, make: Make): EmittedResource {
  const all = (node: Expr, { shape, promised }: EmittedResource, atMostOne = false): EmittedResource => ({
    node,
    shape: { ...arrayOf("tuple", shape), atMostOne },
    promised,
  });
  const { inner: guarded, amount, test } = guardedCount(scope, written);
  if (test && isNumber(amount, "1")) {
    const made = make(bind(guarded, "count", pairOf({ index: numberCode(0) })), nameWith("0"));
    return all(js.helper("when", test(), callback(scope, [], made)), made, true);
  }

  const index = named(scope.names.take("count.index", "index", "countIndex"), INTEGER);
  const inner = bind(guarded, "count", pairOf({ index }));
  const isLength =
    amount.kind === "call" && amount.name === "length" && amount.args.length === 1 && !amount.expandFinal;
  const list = isLength ? compile(guarded, amount.args[0]!) : undefined;
  if (list?.shape.kind === "array" && list.shape.flavor !== "set" && isSolid(list.shape) && isPath(list.node)) {
    const item = named(scope.names.take("count item", ...itemNames(list)), list.shape.element);
    const made = make({ ...inner, alias: { list: list.node, index: index.node, item } }, nameWith(index.node));
    const method = made.promised || scope.unit.referenced.has(scope.declaration) ? "map" : "forEach";
    const items = test ? js.conditional(test(), receiver(opened(list)), js.array()) : receiver(opened(list));
    return all(js.method(items, method, callback(scope, [item, index], made)), made);
  }
  const times = known(scope, need(scope, compileData(scope, written), "number"));
  const made = make(inner, nameWith(index.node));
  return all(js.helper("count", times, callback(scope, [index], made)), made);
}

function keyed(scope: Scope, expression: Expression, nameWith: NameWith, make: Make): EmittedResource {
  const given = compile(scope, expression);
  const source = knownKeys(
    scope,
    given.shape.kind === "instance" || given.shape.timing !== "now" ? asData(scope, given) : given,
  );
  const isSet = source.shape.kind === "array";
  const hints = source.hint ? itemNames(source) : [];
  const key = named(scope.names.take("each.key", ...(isSet ? hints.slice(0, 2) : []), "key", "eachKey"), STRING);
  const value = isSet
    ? key
    : named(scope.names.take("each.value", ...hints.slice(0, 2), "value", "eachValue"), elementOf(source.shape));
  const made = make(bind(scope, "each", pairOf({ key, value })), nameWith(js.helper("key", key)));
  const each = callback(scope, isSet ? [key] : [key, value], made);
  const readsValue = !isSet && [each.result, ...each.statements].some((part) => uses(part, symbolOf(value)));
  const typed = !readsValue ? source : isContainer(source.shape) ? opened(source) : source;
  const node = js.helper("forEach", typed.shape.kind === "never" ? cast(typed, ANY) : typed, each);
  return { node, shape: recordOf("object", made.shape), promised: made.promised };
}

/** The statements that declare a block's instances. It records the block's name for later expressions. */
export function declare(
  scope: Scope,
  address: string,
  { node, shape, before = [], after }: EmittedResource,
): Statement[] {
  const { unit, declaration } = scope;
  const symbol = unit.names.take(address, "_");
  const self = named(symbol, shape);
  unit.symbols.set(address, self);
  const singular = shape.kind === "array" && shape.atMostOne ? namesFor(declaration, false) : undefined;
  // What nothing refers to needs no name, unless a bare `a ? b : c` would be left standing.
  const keep = after || node.kind === "conditional" || unit.referenced.has(declaration);
  return [...before, keep ? { ...js.constant(symbol, node), singular } : js.run(node), ...(after?.(self) ?? [])];
}

/** The names that a declaration's constant could have, the best first. `many` says that it holds several instances. */
export function namesFor(declaration: Declaration, many: boolean): string[] {
  const { name } = declaration;
  if (declaration.kind === "resource") {
    const names = instanceNames(declaration.type, name, many);
    return declaration.mode === "data" ? [...names.slice(0, -2), `${names[0]}Data`, ...names.slice(-2)] : names;
  }
  if (declaration.kind === "call")
    return many ? [plural(camel(name)), camel(name, "modules")] : [camel(name), camel(name, "outputs")];
  return [camel(name), declaration.kind === "local" ? camel("local", name) : camel(name, "var")];
}
