import { formatAddress } from "@iac-interop/core-resources/internal";
import { hasSecret, type Value } from "@iac-interop/core-values";
import { asEntries, child } from "@iac-interop/core-values/internal";
import type { PulumiCli } from "@iac-interop/pulumi-adapter/state";
import {
  fromWire,
  objectFromOutputs,
  plannedFromBridged,
  pluginLayout,
  propertyPath,
  providerMapping,
  storedDeclaration,
  type Checkpoint,
  type PreviewStep,
  type TypeLayout,
} from "@iac-interop/pulumi-adapter/internal/state";
import { fromCheckpointResources, moduleUrn, providerUrn as urnOfProvider } from "@iac-interop/pulumi-tf-host/internal";
import type { PlannedAction } from "@iac-interop/tf-bridge/internal";
import { isManaged, providerType, type EvaluatedProject } from "../../model/project.ts";
import type { Declared, DryRun, TargetChange, TargetState } from "../../model/observation.ts";
import { urnOf, type StackId } from "./names.ts";
import type { Plugins } from "./providers/choose.ts";

export type Previewed = Awaited<ReturnType<PulumiCli["preview"]>>;

/** A stack reference, or the engine's own provider that serves it. Like a data source, it only reads. */
const readsStack = (urn: string): boolean =>
  /^pulumi:(pulumi:StackReference|providers:pulumi)$/.test(urn.split("::")[2] ?? "");

/** A stack's export in the source's terms. */
export function stateOf(checkpoint: Checkpoint, { providers }: EvaluatedProject, plugins: Plugins): TargetState {
  const { instances, others, outputs } = fromCheckpointResources(
    checkpoint.deployment.resources ?? [],
    (source) => providers.get(providerType(source))?.schemas,
    new Map(Array.from(plugins, ([type, plugin]) => [providers.get(type)!.address, plugin])),
  );
  return { instances, outputs, strangers: others.map(({ urn }) => urn).filter((urn) => !readsStack(urn)) };
}

const isProvider = (urn: string): boolean => /(^|\$)pulumi:providers:[^$]*$/.test(urn.split("::")[2] ?? "");
const providerUrn = (reference: string): string => reference.slice(0, reference.lastIndexOf("::"));

/** Any step that is not known to be harmless counts as a change. */
export function actionOf(ops: readonly string[]): PlannedAction {
  const real = ops.filter((op) => op !== "same" && op !== "refresh");
  if (real.length === 0) return "no-op";
  if (real.includes("replace") || real.includes("create-replacement")) return "replace";
  if (real.includes("create")) return "create";
  return real.some((op) => op.startsWith("delete")) ? "delete" : "update";
}

/**
 * Whether a provider's update only gives it secrets that its block takes from elsewhere, such as a token from a data
 * source. Terraform stores no settings, and reads them anew too. The dry run has read every resource with the new ones.
 */
function renewsCredentials(source: EvaluatedProject, stack: StackId, urn: string, reasons: readonly string[]): boolean {
  return source.evaluated.providers.some(({ address, config, literals }) => {
    const type = providerType(address.source);
    const module = address.module.map((name) => ({ name }));
    if (stack.plugins.has(type) || urn !== urnOfProvider(stack, { ...address, module, package: type })) return false;
    const { names } = providerMapping(type, source.providers.get(type)!.schemas.provider.block);
    const isRenewed = (name = ""): boolean => {
      const value = child(config, name);
      return value !== undefined && hasSecret(value) && !literals.includes(name);
    };
    return reasons.length > 0 && reasons.every((reason) => isRenewed(names.get(reason)?.terraform));
  });
}

/** A preview in the source's terms. `checkpoint` is the state that it started from. */
export function dryRunOf(
  { preview, plan }: Previewed,
  checkpoint: Checkpoint,
  source: EvaluatedProject,
  stack: StackId,
): DryRun {
  const packages = new Map(
    Array.from(source.providers, ([type, { schemas }]) => [type, pluginLayout(type, schemas, stack.plugins.get(type))]),
  );
  const addresses = new Map<string, string>();
  const layouts = new Map<string, TypeLayout>();
  const bridged = new Set<string>();
  for (const each of [...source.snapshot.instances, ...source.evaluated.instances].filter(isManaged)) {
    addresses.set(urnOf(stack, each), formatAddress(each.address));
    if (stack.plugins.has(providerType(each.provider.source))) bridged.add(urnOf(stack, each));
    layouts.set(
      formatAddress(each.address),
      packages.get(providerType(each.provider.source))!.resources.byType(each.address.type),
    );
  }
  const nameOf = (urn: string): string => addresses.get(urn) ?? urn;
  const steps = new Map<string, PreviewStep[]>([...plan.keys()].map((urn) => [urn, []]));
  for (const step of preview.steps) if (!steps.get(step.urn)?.push(step)) steps.set(step.urn, [step]);

  const declared = new Map<string, Declared>();
  for (const [urn, { goal }] of plan) {
    if (!goal?.custom || isProvider(urn) || readsStack(urn)) continue;
    const throughProvider = goal.provider ? plan.get(providerUrn(goal.provider))?.goal?.dependencies : undefined;
    const state = steps.get(urn)!.findLast(({ op }) => op !== "refresh")?.newState;
    declared.set(nameOf(urn), {
      dependencies: [...(goal.dependencies ?? []), ...(throughProvider ?? [])]
        .filter((other) => !readsStack(other))
        .map(nameOf),
      preventDestroy: goal.protect,
      createBeforeDestroy: goal.deleteBeforeReplace === false,
      ignoreChanges: [...(goal.ignoreChanges ?? []), ...(storedDeclaration(state?.inputs)?.ignoreChanges ?? [])],
      otherOptions: ["retainOnDelete", "deletedWith", "replaceOnChanges", "replaceWith"].filter(
        (option) => state?.[option],
      ),
    });
  }

  const entries = new Map((checkpoint.deployment.resources ?? []).map((entry) => [entry.urn, entry]));
  function serves(owner: string): string[] {
    const isUnder = (urn: string | undefined): boolean =>
      urn !== undefined && (urn === owner || isUnder(entries.get(urn)?.parent));
    const served = [...entries.values()].filter(
      ({ urn, provider }) => addresses.has(urn) && (isUnder(urn) || providerUrn(provider ?? "") === owner),
    );
    return served.map(({ urn }) => nameOf(urn));
  }
  function plannedValue(urn: string): Value | undefined {
    const [outputs, layout] = [plan.get(urn)?.outputs, layouts.get(nameOf(urn))];
    if (!layout || !outputs || Object.keys(outputs).length === 0) return undefined;
    return bridged.has(urn) ? plannedFromBridged(outputs, layout.mapping) : objectFromOutputs(outputs, layout).value;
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
    spell: (address, paths) =>
      paths === "all" ? ["*"] : paths.map((path) => propertyPath(path, layouts.get(address)!.mapping)),
  };
}
