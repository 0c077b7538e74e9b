import type { Output } from "@iac-interop/hcl/internal";
import * as js from "../../tree/build.ts";
import type { Expr, Sym } from "../../tree/nodes.ts";
import { type Code, pinned } from "../code.ts";
import { compile, compileData } from "../expression/expression.ts";
import { asSecret } from "../expression/late.ts";
import type { Scope } from "../scope.ts";
import { isInteger, type Shape, someShape, timed } from "../shape/shape.ts";
import { dependencyList } from "./depends-on.ts";
import { deployedBehind } from "./references.ts";

/** Whether Pulumi's SDK could change it on the way to state: it loses big numbers, and a key such as `__proto__`. */
function isFragile(shape: Shape): boolean {
  if (shape.kind === "record")
    return !shape.fields || [...shape.fields.keys()].some((key) => !/^[a-z]\w*$/i.test(key) || key in Object.prototype);
  return shape.kind === "any" || (shape.kind === "number" && !isInteger(shape));
}

/** `guards` are its preconditions that wait for an Output. */
export function compileOutput(scope: Scope, output: Output, guards: readonly Sym[]): Code {
  const { unit } = scope;
  // A module hands on its resources as they are, so that they keep their classes. A stack's output has to be data.
  let code = (unit.isRoot ? compileData : compile)({ ...scope, secret: output.sensitive }, output.value);
  const wrap = (node: Expr): Code => ({ node, shape: timed(code.shape, "output") });
  // Nothing waits for a stack's outputs, so only a module's have an order to keep.
  const dependsOn = unit.isRoot
    ? undefined
    : dependencyList(scope, deployedBehind(unit.module, output.dependsOn), guards);
  if (dependsOn) code = wrap(js.helper("after", dependsOn, pinned(code)));
  if (output.sensitive) code = asSecret(code);
  return unit.isRoot && someShape(code.shape, isFragile) ? wrap(js.helper("output", code)) : code;
}
