// A root variable is stack config under the same name. Its code comes from the configuration, and its value goes to config.
import { parseJson, reveal, type Type, unknown, type Value } from "@iac-interop/core-values";
import {
  asString,
  hasDynamicType,
  isCollectionType,
  isPrimitiveType,
  someValue,
  stringifyJson,
  valueToJson,
} from "@iac-interop/core-values/internal";
import type { Expression } from "@iac-interop/hcl";
import type { Variable } from "@iac-interop/hcl/internal";
import type { DeployedValues, Program } from "../../program.ts";
import * as js from "../../tree/build.ts";
import type { Expr, Statement } from "../../tree/nodes.ts";
import { constantOf, named } from "../code.ts";
import type { Compilation } from "../compilation.ts";
import { builderNode, nullable, valueNode } from "../constants.ts";
import { convertTo } from "../expression/conversion.ts";
import { asSecret } from "../expression/late.ts";
import { compileAs } from "../expression/literal.ts";
import { isExact, note, type Scope } from "../scope.ts";
import { ANY, join, mapMembers, objectOf, orNull, type Shape, timed } from "../shape/shape.ts";
import { converted, everywhereLate, fits, needsFinishing, shapeOfType, shapeOfValue } from "../shape/terraform-type.ts";
import { sameType } from "../shape/typescript-type.ts";
import type { Usage } from "../usage.ts";

/** The config key that lists the variables which are null. Pulumi's config has no null of its own. */
const NULLS_KEY = "iac-interop:null";

interface Setting {
  readonly value: Value;
  readonly secret: boolean;
  /** The default that the code states. A secret one is left out, and its value goes to config. */
  readonly fallback: Value | undefined;
}

function settingOf(variable: Variable, usage: Usage, { variables, holdsSecret }: DeployedValues): Setting {
  const value = reveal(variables.get(variable.name) ?? variable.default ?? unknown(variable.type));
  const leaks = (candidate: Value): boolean =>
    someValue(candidate, ({ data }) => typeof data === "string" && holdsSecret(data));
  const isPrivate = variable.sensitive || variable.ephemeral || usage.isCredential(variable);
  const written = variable.default;
  const hidden =
    written &&
    (leaks(written) ||
      (isPrivate &&
        someValue(written, ({ data }) => data !== "" && (typeof data === "string" || typeof data === "number"))));
  // A value that holds a secret from elsewhere must not leak, even if the code then differs between deployments.
  return { value, secret: isPrivate || leaks(value), fallback: hidden ? undefined : written };
}

/** The shape with a null allowed in each member of an object where the configuration can take one. */
export function withNullMembers(shape: Shape, type: Type, usage: Usage): Shape {
  if (isCollectionType(type)) return mapMembers(shape, (member) => withNullMembers(member, type.element, usage));
  if (type.kind !== "object" || shape.kind !== "record") return shape;
  const fields = Array.from(type.attributes, ([name, inner]): [string, Shape] => {
    const takesNull = !type.optionalAttributes.has(name) && usage.takesNull(name);
    return [name, orNull(withNullMembers(shape.fields!.get(name)!, inner, usage), takesNull)];
  });
  return orNull(objectOf(new Map(fields)), shape.nullable);
}

const NULL_NOTE =
  "holds a null that the configuration has no use for, so its type in the program allows that. Another deployment's program may not.";

