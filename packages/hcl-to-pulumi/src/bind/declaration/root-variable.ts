// A root variable is stack config under the same name. Its code comes from the configuration, and its value goes to config.
import { convert, parseJson, reveal, type Type, unknown, type Value, ValueError } from "@iac-interop/core-values";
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
import { camel } from "../../tree/names.ts";
import type { Expr, Property, Statement, Sym } from "../../tree/nodes.ts";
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
  readonly type: Type;
  readonly value: Value;
  readonly secret: boolean;
  /** The default that the code states. A secret one is left out, and its value goes to config. */
  readonly fallback: Value | undefined;
}

/** Undefined if the value does not convert. */
function asType(value: Value, type: Type): Value | undefined {
  try {
    return convert(value, type);
  } catch (error) {
    if (error instanceof ValueError) return undefined;
    throw error;
  }
}

/** A variable's type in the program. A value that does not fit the implied one is only given to uses that never run. */
function typeInProgram({ impliedTypes, options }: Compilation, variable: Variable): Type {
  const implied = options.inputs?.has(variable.name) ? undefined : impliedTypes.get(variable);
  const values = [variable.default, options.variables.get(variable.name)];
  return implied && values.every((each) => !each || asType(each, implied)) ? implied : variable.type;
}

function settingOf(compilation: Compilation, variable: Variable, { variables, holdsSecret }: DeployedValues): Setting {
  const { usage } = compilation;
  const type = typeInProgram(compilation, variable);
  const typed = (each: Value): Value => (type === variable.type ? each : (asType(each, type) ?? each));
  const value = typed(reveal(variables.get(variable.name) ?? variable.default ?? unknown(variable.type)));
  const leaks = (candidate: Value): boolean =>
    someValue(candidate, ({ data }) => typeof data === "string" && holdsSecret(data));
  const isPrivate = variable.sensitive || variable.ephemeral || usage.isCredential(variable);
  const written = variable.default && typed(variable.default);
  const hidden =
    written &&
    (leaks(written) ||
      (isPrivate &&
        someValue(written, ({ data }) => data !== "" && (typeof data === "string" || typeof data === "number"))));
  // A value that holds a secret from elsewhere must not leak, even if the code then differs between deployments.
  return { type, value, secret: isPrivate || leaks(value), fallback: hidden ? undefined : written };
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

/** The variables that each `tf.variables` reads: the plain ones of a file that has several. The largest comes first. */
export function variableTables(compilation: Compilation): Variable[][] {
  const { configuration, options } = compilation;
  const isPlain = (each: Variable): boolean =>
    !each.supplied && !options.inputs?.has(each.name) && !settingOf(compilation, each, options).secret;
  return configuration.root.files
    .map(({ declarations }) => declarations.filter((each) => each.kind === "variable").filter(isPlain))
    .filter((variables) => variables.length > 1)
    .sort((a, b) => b.length - a.length);
}

/** Gives a variable's constant, or its line in the table if `table` is that table's constant. */
export function compileRootVariable(scope: Scope, variable: Variable, table: Sym | undefined): Statement | Property {
  const { unit } = scope;
  const { name, description: doc } = variable;
  const { usage } = unit.compilation;
  if (variable.supplied) return suppliedVariable(scope, variable, variable.supplied);
  if (unit.compilation.options.inputs?.has(name)) {
    const symbol = unit.names.take(`var.${name}`, "_");
    unit.symbols.set(`var.${name}`, { ...named(symbol, everywhereLate(ANY)), mayBeSecret: true });
    return js.constant(symbol, js.helper("variable", js.literal(name), builderNode(variable.type)));
  }
  const { type, value, secret, fallback } = settingOf(unit.compilation, variable, unit.compilation.options);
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
      : js.method(builder, "default", defaultNode(scope, variable.defaultExpression!, fallback, type));
  if (shape.nullable && !fallback?.isNull && type.kind !== "dynamic") builder = nullable(builder);
  if (table) {
    unit.symbols.set(`var.${name}`, { node: js.member(js.ref(table), name), shape, total: true, hint: camel(name) });
    return js.property(name, builder, { doc });
  }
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
function defaultNode(scope: Scope, expression: Expression, value: Value, type: Type): Expr {
  const written = compileAs(scope, expression, type);
  const isTaken = fits(written.shape, type) && (type.kind === "dynamic" || !hasDynamicType(type));
  return isTaken ? written.node : valueNode(value);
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
    const { name: key } = variable;
    const { type, value, secret } = settingOf(compilation, variable, deployed);
    const { fallback } = settingOf(compilation, variable, compilation.options);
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
