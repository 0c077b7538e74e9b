import type { Value } from "@iac-interop/core-values";
import { resolveInput, toOutput } from "@iac-interop/pulumi-adapter";
import type * as pulumi from "@pulumi/pulumi";

/** A value of a stack as one Output, with its dependencies. `adjust` sees the value once it has resolved. */
export function asOutput(value: unknown, adjust = (each: Value): Value => each): pulumi.Output<unknown> {
  const resolving = resolveInput(value ?? null);
  return toOutput(
    resolving.then((each) => adjust(each.value)),
    resolving.then((each) => each.dependencies),
  );
}
