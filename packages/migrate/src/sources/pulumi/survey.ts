import { formatPath } from "@iac-interop/core-values/internal";
import { isWireSecret, storedAsset, withoutSecrets } from "@iac-interop/pulumi-adapter/internal/state";
import { some } from "../../checks/check.ts";
import { messageOf, type Run } from "../../run/run.ts";
import { assetFaults } from "./assets.ts";
import { backingFinder, type Backing, type BackingOptions } from "./backing.ts";
import { eachObject, isOwned, isProvider, providerUrnOf, shortUrn } from "./entries.ts";
import { lostSecrets } from "./lost-secrets.ts";
import type { PulumiStack } from "./stack.ts";

/** What can be told of a stack before any Terraform provider is installed. */
export interface Survey {
  /** By the URN of each provider that has resources. */
  readonly backings: ReadonlyMap<string, Backing>;
  /** The hashes of the assets that are secret. */
  readonly secretAssets: ReadonlySet<unknown>;
  /** All that stops a migration. */
  readonly refusals: readonly string[];
  readonly notes: readonly string[];
}

export const programDirOf = ({ project, dir }: PulumiStack): string => project?.programDir ?? dir;

export function refuse(refusals: readonly string[]): void {
  if (refusals.length === 0) return;
  const lines = [...new Set(refusals)].map((line) => `  - ${line.replaceAll("\n", "\n    ")}`);
  throw new Error(["This stack cannot be moved as it is, and nothing was written:", ...lines].join("\n"));
}

function unfinished({ entries, pending }: PulumiStack): string[] {
  return [
    ...pending.map(
      ({ type, resource }) =>
        `${shortUrn(resource.urn)} has a pending operation (${type}), so nobody knows whether it exists. Run \`pulumi refresh\`, and then \`pulumi up\`.`,
    ),
    ...entries.flatMap(({ urn, delete: doomed, pendingReplacement }) =>
      doomed || pendingReplacement
        ? [`${shortUrn(urn)} is halfway through a replacement. Run \`pulumi up\` to finish it.`]
        : [],
    ),
  ];
}

function surveyAssets(stack: PulumiStack, secretAssets: Set<unknown>): string[] {
  return stack.entries.filter(isOwned).flatMap(({ urn, inputs, outputs }) => {
    const faults = new Set<string>();
    for (const properties of [inputs, outputs]) {
      eachObject(properties, (object, path) => {
        if (isWireSecret(object))
          eachObject(withoutSecrets(object), (inner) => void secretAssets.add(storedAsset(inner)?.hash));
        const asset = storedAsset(object);
        for (const fault of asset ? assetFaults(asset, programDirOf(stack)) : [])
          faults.add(`${shortUrn(urn)}: the asset in ${formatPath(path.slice(0, 1))} ${fault}.`);
        return !asset;
      });
    }
    return [...faults];
  });
}

/** Finds what backs each resource, and everything that stops a migration, at once. */
export async function surveyStack(run: Run, stack: PulumiStack, options: BackingOptions): Promise<Survey> {
  const find = backingFinder(run, stack, options);
  const owned = stack.entries.filter(isOwned);
  const used = new Set(owned.map(providerUrnOf));
  const backings = new Map<string, Backing>();
  const reasons = new Map<string, string>();
  for (const provider of stack.entries.filter((entry) => isProvider(entry) && used.has(entry.urn))) {
    await find(provider).then(
      (backing) => backings.set(provider.urn, backing),
      (error: unknown) => reasons.set(provider.urn, messageOf(error)),
    );
    run.signal.throwIfAborted();
  }
  const unbacked = new Map<string, string[]>();
  for (const entry of owned) {
    const backing = backings.get(providerUrnOf(entry));
    const reason = !backing
      ? (reasons.get(providerUrnOf(entry)) ?? "its provider is not in the state. Run `pulumi state repair`")
      : backing.mapping?.types.has(entry.type) === false &&
        "the mapping has no Terraform type for it. If the plugin has renamed it, run `pulumi up`; else give the mapping of the plugin that deployed it";
    if (reason && !unbacked.get(reason)?.push(shortUrn(entry.urn))) unbacked.set(reason, [shortUrn(entry.urn)]);
  }

  const secretAssets = new Set<unknown>();
  const read = stack.entries.filter(({ custom, external }) => custom && external).map(({ urn }) => shortUrn(urn));
  return {
    backings,
    secretAssets,
    refusals: [
      ...Array.from(unbacked, ([reason, names]) => `${names.join(", ")}: ${reason}.`),
      ...unfinished(stack),
      ...(stack.file ? lostSecrets(stack) : []),
      ...surveyAssets(stack, secretAssets),
    ],
    notes: [
      ...stack.notes,
      ...(read.length > 0
        ? [`The program only reads these, so they do not move, and what comes from them is pinned: ${some(read, 20)}.`]
        : []),
    ],
  };
}
