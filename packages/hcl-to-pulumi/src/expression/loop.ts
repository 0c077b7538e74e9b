import type { For, Splat } from "@iac-interop/hcl/internal";
import { cast, named, operand, opened, pinned, receiver, type Code } from "../code/code.ts";
import { camel, singular } from "../code/names.ts";
import { arrow, mentions } from "../code/text.ts";
import { bind, isExact, type Scope } from "../scope.ts";
import {
  ANY,
  makeOpaque,
  OPAQUE,
  arrayOf,
  elementOf,
  holdsInstances,
  INTEGER,
  isContainer,
  isSolid,
  lateIf,
  recordOf,
  STRING,
  timed,
  type Shape,
} from "../shape/shape.ts";
import { holdsAny, typeOfShape } from "../shape/terraform-type.ts";
import { compileCondition } from "./conditional.ts";
import { asData, convertTo, need } from "./conversion.ts";
import { compile, compileData } from "./expression.ts";
import { lift, shallowCall } from "./late.ts";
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
  names: { key: string; value: string },
  build: (key: Code, value: Code) => Round,
): Code {
  return lift(scope, [source], (given) => {
    const plain = given.shape.kind === "instance" ? asData(scope, given) : given;
    const { shape } = plain;
    const value = named(names.value, elementOf(shape));
    const flavor = isContainer(shape) ? shape.flavor : undefined;
    const keyShape =
      shape.kind === "record"
        ? STRING
        : flavor === "list" || flavor === "tuple"
          ? INTEGER
          : makeOpaque([shape])
            ? OPAQUE
            : ANY;
    const key = flavor === "set" ? value : named(names.key, keyShape);
    const round = build(key, value);
    const uses = (code: Code): boolean =>
      [round.value, round.condition].some((part) => part && mentions(part.text, code.text));
    const usesKey = key !== value && uses(key);
    const open =
      isContainer(shape) || shape.kind === "any"
        ? opened(plain)
        : cast({ ...plain, text: `${operand(plain)} as unknown` }, ANY);

    let [items, parameters] = [
      `tf.entries(${open.text})`,
      [uses(value) ? `[${key.text}, ${value.text}]` : `[${key.text}]`],
    ];
    if (shape.kind === "array" && (!usesKey || keyShape === INTEGER))
      [items, parameters] = [receiver(open), usesKey ? [value.text, key.text] : [value.text]];
    else if (!usesKey) [items, parameters] = [`tf.elements(${open.text})`, [value.text]];
    return collect(items, parameters, round);
  });
}

function collect(items: string, parameters: readonly string[], { value, condition }: Round): Code {
  const result = { shape: arrayOf("tuple", value.shape), vague: value.vague };
  const mapping =
    value.text === parameters[0] && (condition || items.startsWith("tf."))
      ? ""
      : `.map(${arrow(parameters, value.text)})`;
  if (!condition) return { ...result, text: items + mapping };
  if (condition.shape.timing !== "now") {
    const text = `tf.select(${items}, ${arrow(parameters, condition.text)}, ${arrow(parameters, value.text)})`;
    return { text, shape: timed(result.shape, "maybe"), vague: true };
  }
  // A filter would renumber the elements, and hide from TypeScript what its test has proved.
  if (parameters.length > 1 || / [!=]== null/.test(condition.text)) {
    return {
      ...result,
      text: `${items}.flatMap(${arrow(parameters, `${operand(condition)} ? [${value.text}] : []`)})`,
    };
  }
  return { ...result, text: `${items}.filter(${arrow(parameters, condition.text)})${mapping}` };
}

/** `iterate`, under the names that a `for` gives. */
export function mapOver(
  scope: Scope,
  source: Code,
  { keyName, valueName }: Pick<For, "keyName" | "valueName">,
  build: (inner: Scope) => Round,
): Code {
  // A name that hides an outer one gets another identifier, since generated code may still need the outer.
  const take = (name: string, role: string): string =>
    scope.names.take(
      `for ${keyName === valueName ? role : ""} ${name} ${scope.bound.get(name)?.text}`,
      camel(name),
      camel(name, role),
    );
  const names = { value: take(valueName, "item"), key: keyName === undefined ? "_key" : take(keyName, "key") };
  return iterate(scope, source, names, (key, value) => build(bind(bind(scope, keyName, key), valueName, value)));
}

export function compileFor(outer: Scope, expression: For): Code {
  const scope = { ...outer, secret: false };
  let element: Shape = ANY;
  let lateKeys = false;
  const rows = mapOver(scope, compile(scope, expression.collection), expression, (bound) => {
    const condition = expression.condition && compileCondition(bound, expression.condition);
    const inner =
      expression.condition && condition?.shape.timing === "now" ? assuming(bound, expression.condition, true) : bound;
    const value = compile(inner, expression.value);
    if (!expression.key) return { value, condition };
    const key = need(inner, compileData(inner, expression.key), "string");
    [element, lateKeys] = [value.shape, key.shape.timing !== "now"];
    return { value: { text: `[${key.text}, ${value.text}]`, shape: ANY, vague: value.vague }, condition };
  });
  if (!expression.key) return rows;
  const shape = recordOf("object", expression.group ? arrayOf("tuple", element) : element);
  const code = shallowCall(expression.group ? "group" : "object", [rows], lateIf(shape, lateKeys));
  return { ...code, vague: rows.vague || rows.text.includes(".flatMap(") || code.shape.timing !== "now" };
}

/** `source[*].a`. What is no sequence counts as a sequence of one, and null as one of none. */
export function compileSplat(scope: Scope, { source: expression, each }: Splat): Code {
  const source = compile(scope, expression);
  const name = scope.names.take(`item of ${source.text}`, ...itemNames(source));
  const build = (item: Code): Code => compile({ ...scope, splatItem: item }, each);
  return lift(scope, [source], (plain) => {
    const { shape } = plain;
    if (shape.kind !== "array") {
      const item = build(named(name, shape.kind === "any" ? elementOf(shape) : { ...shape, nullable: false }));
      const text = `tf.splat(${pinned(plain).text}, ${arrow([name], item.text)})`;
      return { text, shape: arrayOf(isSolid(shape) ? "tuple" : "mixed", item.shape), vague: item.vague };
    }
    const mapped = iterate(scope, plain, { key: "_key", value: name }, (_, item) => ({ value: build(item) }));
    if (shape.flavor === "tuple" || !isExact(scope) || holdsInstances(mapped.shape))
      return { ...mapped, hint: "items" };
    const list = typeOfShape(mapped.shape);
    if (shape.flavor !== "mixed" && !holdsAny(mapped.shape)) return convertTo(mapped, list);
    const item = build(named(name, shape.element));
    return { text: `tf.splat(${opened(plain).text}, ${arrow([name], item.text)})`, shape: mapped.shape, vague: true };
  });
}

/** `publicSubnets` gives `subnet`, then `publicSubnet`. */
export function itemNames({ hint }: Code): string[] {
  if (!hint) return ["item"];
  const one = singular(hint);
  return [camel(/[A-Z]?[a-z0-9]*$/.exec(one)![0] || one), one, `${one}Item`];
}
