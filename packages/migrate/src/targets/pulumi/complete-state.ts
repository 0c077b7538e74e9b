// Some of a stack's state can be known only by running its program. Terraform keeps dependencies between blocks, and
// Pulumi needs them by instance and property. Triggers and hooks are values of the program.
import { type CheckpointResource, DECLARED, type SavedPlan } from "@iac-interop/pulumi-adapter/internal/state";
import { isProvider, type Previewed, providerUrnOf } from "../../engines/pulumi/steps.ts";
import type { Run } from "../../model/ports.ts";
import { attempt } from "../../run/run.ts";
import type { ImportedStack, ImportRequest } from "./import.ts";
import { previewOf } from "./preview.ts";
import { pluginsOf } from "./providers/runner.ts";
import { withPackageSettings } from "./providers/settings.ts";

/** The entries with the dependencies that the program declares, in an order that keeps each after those that it needs. */
function withDeclaredDependencies(resources: readonly CheckpointResource[], plan: SavedPlan): CheckpointResource[] {
  const byUrn = new Map(resources.map((entry) => [entry.urn, entry]));
  const stored = (urns: readonly string[] | null | undefined): string[] => (urns ?? []).filter((urn) => byUrn.has(urn));
  const ordered = new Map<string, CheckpointResource>();
  const entered = new Set<string>();

  function add(urn: string): void {
    if (entered.has(urn)) return;
    entered.add(urn);
    let entry = byUrn.get(urn)!;
    const goal = plan.get(urn)?.goal;
    if (goal && entry.custom) {
      const byProperty = Object.entries(goal.propertyDependencies ?? {}).map(
        ([name, urns]) => [name, stored(urns)] as const,
      );
      const propertyDependencies = Object.fromEntries(byProperty.filter(([, urns]) => urns.length > 0));
      entry = { ...entry, dependencies: stored(goal.dependencies), propertyDependencies };
    }
    for (const needed of [entry.parent, providerUrnOf(entry), ...(entry.dependencies ?? [])]) if (needed) add(needed);
    ordered.set(urn, entry);
  }
  for (const { urn } of resources) add(urn);
  return [...ordered.values()];
}

/** The entries with all that the program's first update would record. A preview hides a secret trigger, which then starts with that update. */
function withDeclared(resources: readonly CheckpointResource[], { preview, plan }: Previewed): CheckpointResource[] {
  const declared = new Map(
    preview.steps.flatMap(({ op, urn, newState }) => (op === "refresh" ? [] : [[urn, newState] as const])),
  );
  return withDeclaredDependencies(resources, plan).map((entry) => {
    const { replacementTrigger, resourceHooks } = declared.get(entry.urn) ?? entry;
    const isShown = replacementTrigger !== undefined && !JSON.stringify(replacementTrigger).includes('"[secret]"');
    return { ...entry, ...(isShown && { replacementTrigger }), ...(resourceHooks ? { resourceHooks } : {}) };
  });
}

/** The URNs of the entries that have no trigger, no hook or no dependency by property, although the program declares one. */
export function unrecordedUrns(resources: readonly CheckpointResource[], previewed: Previewed): string[] {
  const stored = new Map(resources.map((entry) => [entry.urn, entry]));
  const isSet = (field: unknown): boolean => field !== undefined && field !== null && JSON.stringify(field) !== "{}";
  return withDeclared(resources, previewed).flatMap((entry) => {
    const { replacementTrigger, resourceHooks, propertyDependencies = {} } = entry;
    // Our host's own input stands for every dependency, and a release before it had no such input.
    const byArgument = Object.fromEntries(Object.entries(propertyDependencies).filter(([name]) => name !== DECLARED));
    const declared = { replacementTrigger, resourceHooks, propertyDependencies: isProvider(entry) ? {} : byArgument };
    const lacks = Object.entries(declared).some(
      ([name, field]) => isSet(field) && !isSet(stored.get(entry.urn)![name]),
    );
    return lacks ? entry.urn : [];
  });
}

/**
 * Runs the program in a dry run, and stores what it declares. `first` is that dry run, which the checks can use if it
 * had a refresh. If a refresh fails, a dry run without one still completes the state.
 */
export async function completeState(
  run: Run,
  { cli, store }: ImportedStack,
  { stack, resources }: ImportRequest,
  refresh: boolean,
): Promise<{ first: Previewed | Error; isComplete: boolean }> {
  const preview = (refresh: boolean): Promise<Previewed | Error> =>
    attempt(run, run.engine(previewOf(cli, stack.reference, refresh)));
  const usable = async (result: Previewed | Error): Promise<Previewed | Error> =>
    result instanceof Error && refresh && !/got no further/.test(result.message) ? preview(false) : result;
  let first = await preview(refresh);
  let declared = await usable(first);
  const hasPlugins = pluginsOf(stack.runners).size > 0;
  const settled = hasPlugins && !(declared instanceof Error) && withPackageSettings(resources, declared.plan);
  if (settled) {
    await run.engine(store(settled));
    if (refresh) first = await preview(true);
    if (refresh && !(first instanceof Error)) declared = first;
  }
  run.signal.throwIfAborted();
  if (!(declared instanceof Error)) await run.engine(store(withDeclared(settled || resources, declared)));
  return { first, isComplete: !(declared instanceof Error) };
}