export function compileRootVariable(scope: Scope, variable: Variable): Statement {
  const { unit } = scope;
  const { name, type, description: doc } = variable;
  const { usage } = unit.compilation;
  if (variable.supplied) return suppliedVariable(scope, variable, variable.supplied);
  if (unit.compilation.options.inputs?.has(name)) {
    const symbol = unit.names.take(`var.${name}`, "_");
    unit.symbols.set(`var.${name}`, named(symbol, everywhereLate(ANY)));
    return js.constant(symbol, js.helper("variable", js.literal(name), builderNode(type)));
  }
  const { value, secret, fallback } = settingOf(variable, usage, unit.compilation.options);
  const covering = (shape: Shape, each: Value | undefined): Shape =>
    each?.known && type.kind !== "dynamic" ? join(shape, converted(shapeOfValue(each), type)) : shape;
  const declared = orNull(
    withNullMembers(shapeOfType(type), type, usage),
    variable.nullable && usage.takesNull(variable),
  );
  const general = covering(declared, variable.default);
  const shape = covering(general, value);
  if (!sameType(shape, general)) note(scope, variable.range, "null-variable", `${name} ${NULL_NOTE}`);

  let builder = builderNode(type, shape);
  if (fallback)
    builder = fallback.isNull
      ? js.method(builder, "optional")
      : js.method(builder, "default", defaultNode(scope, variable));
  if (shape.nullable && !fallback?.isNull && type.kind !== "dynamic") builder = nullable(builder);
  const symbol = unit.names.take(`var.${name}`, "_");
  unit.symbols.set(`var.${name}`, { ...named(symbol, secret ? timed(shape, "output") : shape), secret });
  return { ...js.constant(symbol, js.helper(secret ? "secretVariable" : "variable", js.literal(name), builder)), doc };
}

/** A variable that takes no config, because its value comes from other stacks. */
function suppliedVariable(scope: Scope, variable: Variable, value: Expression): Statement {
  const { name, type, sensitive, description: doc } = variable;
  const given = compileAs(scope, value, type);
  const typed = needsFinishing(type) || (isExact(scope) && !isPrimitiveType(type)) ? convertTo(given, type) : given;
  const code = sensitive ? asSecret(typed) : typed;
  const symbol = scope.unit.names.take(`var.${name}`, "_");
  scope.unit.symbols.set(`var.${name}`, { ...named(symbol, code.shape), secret: sensitive });
  return { ...constantOf(symbol, code), doc };
}

/** The default as it was written, with its comments and order, if the builder takes that form. */
function defaultNode(scope: Scope, { type, ...variable }: Variable): Expr {
  const written = compileAs(scope, variable.defaultExpression!, type);
  const isTaken = fits(written.shape, type) && (type.kind === "dynamic" || !hasDynamicType(type));
  return isTaken ? written.node : valueNode(variable.default!);
}

/** Whether Pulumi hands structured config back as it was given. It loses a null and a large number, and decrypts `secure`. */
function isStorable(value: Value): boolean {
  return !someValue(
    value,
    ({ isNull, type, data }) =>
      isNull ||
      (type.kind === "number" && !Number.isSafeInteger(data)) ||
      (data instanceof Map && ["secure", "__proto__"].some((key) => data.has(key))),
  );
}

/** The stack config that gives each root variable its deployed value, unless its default does. */
export function configOf(compilation: Compilation, deployed: DeployedValues): Program["config"][number][] {
  const json = (each: Value): string => stringifyJson(valueToJson(each));
  const nulls: string[] = [];
  const config = [...compilation.configuration.root.variables.values()].flatMap((variable): Program["config"] => {
    const { name: key, type } = variable;
    const { value, secret } = settingOf(variable, compilation.usage, deployed);
    const { fallback } = settingOf(variable, compilation.usage, compilation.options);
    if (variable.supplied || !value.known || (fallback && json(fallback) === json(value))) return [];
    if (value.isNull) return (nulls.push(key), []);
    if (value.type.kind !== "string") return [{ key, value: json(value), secret, isStructured: isStorable(value) }];
    const text = asString(value);
    return [{ key, value: type.kind === "string" || !isJson(text) ? text : json(value), secret }];
  });
  return nulls.length > 0
    ? [...config, { key: NULLS_KEY, value: JSON.stringify(nulls), secret: false, isStructured: true }]
    : config;
}

function isJson(text: string): boolean {
  try {
    parseJson(text);
    return true;
  } catch {
    return false;
  }
}
