import { formatPath } from "@iac-interop/core-values/internal";
import { isWireSecret, storedAsset, withoutSecrets } from "@iac-interop/pulumi-adapter/internal/state";
import { readMappings } from "../../engines/pulumi/mappings.ts";
import { isProvider, providerUrnOf } from "../../engines/pulumi/steps.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { Run, SourceRequest } from "../../model/ports.ts";
import { diagnosticsOf, formatDiagnostic, note, obstacle, Refusal } from "../../text/diagnostics.ts";
import { some } from "../../text/words.ts";
import { assetFaults } from "./assets.ts";
import { type Backing, backingFinder, parseProviderSources } from "./backing.ts";
import { eachObject, isOwned, shortUrn } from "./entries.ts";
import { lostSecrets } from "./lost-secrets.ts";
import { type PulumiStack, readStack } from "./stack.ts";

/** What can be told of a stack before any Terraform provider is installed. */
export interface Survey {
  /** By the URN of each provider that has resources. */
  readonly backings: ReadonlyMap<string, Backing>;
  /** The hashes of the assets that are secret. */
  readonly secretAssets: ReadonlySet<unknown>;
  /** All that stops a migration. */
  readonly obstacles: readonly Diagnostic[];
  readonly notes: readonly Diagnostic[];
}

export const programDirOf = ({ project, dir }: PulumiStack): string => project?.programDir ?? dir;

/** Throws the obstacles as one list, if there are any. */
export function refuseAll(
  obstacles: readonly Diagnostic[],
  heading = "This stack cannot be moved as it is, and nothing was written:",
): void {
  const lines = new Set(obstacles.map((each) => `  - ${formatDiagnostic(each).replaceAll("\n", "\n    ")}`));
  if (obstacles.length > 0) throw new Refusal(obstacles, [heading, ...lines].join("\n"));
}

function unfinished({ entries, pending }: PulumiStack): Diagnostic[] {
  const about = (urn: string, state: string, advice: string): Diagnostic =>
    obstacle("unfinished-update", `${shortUrn(urn)} ${state}.`, advice, { address: urn });
  const halfway = entries.filter((entry) => entry.delete || entry.pendingReplacement);
  return [
    ...pending.map(({ type, resource: { urn } }) =>
      about(
        urn,
        `has a pending operation (${type}), so nobody knows whether it exists`,
        "Run `pulumi refresh`, and then `pulumi up`.",
      ),
    ),
    ...halfway.map(({ urn }) => about(urn, "is halfway through a replacement", "Run `pulumi up` to finish it.")),
  ];
}

/** Gives the faults of the stack's assets, and adds the hash of each secret one to `secretAssets`. */
function surveyAssets(stack: PulumiStack, secretAssets: Set<unknown>): Diagnostic[] {
  const found: Diagnostic[] = [];
  for (const { urn: address, inputs, outputs } of stack.entries.filter(isOwned)) {
    eachObject([inputs ?? {}, outputs ?? {}], (object, path) => {
      if (isWireSecret(object))
        eachObject(withoutSecrets(object), (inner) => void secretAssets.add(storedAsset(inner)?.hash));
      const asset = storedAsset(object);
      const subject = `${shortUrn(address)}: the asset in ${formatPath(path.slice(1, 2))}`;
      for (const { fault, advice } of asset ? assetFaults(asset, programDirOf(stack)) : [])
        found.push(obstacle("asset-unavailable", `${subject} ${fault}.`, advice, { address }));
      return !asset;
    });
  }
  return found;
}

const NO_PROVIDER = obstacle("no-provider", "its provider is not in the state.", "Run `pulumi state repair`.");
const NO_TYPE = obstacle(
  "no-mapping",
  "the mapping has no Terraform type for it.",
  "If the plugin has renamed it, run `pulumi up`; else give the mapping of the plugin that deployed it.",
);

/** Reads a stack, and finds what backs each resource and everything that stops a migration. */
export async function readAndSurvey(
  run: Run,
  path: string,
  request: SourceRequest,
): Promise<{ stack: PulumiStack; survey: Survey }> {
  const options = {
    sources: parseProviderSources(request.providerSources),
    mappings: await readMappings(request.mappings),
  };
  const stack = await readStack(run, path, request);
  const find = backingFinder(run, stack, options);
  const owned = stack.entries.filter(isOwned);
  const used = new Set(owned.map(providerUrnOf));
  const backings = new Map<string, Backing>();
  const reasons = new Map<string, Diagnostic>();
  for (const provider of stack.entries.filter((entry) => isProvider(entry) && used.has(entry.urn))) {
    await find(provider).then(
      (backing) => backings.set(provider.urn, backing),
      (error: unknown) => reasons.set(provider.urn, diagnosticsOf(error)[0]!),
    );
    run.signal.throwIfAborted();
  }
  const unbacked = new Map<Diagnostic, string[]>();
  for (const entry of owned) {
    const backing = backings.get(providerUrnOf(entry));
    const reason = backing
      ? backing.mapping?.types.has(entry.type) === false && NO_TYPE
      : (reasons.get(providerUrnOf(entry)) ?? NO_PROVIDER);
    if (reason && !unbacked.get(reason)?.push(shortUrn(entry.urn))) unbacked.set(reason, [shortUrn(entry.urn)]);
  }

  const secretAssets = new Set<unknown>();
  const obstacles = [
    ...Array.from(unbacked, ([reason, names]) => ({ ...reason, summary: `${names.join(", ")}: ${reason.summary}` })),
    ...unfinished(stack),
    ...(stack.file ? lostSecrets(stack) : []),
    ...surveyAssets(stack, secretAssets),
  ];
  const read = stack.entries.filter(({ custom, external }) => custom && external).map(({ urn }) => shortUrn(urn));
  const pinned = `The program only reads these, so they do not move, and what comes from them is pinned: ${some(read, 20)}.`;
  const notes = [...stack.notes, ...(read.length > 0 ? [note("pinned-value", pinned)] : [])];
  return { stack, survey: { backings, secretAssets, obstacles, notes } };
}
