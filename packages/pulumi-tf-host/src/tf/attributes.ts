import { tagWithType, typeTag } from "@iac-interop/core-values/internal";
import { attributes as inTerraformForm } from "@iac-interop/pulumi-adapter/internal/program";
import { type Dynamic, mapValues } from "@iac-interop/tf-std";
import * as pulumi from "@pulumi/pulumi";
import { standingFor } from "./late.ts";

// In a preview, a nested block is often known but for a few leaves. Pulumi runs no `apply` on such a value, and
// Terraform works with what is known: that is how a certificate's domains can key its validation records.

type Lifting = (next: (value: unknown) => unknown, runWithUnknowns: true) => pulumi.Output<unknown>;

/** The Output, known as far as its value is. Each leaf that is not known is an Output inside it. */
export function partly<T>(output: pulumi.OutputInstance<T>): pulumi.Output<T> {
  function opened(js: unknown): unknown {
    if (!pulumi.containsUnknowns(js)) return js;
    if (pulumi.isUnknown(js)) return output.apply(() => null);
    const copy = Array.isArray(js)
      ? js.map(opened)
      : Object.fromEntries(Object.entries(js as object).map(([key, item]) => [key, opened(item)]));
    const tag = typeTag(js as object);
    return tag ? tagWithType(copy, tag) : copy;
  }
  return standingFor((output.apply as unknown as Lifting)(opened, true), output) as pulumi.Output<T>;
}

/** A resource, or the result of a data source, under Terraform's names and with every block in its list. */
export const attributes = ((source: object | null): Dynamic => {
  if (source === null) return null;
  const view = inTerraformForm(source);
  if (!pulumi.Resource.isInstance(source)) return view;
  const made = new Map<string, unknown>();
  const read = (name: string): unknown => made.get(name) ?? made.set(name, partly(view[name])).get(name);
  const lazy = Object.keys(view).map((name) => [name, { get: () => read(name), enumerable: true }]);
  return tagWithType(Object.defineProperties({}, Object.fromEntries(lazy)), typeTag(view)!);
}) as typeof inTerraformForm & ((source: object | null) => Record<string, Dynamic> | null);

/** `attributes`, for each resource in an array or an object. */
export function attributesOfEach(resources: readonly pulumi.Resource[]): Record<string, Dynamic>[];
export function attributesOfEach(resources: Record<string, pulumi.Resource>): Record<string, Record<string, Dynamic>>;
export function attributesOfEach(resources: object): object {
  if (Array.isArray(resources)) return resources.map((each) => attributes(each));
  return mapValues(resources as Record<string, pulumi.Resource>, (each) => attributes(each));
}
