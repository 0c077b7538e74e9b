import type { Expression } from "@iac-interop/hcl";
import type { Resource } from "@iac-interop/hcl/internal";
import { cast, named, operand, opened, receiver, type Code } from "../code/code.ts";
import { arrow, templateText, quote, withStatements } from "../code/text.ts";
import { numberCode } from "../code/value.ts";
import { compileCondition } from "../expression/conditional.ts";
import { asData, need } from "../expression/conversion.ts";
import { compile, compileData } from "../expression/expression.ts";
import { itemNames } from "../expression/loop.ts";
import { assuming } from "../expression/narrowing.ts";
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
  STRING,
  timed,
  type Shape,
} from "../shape/shape.ts";
import { pairOf } from "./pair.ts";
import { groupedName } from "../project/components.ts";

// `count`, `for_each` and `enabled`.

/** One instance: the expression that makes it, and what must be checked around that. */
export interface EmittedResource {
  readonly text: string;
  readonly shape: Shape;
  /** The expression gives a promise. */
  readonly promised?: boolean;
  readonly isChoice?: boolean;
  readonly before?: readonly string[];
  /** Statements about the instance, given its name. */
  readonly after?: ((self: Code) => string[]) | undefined;
}

/** `name` is the code for the instance's name in Pulumi. */
type Make = (scope: Scope, name: string) => EmittedResource;

/** The code for a name in Pulumi: the module's, the block's, and `key`, which is the text of a template. */
export function resourceName(unit: Unit, name: string, key = ""): string {
  const prefix = unit.isRoot ? "" : `\${${unit.symbols.get("name")!.text}}.`;
  return prefix || key.includes("$") ? `\`${prefix}${templateText(name, false)}${key}\`` : quote(name + key);
}

type Repeated = Pick<Resource, "name"> & Partial<Pick<Resource, "count" | "forEach" | "enabled">>;

/** All instances of a block. Only a block with one instance leaves statements to its caller. */
export function expand(scope: Scope, block: Repeated, make: Make): EmittedResource {
  const { unit } = scope;
  const nameWith = (key: string): string => resourceName(unit, groupedName(scope) ?? block.name, key);
  const made = block.count
    ? counted(scope, block.count, nameWith, make)
    : block.forEach
      ? keyed(scope, block.forEach, nameWith, make)
      : undefined;
  unit.awaits ||= made?.promised === true;
  if (made) return made.promised ? { text: `await tf.settled(${made.text})`, shape: made.shape } : made;

  const one = make(block.enabled ? assuming(scope, block.enabled, true) : scope, nameWith(""));
  unit.awaits ||= one.promised === true;
  const awaited = (text: string): string => (one.promised ? `await ${text}` : text);
  if (!block.enabled) return { ...one, text: awaited(one.text) };
  const condition = known(scope, compileCondition(scope, block.enabled));
  return {
    text: `${operand(condition)} ? ${awaited(isBare(one) ? one.text : `(${callback(scope, [], one)})()`)} : null`,
    shape: orNull(one.shape),
    isChoice: true,
  };
}

