import { posix } from "node:path";
import type { Snapshot } from "@iac-interop/core-resources";
import { configAddress, formatAddress } from "@iac-interop/core-resources/internal";
import { isKnown, type Value } from "@iac-interop/core-values";
import { child, formatPath, secretSteps } from "@iac-interop/core-values/internal";
import { edgesOf } from "../../model/edges.ts";
import type { Deployment } from "../../model/estate.ts";
import type { Lifecycle } from "../../model/observation.ts";
import { type EvaluatedProject, isManaged, managedInstances } from "../../model/project.ts";
import type { Report } from "../../model/report.ts";
import { refusal } from "../../text/diagnostics.ts";

/** The paths of a value's secrets. A schema also marks an attribute that is not set, and such a null is left out. */
export function secretPaths(value: Value): string[] {
  return secretSteps(value)
    .filter((path) => !path.reduce((parent, step) => child(parent, step)!, value).isNull)
    .map(formatPath);
}

/** A state's resources and outputs, as a report lists them. */
export function listState(snapshot: Snapshot): Pick<Report, "resources" | "outputs"> {
  const instances = managedInstances(snapshot).filter(({ deposed }) => !deposed);
  return {
    resources: instances.map(({ address, value }) => ({
      address: formatAddress(address),
      type: address.type,
      secrets: secretPaths(value),
    })),
    outputs: Array.from(snapshot.outputs, ([name, value]) => ({ name, secrets: secretPaths(value) })),
  };
}

/** The names of a project's workspace, variables, outputs, modules, providers and resources, and its instances' keys. */
function namesOf({ evaluated, configuration, workspace }: EvaluatedProject): Set<string> {
  const steps = evaluated.instances.flatMap(({ address }) => [...address.module, address]);
  const declared = configuration.modules.flatMap(({ variables, outputs, resources, calls, providers }) => [
    ...[variables, outputs, calls, providers].flatMap((names) => [...names.keys()]),
    ...Array.from(resources.values(), ({ name }) => name),
  ]);
  return new Set([workspace, ...declared, ...steps.flatMap(({ key }) => (key === undefined ? [] : [String(key)]))]);
}

/** Each managed resource of a configuration, by its address. */
export function lifecyclesOf({ evaluated, graph }: EvaluatedProject): Map<string, Required<Lifecycle>> {
  return new Map(
    evaluated.instances.filter(isManaged).map(({ address, resource, preventDestroy }) => {
      const block = configAddress(address);
      const { destroy, ignoreChanges } = resource.lifecycle;
      const { createBeforeDestroy } = graph.get(block)!;
      return [
        formatAddress(address),
        { block, preventDestroy, isRetained: !destroy, ignoreChanges, createBeforeDestroy },
      ];
    }),
  );
}

/** The files that the `local` provider manages, such as those of `local_sensitive_file`. */
function localFiles(snapshot: Snapshot): Set<string> {
  const local = managedInstances(snapshot).filter(({ provider }) => provider.source.endsWith("/local"));
  const names = local.map(({ value }) => child(value, "filename")?.data);
  return new Set(names.flatMap((name) => (typeof name === "string" ? [posix.normalize(name)] : [])));
}

/** A call of such a function leaves an argument unknown, as it does in a plan. */
const IMPURE = /\b(timestamp|plantimestamp|uuid|bcrypt)\s*\(/;

function restlessBlocks({ snapshot, evaluated, configuration }: EvaluatedProject): Set<string> {
  const isImpure = configuration.modules.some(({ files }) => files.some(({ text }) => IMPURE.test(text)));
  const unknown = isImpure ? evaluated.instances.filter(({ config }) => !isKnown(config)) : [];
  const tainted = snapshot.instances.filter(({ status }) => status === "tainted");
  return new Set([...unknown, ...tainted].map(({ address }) => configAddress(address)));
}

/** A project as a deployment. If the project has been renamed, `original` is its state under the names that its owner knows. */
export function deploymentOf(project: EvaluatedProject, path = project.dir, original = project.snapshot): Deployment {
  const { engine, workspace, snapshot, graph } = project;
  const { lineage, serial } = snapshot;
  const declared = lifecyclesOf(project);
  const live = new Set(Array.from(declared.values(), ({ block }) => block));
  const dependencies = [
    ...Array.from(live, (block) => [block, graph.get(block)!.all] as const),
    ...snapshot.instances.map(({ address, dependencies }) => [configAddress(address), dependencies] as const),
  ];
  const { resources, outputs } = listState(original);
  const instances = managedInstances(snapshot).filter(({ deposed }) => !deposed);
  return {
    origin: { path, tool: engine.name, version: engine.version, workspace, lineage, serial },
    revision: { lineage, serial },
    snapshot,
    declared,
    edges: edgesOf(dependencies.map(([from, all]) => [from, [...all].filter((to) => live.has(from) && live.has(to))])),
    restless: restlessBlocks(project),
    secrets: project.secrets,
    names: namesOf(project),
    managedFiles: localFiles(snapshot),
    givenVariables: project.givenVariables,
    privateVariables: project.privateVariables,
    resources: resources.map((each, index) => ({ ...each, instance: instances[index]! })),
    outputs,
    plan: project.plan,
    currentRevision: project.currentRevision,
  };
}

/** Refuses a state in which a replaced object still waits to be deleted. `apply` is the command that deletes it. */
export function refuseDeposed({ instances }: Snapshot, apply: string): void {
  const deposed = instances.filter(({ deposed }) => deposed).map(({ address }) => formatAddress(address));
  if (deposed.length === 0) return;
  const summary = `These resources were replaced, and their old objects still wait to be deleted: ${deposed.join(", ")}.`;
  throw refusal("deposed-object", summary, `Run \`${apply}\` in the source to delete them, and try again.`);
}
