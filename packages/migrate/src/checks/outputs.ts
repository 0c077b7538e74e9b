import type { Snapshot } from "@iac-interop/core-resources";
import type { Value } from "@iac-interop/core-values";
import { formatPath, nullValue } from "@iac-interop/core-values/internal";
import type { Plan } from "@iac-interop/tf-bridge";
import { differences, type Leniency, madePlain } from "../model/compare.ts";
import type { DryRun, TargetState } from "../model/observation.ts";
import type { Findings } from "./check.ts";

type Outputs = ReadonlyMap<string, Value>;

/** Terraform does not store an output that is null, so an absent one and a null one are the same. */
function compare(expected: Outputs, actual: Outputs, where: string, leniency: Leniency): string[] {
  return [...new Set([...expected.keys(), ...actual.keys()])].flatMap((name) => {
    const [a = nullValue(), b = nullValue()] = [expected.get(name), actual.get(name)];
    if (!a.isNull && a.known && !actual.has(name)) return [`The output ${name} is missing from the target's ${where}.`];
    if (!b.isNull && !expected.has(name))
      return [`The target's ${where} has the output ${name}, and the source does not.`];
    return [
      ...differences(a, b, leniency, [name]).map(
        (path) => `The output ${formatPath(path)} has another value in the target's ${where}.`,
      ),
      ...madePlain(a, b, [name]).map(
        (path) => `The output ${formatPath(path)} is not secret in the target's ${where}.`,
      ),
    ];
  });
}

export function checkOutputs(
  snapshot: Snapshot,
  plan: Plan | Error,
  state: TargetState,
  dryRun: DryRun | Error,
): Findings {
  const stored = compare(snapshot.outputs, state.outputs, "state", { untyped: true });
  if (dryRun instanceof Error)
    return { problems: [...stored, "The program's outputs could not be compared, because its dry run failed."] };
  const { resources, outputs } = plan instanceof Error ? { resources: [], outputs: [] } : plan;
  const planned = new Map([...snapshot.outputs, ...outputs.map(({ address, after }) => [address, after] as const)]);
  // Only a pending change can leave an output unknown.
  const leniency = { untyped: true, planned: resources.length + outputs.length > 0 };
  return { problems: [...stored, ...compare(planned, dryRun.outputs, "program", leniency)] };
}
