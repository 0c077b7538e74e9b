import { formatAddress, type Instance } from "@iac-interop/core-resources/internal";
import { isManaged, managedInstances, type EvaluatedProject, type StateVersion } from "../model/project.ts";
import type { DryRun, TargetState } from "../model/observation.ts";
import { some, type Findings } from "./check.ts";
import { differences, madePlain, pathList } from "../model/compare.ts";

const nameOf = ({ address, deposed }: Instance): string =>
  formatAddress(address) + (deposed ? " (an object that waits to be deleted)" : "");

function unmatched(source: readonly string[], target: readonly string[], [ours, theirs]: [string, string]): string[] {
  const lacking = (names: readonly string[], others: readonly string[]): string[] => {
    const present = new Set(others);
    return names.filter((name) => !present.has(name));
  };
  return [
    ...lacking(source, target).map((name) => `${name} is in the source's ${ours}, and not in the target's ${theirs}.`),
    ...lacking(target, source).map((name) => `${name} is in the target's ${theirs}, and not in the source's ${ours}.`),
  ];
}

interface Listed extends Pick<EvaluatedProject, "snapshot"> {
  readonly evaluated: { readonly instances: readonly Pick<Instance, "address">[] };
}

export function checkComplete({ snapshot, evaluated }: Listed, state: TargetState, dryRun: DryRun | Error): Findings {
  const stored = unmatched(
    managedInstances(snapshot).map(nameOf),
    [...state.instances.map(nameOf), ...state.strangers],
    ["state", "state"],
  );
  if (dryRun instanceof Error)
    return { problems: [...stored, "The program could not be compared, because its dry run failed."] };
  const configured = evaluated.instances.filter(isManaged).map(({ address }) => formatAddress(address));
  return { problems: [...stored, ...unmatched(configured, [...dryRun.declared.keys()], ["configuration", "program"])] };
}

function instanceProblems(source: Instance, target: Instance): string[] {
  const changed = pathList(differences(source.value, target.value));
  const plain = pathList(madePlain(source.value, target.value));
  const [a, b] = [source.identity, target.identity];
  // An identity's types come from its schema, so only its contents are stored.
  const sameIdentity =
    a && b
      ? a.schemaVersion === b.schemaVersion && differences(a.value, b.value, { untyped: true }).length === 0
      : a === b;
  return [
    changed.length > 0 && `has another value at ${some(changed)}`,
    plain.length > 0 && `is no longer secret at ${some(plain)}`,
    Buffer.compare(source.private ?? Buffer.alloc(0), target.private ?? Buffer.alloc(0)) !== 0 &&
      "has other private data",
    !sameIdentity && "has another identity",
    a && b && madePlain(a.value, b.value).length > 0 && "has an identity that is no longer secret",
    source.schemaVersion !== target.schemaVersion &&
      `has schema version ${target.schemaVersion}, not ${source.schemaVersion}`,
    source.status !== target.status && `is ${target.status}, not ${source.status}`,
  ].filter((problem) => typeof problem === "string");
}

/** An instance that only one side has is for `complete` to report. */
export function checkState({ snapshot }: Pick<EvaluatedProject, "snapshot">, state: TargetState): Findings {
  const stored = new Map(state.instances.map((instance) => [nameOf(instance), instance]));
  const problems = managedInstances(snapshot).flatMap((instance) => {
    const target = stored.get(nameOf(instance));
    return target
      ? instanceProblems(instance, target).map((problem) => `In the target, ${nameOf(instance)} ${problem}.`)
      : [];
  });
  return { problems };
}

export function checkSourceUnmoved(migrated: StateVersion, current: StateVersion | Error): Findings {
  if (current instanceof Error) return { problems: [current.message] };
  const moved =
    current.lineage !== migrated.lineage
      ? "The source's state is not the one that was migrated: it has another lineage."
      : current.serial !== migrated.serial &&
        `The source has been applied since it was migrated: its state has serial ${current.serial}, not ${migrated.serial}.`;
  return {
    problems: moved ? [`${moved} Two tools now own these resources. Discard the target, and migrate again.`] : [],
  };
}
