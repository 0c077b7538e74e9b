import { formatAddress, type ProviderAddress } from "@iac-interop/core-resources/internal";
import { emptyBlock, objectValue } from "@iac-interop/core-values/internal";
import { compileProgram, type Program } from "@iac-interop/hcl-to-pulumi";
import type { CompileOptions } from "@iac-interop/hcl-to-pulumi/internal";
import type { CheckpointResource } from "@iac-interop/pulumi-adapter/internal/state";
import { toCheckpointResources, type ProviderEntry, type ResourceEntry } from "@iac-interop/pulumi-tf-host/internal";
import { managedInstances, providerType, type EvaluatedProject } from "../../model/project.ts";
import { dependenciesOf } from "./dependencies.ts";
import { bridgedOptions, fileHash, heldBy } from "./providers/bridged.ts";
import type { StackId } from "./names.ts";
import type { Plugins } from "./providers/choose.ts";
import { destroyProvisioners } from "./provisioners.ts";

export interface Translation {
  readonly program: Program;
  readonly resources: readonly CheckpointResource[];
}

/** `notes` come before the compiler's own. */
export async function compile(
  source: EvaluatedProject,
  layout: Pick<CompileOptions, "stackReferences" | "grouping" | "plugins"> = {},
  notes: readonly string[] = [],
): Promise<Program> {
  const { configuration, providers, variables, secrets, workspace, dir, reads } = source;
  const bridged = bridgedOptions(source, layout.plugins ?? new Map());
  const program = await compileProgram({
    ...layout,
    ...bridged,
    configuration,
    providers,
    variables,
    holdsSecret: secrets.holds,
    workspace,
    sourceDir: dir,
    reads,
  });
  const general = [...notes, ...bridged.notes].map((message) => ({ message, range: undefined }));
  return { ...program, notes: [...general, ...program.notes] };
}

function refuseDeposed({ snapshot, engine }: EvaluatedProject): void {
  const deposed = snapshot.instances.filter(({ deposed }) => deposed).map(({ address }) => formatAddress(address));
  if (deposed.length === 0) return;
  throw new Error(
    `These resources were replaced, and their old objects still wait to be deleted: ${deposed.join(", ")}. ` +
      `Run \`${engine.name} apply\` in the source to delete them, and try again.`,
  );
}

/** Gives the entry for a provider address. One that has no block is made when it is first asked for. */
function providerEntries({ providers, evaluated }: EvaluatedProject, implied: readonly string[], plugins: Plugins) {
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
        plugin: plugins.get(providerType(source)),
        module: module.map((name) => ({ name })),
        alias,
        key,
        config: settings,
      });
    }
    return all.get(id)!;
  }
  for (const { address, config } of evaluated.providers) entryOf(address, config);
  for (const source of implied) entryOf({ module: [], source });
  return { all, entryOf };
}

/** The source's state as the entries of a checkpoint. */
export function translateState(
  source: EvaluatedProject,
  stack: StackId,
  impliedProviders: readonly string[],
): CheckpointResource[] {
  const { snapshot, evaluated, graph } = heldBy(source, stack.plugins);
  const providers = providerEntries(source, impliedProviders, stack.plugins);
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
      protect: written?.resource.lifecycle.preventDestroy,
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

/** Step 2 of a migration. It touches no file, and throws all that cannot be carried over. */
export async function translate(
  source: EvaluatedProject,
  stack: StackId,
  notes: readonly string[] = [],
): Promise<Translation> {
  refuseDeposed(source);
  const program = await compile(source, { plugins: stack.plugins }, notes);
  return { program, resources: translateState(source, stack, program.impliedProviders) };
}
