import * as js from "../../tree/build.ts";
import { keyOf } from "../../tree/visit.ts";
import { type Code, named, pinned } from "../code.ts";
import type { Scope } from "../scope.ts";
import { holdsOutputs, lateIf, type Shape, timed } from "../shape/shape.ts";
import { typeOf } from "../shape/typescript-type.ts";

/**
 * Builds code from the plain values of operands that may be Outputs, inside one `apply`. An operand that is itself an
 * `apply` gives up its inputs, so that a chain of operators needs only one.
 */
export function lift(scope: Scope, operands: readonly Code[], build: (...plain: Code[]) => Code): Code {
  const inputs = new Map<string, Code>();
  const plain = operands.map((code) => {
    if (code.shape.timing === "now") return code;
    const inner = code.applied?.body.shape.timing === "now" ? code.applied : undefined;
    for (const input of inner?.inputs ?? [code]) inputs.set(keyOf(input.node), input);
    return inner?.body ?? parameter(scope, code);
  });
  const body = build(...plain);
  return inputs.size === 0 ? body : apply(scope, [...inputs.values()], body);
}

function parameter(scope: Scope, { node, hint = "value", shape }: Code): Code {
  const stem = hint.replace(/(Value)?\d*$/, "") || "value";
  const candidates = stem === "value" ? [stem, "known"] : [stem, `${stem}Value`];
  return named(scope.names.take(`late ${keyOf(node)}`, ...candidates), timed(shape, "now"));
}

function apply(scope: Scope, inputs: readonly Code[], body: Code): Code {
  const parameters = inputs.map((input) => parameter(scope, input));
  const callback = {
    ...js.arrow(parameters, body),
    parameterTypes: inputs.map(({ vague }, i) => (vague ? typeOf(parameters[i]!.shape) : undefined)),
    returns: body.vague ? typeOf(body.shape) : undefined,
  };
  const first = inputs[0]!;
  const result = { applied: { inputs, body }, hint: body.hint };
  // The method cannot hand a failure to `try`, and TypeScript misreads it if the callback only may return an Output.
  const native =
    !scope.guard &&
    inputs.length === 1 &&
    first.shape.timing === "output" &&
    first.shape.kind !== "any" &&
    !first.vague;
  if (native && body.shape.timing !== "maybe" && body.shape.kind !== "any")
    return { ...result, node: js.method(first, "apply", callback), shape: timed(body.shape, "output") };
  const node =
    inputs.length === 1 ? js.helper("apply", first, callback) : js.helper("all", js.array(...inputs), callback);
  return { ...result, node, shape: timed(body.shape, "maybe") };
}

export function asSecret(code: Code): Code {
  if (code.secret) return code;
  return {
    node: js.helper("sensitive", pinned(code)),
    shape: timed(code.shape, "output"),
    total: code.total,
    secret: true,
  };
}

/** A call of a helper that waits for every Output in its arguments, at any depth. */
export function strictCall(name: string, args: readonly Code[], shape: Shape): Code {
  const late = args.some((arg) => holdsOutputs(arg.shape));
  return { node: js.helper(name, ...args), shape: lateIf(shape, late) };
}

/** A call of a helper that waits only for the arguments themselves, and passes on the Outputs inside them. */
export function shallowCall(name: string, args: readonly Code[], shape: Shape): Code {
  const late = args.some((arg) => arg.shape.timing !== "now");
  return { node: js.helper(name, ...args), shape: late ? timed(shape, "maybe") : shape, vague: true };
}
