import { convert, hasSecret, reveal, unknown, ValueError, type Value } from "@iac-interop/core-values";
import { markSecret } from "@iac-interop/core-values/internal";
import { fail, refuse, type Definition, type FunctionContext, type Parameter } from "./define.ts";
import { definitions } from "./table.ts";

/** Calls a function as Terraform does: it converts the arguments, and carries unknowns and marks. Throws a ValueError. */
export function callFunction(name: string, args: readonly Value[], context: FunctionContext = {}): Value {
  const definition = definitions().get(name.replace(/^core::/, ""));
  if (!definition) {
    const [, provider, local] = /^provider::(.+)::([^:]+)$/.exec(name) ?? [];
    if (provider === undefined) fail(`there is no function named "${name}"`);
    return (
      context.callProvider?.(provider, local!, args) ?? refuse(`${name}() needs its provider, and none is running`)
    );
  }
  try {
    return call(definition, args, context);
  } catch (error) {
    if (!(error instanceof ValueError) || error.message.startsWith(`${name}(): `)) throw error;
    // A path inside a secret names its keys.
    throw new ValueError(error.code, `${name}(): ${args.some(hasSecret) ? error.reason : error.message}`);
  }
}

function call(definition: Definition, given: readonly Value[], context: FunctionContext): Value {
  const { parameters, variadic } = definition;
  if (given.length < parameters.length) fail(`the argument "${parameters[given.length]!.name}" is missing`);
  if (given.length > parameters.length && !variadic) fail(`it takes only ${parameters.length} argument(s)`);
  let secret = false;
  let pending = context.planning === true && definition.impure === true;
  let untyped = false;
  const args = given.map((value, index) => {
    const parameter = parameters[index] ?? variadic!;
    const arg = argument(value, parameter);
    if (!arg.known && !parameter.takesUnknown) {
      pending = true;
      untyped ||= arg.type.kind === "dynamic";
    }
    if (parameter.keepsMarks || !hasSecret(arg)) return arg;
    secret = true;
    return reveal(arg);
  });
  const refinements = { notNull: !definition.mayReturnNull };
  if (pending) {
    const type = untyped || !definition.infer ? definition.returns : definition.infer(...args);
    return markSecret(unknown(type, refinements), secret || args.some((arg) => arg.secret));
  }
  const result = definition.run(args, context);
  if (result.known || definition.mayReturnNull) return markSecret(result, secret);
  return markSecret(unknown(result.type, { ...result.refinements, ...refinements }), secret || result.secret);
}

function argument(value: Value, { name, type, nullable }: Parameter): Value {
  if (value.isNull && !nullable) fail(`the argument "${name}" is null`);
  try {
    return convert(value, type);
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    throw new ValueError(error.code, `the argument "${name}" does not fit: ${error.message}`);
  }
}
