import { parseJson, reveal, unknown, type Type, type Value } from "@iac-interop/core-values";
import {
  asString,
  hasDynamicType,
  isPrimitiveType,
  someValue,
  stringifyJson,
  valueToJson,
} from "@iac-interop/core-values/internal";
import type { Variable } from "@iac-interop/hcl/internal";
import { named } from "../code/code.ts";
import { quote } from "../code/text.ts";
import { builderText, valueText } from "../code/value.ts";
import { compileAs } from "../expression/literal.ts";
import type { CompileOptions, Program } from "../program.ts";
import { note, type Scope } from "../scope.ts";
import { join, timed } from "../shape/shape.ts";
import { converted, fits, shapeOfType, shapeOfValue } from "../shape/terraform-type.ts";

// A root variable is stack config under the same name.

interface Setting {
  readonly type: Type;
  readonly value: Value;
  readonly secret: boolean;
  /** The default that the code states. A secret one is left out, and its value goes to config. */
  readonly fallback: Value | undefined;
}

function settingOf(variable: Variable, { variables, holdsSecret }: CompileOptions): Setting {
  const value = reveal(variables.get(variable.name) ?? variable.default ?? unknown(variable.type));
  const leaks = (candidate: Value): boolean =>
    someValue(candidate, ({ data }) => typeof data === "string" && holdsSecret(data));
  const secret = variable.sensitive || variable.ephemeral || leaks(value);
  const written = variable.default;
  const hidden =
    written &&
    (leaks(written) ||
      (variable.sensitive &&
        someValue(written, ({ data }) => data !== "" && (typeof data === "string" || typeof data === "number"))));
  // With no declared type, a variable that has only ever held one kind of primitive is taken to be of that kind.
  const onlyKind = isPrimitiveType(value.type) && (!written || written.isNull || written.type.kind === value.type.kind);
  const type = variable.type.kind === "dynamic" && !variable.typeExpression && onlyKind ? value.type : variable.type;
  // Config cannot say null for a string, so a variable that was set to null loses its default.
  return { type, value, secret, fallback: value.isNull ? value : hidden ? undefined : written };
}

export function compileRootVariable(scope: Scope, variable: Variable): string {
  const { unit } = scope;
  const { type, value, secret, fallback } = settingOf(variable, unit.compilation.options);
  if (value.isNull && variable.default?.isNull === false) {
    note(
      scope,
      variable.range,
      "null-variable",
      `${variable.name} was set to null, which stack config cannot say. Null is now its default.`,
    );
  }
  const seen = [...(value.known ? [value] : []), ...(fallback ? [fallback] : [])].map((each) =>
    converted(shapeOfValue(each), type),
  );
  // Joining keeps the declared type, and adds the nulls that these values hold.
  const shape = seen.reduce(join, shapeOfType(type));
  let builder = builderText(type, shape);
  if (fallback) builder += fallback.isNull ? ".optional()" : `.default(${defaultText(scope, variable, type)})`;
  const name = unit.names.take(`var.${variable.name}`, "_");
  unit.symbols.set(`var.${variable.name}`, { ...named(name, secret ? timed(shape, "output") : shape), secret });
  return `${unit.compilation.comments.doc(variable.description)}const ${name} = tf.${secret ? "secretVariable" : "variable"}(${quote(variable.name)}, ${builder});`;
}

/** The default as it was written, with its comments and order, if the builder takes that form. */
function defaultText(scope: Scope, variable: Variable, type: Type): string {
  const written = compileAs(scope, variable.defaultExpression!, type);
  return fits(written.shape, type) && (type.kind === "dynamic" || !hasDynamicType(type))
    ? written.text
    : valueText(variable.default!);
}

/** The stack config that gives a variable its deployed value, unless its default does. */
export function configOf(variable: Variable, options: CompileOptions): Program["config"] {
  const { type, value, secret, fallback } = settingOf(variable, options);
  const json = (each: Value): string => stringifyJson(valueToJson(each));
  if (!value.known || (fallback && json(fallback) === json(value))) return [];
  const raw = value.type.kind === "string" && (type.kind === "string" || !isJson(asString(value)));
  return [{ key: variable.name, value: raw ? asString(value) : json(value), secret }];
}

function isJson(text: string): boolean {
  try {
    parseJson(text);
    return true;
  } catch {
    return false;
  }
}