/** Which instances exist must be settled now, so an Output is waited for. */
function known(scope: Scope, code: Code, helper = "known"): Code {
  if (code.shape.timing === "now") return code;
  scope.unit.awaits = true;
  return {
    text: `await tf.${helper}(${code.text})`,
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

const isBare = ({ before = [], after }: EmittedResource): boolean => before.length === 0 && !after;

function callback(scope: Scope, parameters: readonly string[], made: EmittedResource): string {
  if (!made.after) return arrow(parameters, withStatements(made.before ?? [], made.text));
  const self = named(scope.names.take("self", "self"), made.shape);
  const statements = [
    ...(made.before ?? []),
    `const ${self.text} = ${made.promised ? "await " : ""}${made.text};`,
    ...made.after(self),
  ];
  return `${made.promised ? "async " : ""}${arrow(parameters, withStatements(statements, self.text))}`;
}

const unwrapped = (expression: Expression): Expression =>
  expression.kind === "parentheses" ? unwrapped(expression.expression) : expression;

function counted(scope: Scope, written: Expression, nameWith: (key: string) => string, make: Make): EmittedResource {
  const count = unwrapped(written);
  const all = (text: string, made: EmittedResource): EmittedResource => ({
    text,
    shape: arrayOf("tuple", made.shape),
    promised: made.promised,
  });

  const arms =
    count.kind === "conditional"
      ? [count.whenTrue, count.whenFalse].map((arm) => (arm.kind === "number" ? arm.text : "")).join()
      : "";
  if (count.kind === "conditional" && (arms === "1,0" || arms === "0,1")) {
    const test = compileCondition(scope, count.condition);
    const inner = test.shape.timing === "now" ? assuming(scope, count.condition, arms === "1,0") : scope;
    const build = (within: Scope): EmittedResource =>
      make(bind(within, "count", pairOf({ index: numberCode(0) })), nameWith("[0]"));
    const made = build(scope);
    // TypeScript carries what a condition has proved into a branch, and not into a callback.
    const narrowed = inner !== scope && isBare(made) ? build(inner) : made;
    if (narrowed.text === made.text) {
      const holds = operand(known(scope, test));
      return all(`tf.when(${arms === "1,0" ? holds : `!${holds}`}, ${callback(scope, [], made)})`, made);
    }
    const lists = [`[${narrowed.text}]`, "[]"];
    return {
      ...all(`${operand(known(scope, test))} ? ${(arms === "1,0" ? lists : lists.toReversed()).join(" : ")}`, made),
      isChoice: true,
    };
  }

  const index = named(scope.names.take("count.index", "index", "countIndex"), INTEGER);
  const inner = bind(scope, "count", pairOf({ index }));
  const name = nameWith(`[\${${index.text}}]`);
  const list =
    count.kind === "call" && count.name === "length" && count.args.length === 1 && !count.expandFinal
      ? compile(scope, count.args[0]!)
      : undefined;
  if (
    list?.shape.kind === "array" &&
    list.shape.flavor !== "set" &&
    isSolid(list.shape) &&
    /^[\w$.]+$/.test(list.text)
  ) {
    const item = named(scope.names.take("count item", ...itemNames(list)), list.shape.element);
    const made = make({ ...inner, aliases: new Map([[`${list.text}[${index.text}]`, item]]) }, name);
    const method = made.promised || scope.unit.referenced.has(scope.declaration) ? "map" : "forEach";
    return all(`${receiver(opened(list))}.${method}(${callback(scope, [item.text, index.text], made)})`, made);
  }
  const times = known(scope, need(scope, compileData(scope, count), "number"));
  const made = make(inner, name);
  return all(`tf.count(${times.text}, ${callback(scope, [index.text], made)})`, made);
}

function keyed(scope: Scope, expression: Expression, nameWith: (key: string) => string, make: Make): EmittedResource {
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
  const made = make(bind(scope, "each", pairOf({ key, value })), nameWith(`[\${tf.key(${key.text})}]`));
  const typed = isSet && source.vague ? source : isContainer(source.shape) ? opened(source) : source;
  const text = `tf.forEach(${typed.shape.kind === "never" ? cast(typed, ANY).text : typed.text}, ${callback(scope, isSet ? [key.text] : [key.text, value.text], made)})`;
  return { text, shape: recordOf("object", made.shape), promised: made.promised };
}

/** The statements that declare a block's instances, and that record its name for later expressions. */
export function declare(scope: Scope, address: string, made: EmittedResource): string {
  const { unit } = scope;
  const self = named(unit.names.take(address, "_"), made.shape);
  unit.symbols.set(address, self);
  // What nothing refers to needs no name, unless a bare `a ? b : c` would be left standing.
  const keep = made.after || made.isChoice || unit.referenced.has(scope.declaration);
  const statement = keep ? `const ${self.text} = ${made.text};` : `${made.text};`;
  return [...(made.before ?? []), statement, ...(made.after?.(self) ?? [])].join("\n");
}
