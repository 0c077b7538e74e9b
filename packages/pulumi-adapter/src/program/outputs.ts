import { hasSecret, reveal, type Value } from "@iac-interop/core-values";
import { toJsWith } from "@iac-interop/core-values/internal";
import * as pulumi from "@pulumi/pulumi";

// The SDK's public types leave these out, though copies of it of different versions rely on them to work together.
interface OutputInternals {
  readonly isKnown: Promise<boolean>;
  readonly isSecret: Promise<boolean>;
  promise(withUnknowns: boolean): Promise<unknown>;
  allResources(): Promise<Set<pulumi.Resource>>;
}
interface SdkInternals {
  readonly Output: new (
    resources: pulumi.Resource[],
    js: Promise<unknown>,
    known: Promise<boolean>,
    secret: Promise<boolean>,
    allResources: Promise<pulumi.Resource[]>,
  ) => pulumi.Output<unknown>;
}
const sdk = pulumi as unknown as SdkInternals;

/** An Output taken apart. One that is partly unknown is not `known`, and has the SDK's markers in `js`. */
export interface OutputParts {
  readonly js: unknown;
  readonly known: boolean;
  readonly secret: boolean;
  readonly resources: Iterable<pulumi.Resource>;
}

export async function readOutput(output: pulumi.Output<unknown>): Promise<OutputParts> {
  const inside = output as unknown as OutputInternals;
  const [js, known, secret, resources] = await Promise.all([
    inside.promise(true),
    inside.isKnown,
    inside.isSecret,
    inside.allResources(),
  ]);
  return { js, known, secret, resources };
}

/** Unlike `pulumi.output`, it does not copy the value, which would lose type tags and exact numbers. */
export function makeOutput<T>(parts: Promise<OutputParts>): pulumi.Output<T> {
  return new sdk.Output(
    [],
    parts.then(({ js }) => js),
    parts.then(({ known }) => known),
    parts.then(({ secret }) => secret),
    parts.then(({ resources }) => [...resources]),
  ) as pulumi.Output<T>;
}

/**
 * A Value as an Output of what `toJs` gives. Known leaves stay known beside unknown ones. An Output has one flag for
 * secrecy, so it is secret if any part is.
 */
export function toOutput<T = unknown>(
  value: Value | Promise<Value>,
  dependencies: Iterable<pulumi.Resource> | Promise<Iterable<pulumi.Resource>> = [],
): pulumi.Output<T> {
  return makeOutput(
    Promise.all([value, dependencies]).then(([settled, resources]) => ({
      js: toJsWith(reveal(settled), () => pulumi.unknown),
      known: true,
      secret: hasSecret(settled),
      resources,
    })),
  );
}
