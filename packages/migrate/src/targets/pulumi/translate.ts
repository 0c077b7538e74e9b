import { formatAddress, type ProviderAddress } from "@iac-interop/core-resources/internal";
import type { Type } from "@iac-interop/core-values";
import { emptyBlock, objectValue } from "@iac-interop/core-values/internal";
import { compileProgram } from "@iac-interop/hcl-to-pulumi";
import type { CompileOptions } from "@iac-interop/hcl-to-pulumi/internal";
import type { CheckpointResource } from "@iac-interop/pulumi-adapter/internal/state";
import { type ProviderEntry, type ResourceEntry, toCheckpointResources } from "@iac-interop/pulumi-tf-host/internal";
import { encryptionText } from "../../engines/terraform/remote-secrets.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { ConfigurationCode, RemoteStateRead, Root } from "../../model/estate.ts";
import type { MigrateOptions } from "../../model/options.ts";
import type { Assess, IsLinked } from "../../model/ports.ts";
import { type EvaluatedProject, managedInstances, providerType, usesBuiltIn } from "../../model/project.ts";
import { portablePath } from "../../run/files.ts";
import { fromRemark } from "../../text/diagnostics.ts";
import { dependenciesOf } from "./dependencies.ts";
import type { StackId } from "./names.ts";
import { bridgedOptions, fileHash, storable } from "./providers/bridged.ts";
import { exposureNotes } from "./providers/exposure.ts";
import type { Runners } from "./providers/runner.ts";
import { destroyProvisioners } from "./provisioners.ts";

/** In place of a deployment, for code that is compiled without one. */
export const NOTHING_DEPLOYED = {
  variables: new Map(),
  reads: [],
  holdsSecret: (): boolean => false,
  workspace: "default",
};

function optionsOf(project: EvaluatedProject, runners: Runners): CompileOptions {
  const stateEncryption = encryptionText(project.configuration.root, project.variables);
  return {
    ...project,
    ...bridgedOptions(project, runners),
    holdsSecret: project.secrets.holds,
    sourceDir: project.dir,
    stateEncryption,
  };
}

/** What compiles a root to the project in `dir`. `isLinked` says which of its remote states belong to the estate. */
export function compileOptions(
  { folder, code, remoteStates = [] }: Root<ConfigurationCode>,
  runners: Runners,
  dir: string,
  isLinked: IsLinked = () => false,
): CompileOptions {
  const { project, compiled, grouping, statesStart = project.dir } = code;
  const linked = remoteStates.filter(({ place }) => isLinked(place));
  // The instances of a repeated block may read different roots, and so have no types in common.
  const typesOf = ({ name, outputs }: RemoteStateRead): ReadonlyMap<string, Type> =>
    outputs.kind === "object" && !name.endsWith("]") ? outputs.attributes : new Map();
  return {
    ...optionsOf(project, runners),
    ...compiled,
    grouping,
    wayToSource: folder ? undefined : portablePath(dir, statesStart),
    linkTypes: new Map(linked.map((read) => [read.block, typesOf(read)])),
  };
}

/** The notes that a migration to Pulumi would give for a project, with this value of `--providers`. It throws the refusals. */
export async function assess(
  project: Parameters<Assess>[0],
  mode: MigrateOptions["providers"] = "hosted",
): Promise<Diagnostic[]> {
  if ("evaluated" in project)
    return [
      ...(await compileProgram(optionsOf(project, new Map()))).notes.map((each) => fromRemark(each)),
      ...exposureNotes(project, (type) => mode !== "hosted" && type !== "terraform"),
    ];
  const { notes } = await compileProgram({ ...NOTHING_DEPLOYED, ...project, sourceDir: project.dir });
  return notes.map((each) => fromRemark(each));
}

/** Gives the entry for a provider address. One that has no block is made when it is first asked for. */
function providerEntries(
  { providers, evaluated, configuration }: EvaluatedProject,
  implied: readonly string[],
  runners: Runners,
) {
  const all = new Map<string, ProviderEntry>();
  function entryOf({ module, source, alias, key }: ProviderAddress, config?: ProviderEntry["config"]): ProviderEntry {
    const id = JSON.stringify([module, providerType(source), alias, key]);
    const { address, version, schemas } = providers.get(providerType(source))!;
    if (!all.has(id)) {
      const settings = config ?? emptyBlock(schemas.provider.block);
      all.set(id, {
        source: address,
        version,
        schemas,
        plugin: runners.get(providerType(source))!.plugin,
        module: module.map((name) => ({ name })),
        alias,
        key,
        config: settings,
      });
    }
    return all.get(id)!;
  }
  // The program reads a remote state without the built-in provider.
  for (const { address, config, block } of evaluated.providers)
    if (block || providerType(address.source) !== "terraform" || usesBuiltIn(configuration)) entryOf(address, config);
  for (const source of implied) entryOf({ module: [], source });
  return { all, entryOf };
}

/** The source's state as the entries of a checkpoint. */
export function translateState(
  source: EvaluatedProject,
  stack: StackId,
  impliedProviders: readonly string[],
): CheckpointResource[] {
  const { snapshot, evaluated, graph } = storable(source, stack.runners);
  const providers = providerEntries(source, impliedProviders, stack.runners);
  const configured = new Map(evaluated.instances.map((each) => [formatAddress(each.address), each]));
  const resources = managedInstances(snapshot).map((instance) => {
    // An instance that has left the configuration waits to be deleted, in the target as in the source.
    const written = configured.get(formatAddress(instance.address));
    return {
      instance,
      isWritten: written !== undefined,
      provider: providers.entryOf(written?.provider ?? instance.provider),
      config: written?.config ?? objectValue([]),
      dependencies: [] as ResourceEntry[],
      onDestroy: written?.value && destroyProvisioners(source, written),
      protect: written?.preventDestroy,
      retainOnDelete: written?.resource.lifecycle.destroy === false,
      ignoreChanges: written?.resource.lifecycle.ignoreChanges,
    };
  });
  for (const [entry, needed] of dependenciesOf(resources, graph)) entry.dependencies = needed;
  const modules = evaluated.modules.map(({ path }) => path);
  return toCheckpointResources({
    ...stack,
    providers: [...providers.all.values()],
    resources,
    modules,
    outputs: snapshot.outputs,
    hashOf: fileHash(source),
  });
}
