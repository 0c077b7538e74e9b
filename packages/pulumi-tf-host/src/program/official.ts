// What stands beside a package such as `@pulumi/aws`, for the values that it alone would not carry exactly.
import { officialArguments, officialView } from "@iac-interop/pulumi-adapter/internal/program";
import { mappingOfShape, type Shape } from "@iac-interop/pulumi-adapter/internal/state";
import type * as pulumi from "@pulumi/pulumi";

/** One resource type, data source or provider of an official package, with Terraform's meaning. */
export interface Exact<Args, TheirArgs, Theirs, View> {
  /** Takes nulls, sets and whatever Terraform would convert. A number that the provider would round is refused. */
  args(args: Args): TheirArgs;
  /** Its attributes, with null where Terraform has null, in a preview too. */
  of(source: Theirs): View;
  of(source: Theirs | null): View | null;
}

/** `defaults` are the provider's own, where the package has others. */
export function exact<Args extends object, TheirArgs, Theirs extends object, View>(
  type: string,
  shape: Shape,
  defaults?: Readonly<Record<string, unknown>>,
): Exact<Args, TheirArgs, Theirs, View> {
  const mapping = mappingOfShape(shape);
  const views = new WeakMap<object, object>();
  return {
    args: (args) => officialArguments(args, mapping, type, defaults) as TheirArgs,
    of(source: Theirs | null): View {
      if (source && !views.has(source)) views.set(source, officialView(source, mapping, type));
      return (source && views.get(source)) as View;
    },
  };
}

/** A `timeouts` block as Pulumi's option, which has none for reading. */
export function timeouts(block: Readonly<Record<string, string | null>> | null): pulumi.CustomTimeouts {
  const set = Object.entries(block ?? {}).filter(([name, text]) => text && /^(create|update|delete)$/.test(name));
  return Object.fromEntries(set);
}
