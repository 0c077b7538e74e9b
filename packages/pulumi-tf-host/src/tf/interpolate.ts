import * as pulumi from "@pulumi/pulumi";
import { deep, isLate } from "./late.ts";

/**
 * A template, like `pulumi.interpolate`. Unlike that, it can be followed back to the attributes in it, so the host
 * knows in time that a resource which uses it is replaced with theirs.
 */
export function interpolate(texts: TemplateStringsArray, ...holes: unknown[]): pulumi.Output<string> {
  const join = (...values: unknown[]): string =>
    texts.reduce((all, text, i) => `${all}${String(values[i - 1])}${text}`);
  const joined: unknown = deep(holes, join, "arguments");
  return (isLate(joined) ? joined : pulumi.output(joined)) as pulumi.Output<string>;
}
