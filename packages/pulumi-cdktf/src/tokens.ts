// A token's expression, evaluated over the Outputs of a stack that is running.
import { type Json, type Value, valueFromJson } from "@iac-interop/core-values";
import { objectValue, tupleValue } from "@iac-interop/core-values/internal";
import { evaluate, type Expression, nodeFileSystem, parseTemplate, type Reference, references } from "@iac-interop/hcl";
import { resolveInput, toOutput } from "@iac-interop/pulumi-adapter";
import * as pulumi from "@pulumi/pulumi";

/** Gives a block or a variable as data, by its address. */
export type Blocks = (address: string) => unknown;

/** As much of a reference as can be followed without waiting, so that the result depends on no more than it reads. */
function follow({ root, steps }: Reference, blocks: Blocks): { input: unknown; steps: number } {
  let taken = root === "data" ? 2 : 1;
  const address = [root, ...steps.slice(0, taken)].join(".");
  let input = blocks(address);
  if (input === undefined)
    throw new pulumi.RunError(`This token refers to ${address}, which the deployed stack does not have.`);
  const has = (key: string | number): boolean =>
    typeof input === "object" && input !== null && !pulumi.Output.isInstance(input) && Object.hasOwn(input, key);
  while (taken < steps.length && has(steps[taken]!)) input = (input as Record<string, unknown>)[steps[taken++]!];
  return { input, steps: taken };
}

/** The value of a part of a stack's JSON, in which each text is a template. */
export function evaluateJson<T>(json: Json, blocks: Blocks): pulumi.Output<T> {
  const templates = new Map<string, Expression>();
  const collect = (part: Json): void => {
    if (typeof part === "string") templates.set(part, parseTemplate(part, "token"));
    else if (part instanceof Map || Array.isArray(part)) part.forEach(collect);
  };
  collect(json);
  const keyOf = ({ root, steps }: Reference): string => JSON.stringify([root, steps]);
  const followed = new Map(
    [...templates.values()].flatMap((each) => references(each)).map((each) => [keyOf(each), follow(each, blocks)]),
  );
  const resolving = Promise.all(
    Array.from(followed, async ([key, { input, steps }]) => [key, { ...(await resolveInput(input)), steps }] as const),
  );
  const value = resolving.then((pairs) => {
    const found = new Map(pairs);
    const scope = { fs: nodeFileSystem, resolve: (reference: Reference) => found.get(keyOf(reference)) };
    const valueOf = (part: Json): Value =>
      typeof part === "string"
        ? evaluate(templates.get(part)!, scope)
        : Array.isArray(part)
          ? tupleValue(part.map(valueOf))
          : part instanceof Map
            ? objectValue(Array.from(part, ([key, item]) => [key, valueOf(item)] as const))
            : valueFromJson(part);
    return valueOf(json);
  });
  return toOutput(
    value,
    resolving.then((pairs) => pairs.flatMap(([, { dependencies }]) => [...dependencies])),
  );
}
