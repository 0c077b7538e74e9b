import type { Output } from "@iac-interop/hcl/internal";
import { pinned, type Code } from "../code/code.ts";
import { compile, compileData } from "../expression/expression.ts";
import { asSecret, callText } from "../expression/late.ts";
import type { Scope } from "../scope.ts";
import { isInteger, someShape, timed, type Shape } from "../shape/shape.ts";
import { dependencyList } from "./depends-on.ts";
import { deployedBehind } from "./references.ts";

/** Whether Pulumi's SDK could change it on the way to state: it loses big numbers, and a key such as `__proto__`. */
function isFragile(shape: Shape): boolean {
  if (shape.kind === "record")
    return !shape.fields || [...shape.fields.keys()].some((key) => !/^[a-z]\w*$/i.test(key) || key in Object.prototype);
  return shape.kind === "any" || (shape.kind === "number" && !isInteger(shape));
}

/** `guards` are its preconditions that wait for an Output. */
export function compileOutput(scope: Scope, output: Output, guards: readonly string[]): Code {
  const { unit } = scope;
  // A module hands on its resources as they are, so that they keep their classes. A stack's output has to be data.
  let code = (unit.isRoot ? compileData : compile)({ ...scope, secret: output.sensitive }, output.value);
  const wrap = (text: string): Code => ({ text, shape: timed(code.shape, "output") });
  // Nothing waits for a stack's outputs, so only a module's have an order to keep.
  const dependsOn = unit.isRoot
    ? undefined
    : dependencyList(scope, deployedBehind(unit.module, output.dependsOn), guards);
  if (dependsOn) code = wrap(`tf.after(${dependsOn}, ${pinned(code).text})`);
  if (output.sensitive) code = asSecret(code);
  return unit.isRoot && someShape(code.shape, isFragile) ? wrap(callText("output", [code])) : code;
}
