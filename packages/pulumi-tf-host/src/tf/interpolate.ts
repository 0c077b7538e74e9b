import { type Plain, string } from "@iac-interop/tf-std";
import * as pulumi from "@pulumi/pulumi";
import { deep, isLate } from "./late.ts";

/**
 * A template that converts its holes as Terraform does. Unlike `pulumi.interpolate`, it can be followed back to the
 * attributes in it, so the host knows in time that a resource which uses it is replaced with theirs.
 */
export function interpolate(texts: TemplateStringsArray, ...holes: unknown[]): pulumi.Output<string> {
  const join = (...values: Plain[]): string =>
    texts.reduce((all, text, i) => `${all}${string(values[i - 1]!)}${text}`).normalize();
  const joined: unknown = deep(holes, join, "arguments");
  return (isLate(joined) ? joined : pulumi.output(joined)) as pulumi.Output<string>;
}
