import { formatAddress } from "@iac-interop/core-resources/internal";
import { hasSecret, type Value } from "@iac-interop/core-values";
import { asEntries, child } from "@iac-interop/core-values/internal";
import {
  type Checkpoint,
  fromWire,
  type PreviewStep,
  propertyPath,
  storedDeclaration,
  type TypeLayout,
} from "@iac-interop/pulumi-adapter/internal/state";
import { fromCheckpointResources, moduleUrn, PLUGIN_NAME, providerUrn } from "@iac-interop/pulumi-tf-host/internal";
import { actionOf, type Previewed, providerUrnOf } from "../../engines/pulumi/steps.ts";
import type { Declared, DryRun, TargetChange, TargetState } from "../../model/observation.ts";
import { type EvaluatedProject, isManaged, providerType } from "../../model/project.ts";
import { unrecordedUrns } from "./complete-state.ts";
import { type StackId, urnOf } from "./names.ts";
import { pluginsOf, type ProviderRunner, runnerOf, type Runners } from "./providers/runner.ts";

/** A stack reference or a mirror of outputs, or the provider that serves one. Neither is infrastructure. */
const readsStack = (urn: string): boolean =>
  /^pulumi:(pulumi:StackReference|providers:pulumi)$/.test(urn.split("::")[2] ?? "") ||
  (urn.split("::")[2] ?? "").includes(PLUGIN_NAME);

/** A stack's export in the source's terms. */
export function stateOf(checkpoint: Checkpoint, { providers }: EvaluatedProject, runners: Runners): TargetState {
  const { instances, others, outputs } = fromCheckpointResources(
    checkpoint.deployment.resources ?? [],
    (source) => providers.get(providerType(source))?.schemas,
    new Map(Array.from(pluginsOf(runners), ([type, plugin]) => [providers.get(type)!.address, plugin])),
  );
  return { instances, outputs, unknown: others.map(({ urn }) => urn).filter((urn) => !readsStack(urn)) };
}

const isProviderUrn = (urn: string): boolean => /(^|\$)pulumi:providers:[^$]*$/.test(urn.split("::")[2] ?? "");

/**
 * Whether a provider's update only gives it secrets that its block takes from elsewhere, such as a token from a data
 * source. Terraform stores no settings, and reads them anew too. The dry run has read every resource with the new ones.
 */
function renewsCredentials(source: EvaluatedProject, stack: StackId, urn: string, reasons: readonly string[]): boolean {
  return source.evaluated.providers.some(({ address, config, literals }) => {
    const type = providerType(address.source);
    const module = address.module.map((name) => ({ name }));
    if (stack.runners.get(type)!.plugin || urn !== providerUrn(stack, { ...address, module, package: type }))
      return false;
    const { names } = stack.runners.get(type)!.layout.config;
    const isRenewed = (name = ""): boolean => {
      const value = child(config, name);
      return value !== undefined && hasSecret(value) && !literals.includes(name);
    };
    return reasons.length > 0 && reasons.every((reason) => isRenewed(names.get(reason)?.terraform));
  });
}

/** A preview in the source's terms. `checkpoint` is the state that it started from. */
export function dryRunOf(
  previewed: Previewed,
  checkpoint: Checkpoint,
  source: EvaluatedProject,
  stack: StackId,
): DryRun {
  const { preview, plan } = previewed;
  const addresses = new Map<string, string>();
  const types = new Map<string, { runner: ProviderRunner; layout: TypeLayout }>();
  for (const each of [...source.snapshot.instances, ...source.evaluated.instances].filter(isManaged)) {
    const runner = runnerOf(stack.runners, each);
    addresses.set(urnOf(stack, each), formatAddress(each.address));
    types.set(formatAddress(each.address), { runner, layout: runner.layout.resources.byType(each.address.type) });
  }
  const nameOf = (urn: string): string => addresses.get(urn) ?? urn;
  const steps = new Map<string, PreviewStep[]>([...plan.keys()].map((urn) => [urn, []]));
  for (const step of preview.steps) if (!steps.get(step.urn)?.push(step)) steps.set(step.urn, [step]);

  const declared = new Map<string, Declared>();
  for (const [urn, { goal }] of plan) {
    if (!goal?.custom || isProviderUrn(urn) || readsStack(urn)) continue;
    const throughProvider = plan.get(providerUrnOf(goal))?.goal?.dependencies;
    const state = steps.get(urn)!.findLast(({ op }) => op !== "refresh")?.newState;
    declared.set(nameOf(urn), {
      dependencies: [...(goal.dependencies ?? []), ...(throughProvider ?? [])]
        .filter((other) => !readsStack(other))
        .map(nameOf),
      preventDestroy: goal.protect,
      isRetained: Boolean(state?.retainOnDelete),
      createBeforeDestroy: goal.deleteBeforeReplace === false,
      ignoreChanges: [...(goal.ignoreChanges ?? []), ...(storedDeclaration(state?.inputs)?.ignoreChanges ?? [])],
      otherOptions: ["deletedWith", "replaceOnChanges", "replaceWith"].filter((option) => state?.[option]),
    });
  }

  const entries = new Map((checkpoint.deployment.resources ?? []).map((entry) => [entry.urn, entry]));
  function serves(owner: string): string[] {
    const isUnder = (urn: string | undefined): boolean =>
      urn !== undefined && (urn === owner || isUnder(entries.get(urn)?.parent));
    const served = [...entries.values()].filter(
      (entry) => addresses.has(entry.urn) && (isUnder(entry.urn) || providerUrnOf(entry) === owner),
    );
    return served.map(({ urn }) => nameOf(urn));
  }
  function plannedValue(urn: string): Value | undefined {
    const [outputs = {}, type] = [plan.get(urn)?.outputs, types.get(nameOf(urn))];
    return Object.keys(outputs).length > 0 ? type?.runner.plannedValue(outputs, type.layout) : undefined;
  }
  const changes = [...steps].flatMap(([urn, own]): TargetChange[] => {
    // An object that waits to be deleted shows only in the saved plan.
    const action = actionOf([...own.map(({ op }) => op), ...(plan.get(urn)?.steps ?? [])]);
    if (action === "no-op" || readsStack(urn)) return [];
    const reasons = [...new Set(own.flatMap(({ op, diffReasons = [] }) => (op === "refresh" ? [] : diffReasons)))];
    if (action === "update" && renewsCredentials(source, stack, urn, reasons)) return [];
    const planned = action === "delete" ? undefined : plannedValue(urn);
    return [{ name: nameOf(urn), action, reasons, planned, ...(!addresses.has(urn) && { serves: serves(urn) }) }];
  });

  return {
    declared,
    changes,
    outputs: asEntries(fromWire(plan.get(moduleUrn(stack, []))?.outputs ?? {})),
    unrecorded: unrecordedUrns([...entries.values()], previewed).map(nameOf),
    formatIgnored: (address, paths) =>
      paths === "all" ? ["*"] : paths.map((path) => propertyPath(path, types.get(address)!.layout.mapping)),
  };
}
