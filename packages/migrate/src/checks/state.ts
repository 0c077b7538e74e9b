import { isDeepStrictEqual } from "node:util";
import type { Snapshot } from "@iac-interop/core-resources";
import { formatAddress, type Instance } from "@iac-interop/core-resources/internal";
import type { Value } from "@iac-interop/core-values";
import { child, children, isPrimitiveType, type Path } from "@iac-interop/core-values/internal";
import { differences, madePlain, pathList } from "../model/compare.ts";
import type { Deployment } from "../model/estate.ts";
import type { DryRun, Revision, TargetState } from "../model/observation.ts";
import { managedInstances } from "../model/project.ts";
import { some } from "../text/words.ts";
import type { Findings } from "./check.ts";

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

export function checkComplete(
  { snapshot, declared }: Deployment,
  state: TargetState,
  dryRun: DryRun | Error,
): Findings {
  const stored = unmatched(
    managedInstances(snapshot).map(nameOf),
    [...state.instances.map(nameOf), ...state.unknown],
    ["state", "state"],
  );
  if (dryRun instanceof Error)
    return { problems: [...stored, "The program could not be compared, because its dry run failed."] };
  const configured = [...declared.keys()];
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
export function checkState(snapshot: Snapshot, state: TargetState): Findings {
  const stored = new Map(state.instances.map((instance) => [nameOf(instance), instance]));
  const problems = managedInstances(snapshot).flatMap((instance) => {
    const target = stored.get(nameOf(instance));
    return target
      ? instanceProblems(instance, target).map((problem) => `In the target, ${nameOf(instance)} ${problem}.`)
      : [];
  });
  return { problems };
}

/** How the source's state differs from the one that was migrated, if it does. */
export function revisionChange(migrated: Revision, current: Revision): string | undefined {
  if (isDeepStrictEqual(migrated, current)) return undefined;
  if ("hash" in migrated || "hash" in current) return "The stack has been updated or refreshed since it was migrated.";
  if (current.lineage !== migrated.lineage)
    return "The source's state is not the one that was migrated: it has another lineage.";
  return `The source has been applied since it was migrated: its state has serial ${current.serial}, not ${migrated.serial}.`;
}

export function checkSourceUnmoved(migrated: Revision, current: Revision | Error): Findings {
  if (current instanceof Error) return { problems: [current.message] };
  const change = revisionChange(migrated, current);
  return {
    problems: change ? [`${change} Two tools now own these resources. Discard the target, and migrate again.`] : [],
  };
}

/** The resources that the target has added, removed or changed. A refresh turns nulls into empty values, which is no change. */
export function changedResources(snapshot: Snapshot, state: TargetState): string[] {
  const [before, now] = [managedInstances(snapshot), state.instances].map(
    (all) => new Map(all.map((each) => [nameOf(each), each.value])),
  );
  const isEmpty = (value: Value | undefined, path: Path): boolean => {
    const item = path.reduce((parent, step) => parent && child(parent, step), value);
    return !item || item.isNull || item.data === "" || (!isPrimitiveType(item.type) && children(item).length === 0);
  };
  const changed = [...new Set([...before!.keys(), ...now!.keys()])].filter((name) => {
    const [a, b] = [before!.get(name), now!.get(name)];
    return !a || !b || differences(a, b).some((path) => !isEmpty(a, path) || !isEmpty(b, path));
  });
  return [...changed, ...state.unknown];
}
