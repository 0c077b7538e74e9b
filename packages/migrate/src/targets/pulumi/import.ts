import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import type { Program } from "@iac-interop/hcl-to-pulumi";
import { openPulumi, type PulumiCli, PulumiError } from "@iac-interop/pulumi-adapter/state";
import type { Checkpoint, CheckpointResource, Preview, SavedPlan } from "@iac-interop/pulumi-adapter/internal/state";
import { stringify } from "yaml";
import { type Run } from "../../run/run.ts";
import { recordUndo } from "../../run/out-dir.ts";
import { backendFolder, type Backend } from "../../engines/pulumi/backend.ts";
import { dropBrokenFiles } from "./broken-files.ts";
import type { StackId } from "./names.ts";
import { stackFile } from "./scaffold.ts";
import { lockStack, removalOf } from "./stack-lock.ts";

export interface ImportRequest {
  readonly out: string;
  readonly stack: StackId;
  readonly backend: Backend;
  readonly secretsProvider?: string | undefined;
  readonly config: Program["config"];
  readonly resources: readonly CheckpointResource[];
}

export interface Imported {
  readonly cli: PulumiCli;
  /** Replaces the entries that were imported. */
  store(resources: readonly CheckpointResource[]): Promise<void>;
}

const withResources = (checkpoint: Checkpoint, resources: readonly CheckpointResource[]): Checkpoint => ({
  ...checkpoint,
  deployment: { ...checkpoint.deployment, resources },
});

const sizeOf = ({ deployment: { resources = [], pending_operations: pending = [] } }: Checkpoint): number =>
  resources.length + pending.length;

const ignoring =
  (code: PulumiError["code"]) =>
  (error: unknown): undefined => {
    if (!(error instanceof PulumiError && error.code === code)) throw error;
  };

/** Takes over a stack that exists, if it is empty. Its config gets the key of its state, so that one passphrase opens both. */
async function adopt(checkpoint: Checkpoint, { out, stack, secretsProvider }: ImportRequest): Promise<void> {
  const name = `The stack ${stack.reference} of the project ${stack.project}`;
  if (sizeOf(checkpoint) > 0)
    throw new Error(`${name} is not empty: it has ${sizeOf(checkpoint)} resources. Name another with --stack.`);
  type Stored = { type: string; state?: { salt?: string; url?: string; encryptedkey?: string } };
  const stored = checkpoint.deployment.secrets_providers as Stored | undefined;
  if (secretsProvider || !stored) {
    throw new Error(
      `${name} exists, so its secrets provider cannot be set. Remove it with \`pulumi stack rm\`, or name another with --stack.`,
    );
  }
  const { salt, url, encryptedkey } = stored.state ?? {};
  const keys = stored.type === "cloud" ? { secretsprovider: url, encryptedkey } : salt && { encryptionsalt: salt };
  if (keys) await appendFile(join(out, stackFile(stack)), stringify(keys));
}

/** Step 4 of a migration. It refuses a stack that is not empty, and puts the stack back as it was if the command fails. */
export async function importStack(run: Run, request: ImportRequest): Promise<Imported> {
  const { out, backend, secretsProvider, stack } = request;
  const { reference } = stack;
  const options = { cwd: out, env: { ...run.env, ...(backend.url && { PULUMI_BACKEND_URL: backend.url }) } };
  // A command that writes to the backend is not interrupted: what it had done would then not be known, or undone.
  const [cli, steady] = await Promise.all([
    openPulumi({ ...options, signal: run.signal }),
    openPulumi({ ...options, shielded: true }),
  ]);
  const folder = await backendFolder(backend, run.env, out);
  // State inside the project needs no lock: the folder is claimed.
  const unlock = backend.inProject ? undefined : await lockStack(run, options, stack, folder);

  const existing = await cli.exportStack(reference).catch(ignoring("no-stack"));
  if (existing) await adopt(existing, request);

  let restore: (() => Promise<unknown>) | undefined;
  run.atEnd(async (failed) => {
    if (!failed || backend.inProject || !restore) return;
    const tidy = (): Promise<void> => dropBrokenFiles(folder, stack.project, stack.stack);
    await tidy().then(restore).finally(tidy);
  });
  if (!backend.inProject) {
    // Pulumi leaves its own lock behind if it is killed too.
    await recordUndo(out, `pulumi cancel --yes --stack ${reference}`);
    await recordUndo(out, removalOf(reference));
  }
  run.signal.throwIfAborted();
  if (!existing) {
    restore = () => steady.removeStack(reference).catch(ignoring("no-stack"));
    await steady.initStack(reference, { secretsProvider }).catch((error: unknown) => {
      // Someone else made it just now, so it is not ours to remove.
      if (error instanceof PulumiError && error.code === "stack-exists") restore = undefined;
      throw error;
    });
  }
  const empty = existing ?? (await cli.exportStack(reference));
  for (const { key, value, secret } of request.config)
    if (secret) await cli.setConfig(reference, key, value, { secret });

  run.signal.throwIfAborted();
  restore ??= async () => sizeOf(await steady.exportStack(reference)) > 0 && steady.importStack(reference, empty);
  const store = (entries: readonly CheckpointResource[]): Promise<void> =>
    steady.importStack(reference, withResources(empty, entries));
  await store(request.resources);
  await unlock?.();
  return { cli, store };
}

/**
 * The entries with the dependencies that the program declares, as its first update would record them. Terraform keeps
 * them only between blocks. Pulumi needs them by instance and property, to tell what a replacement takes with it.
 */
export function withDeclaredDependencies(
  resources: readonly CheckpointResource[],
  plan: SavedPlan,
): CheckpointResource[] {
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
    const provider = entry.provider?.slice(0, entry.provider.lastIndexOf("::"));
    for (const needed of [entry.parent, provider, ...(entry.dependencies ?? [])]) if (needed) add(needed);
    ordered.set(urn, entry);
  }
  for (const { urn } of resources) add(urn);
  return [...ordered.values()];
}

/**
 * The entries with the program's replacement triggers and hooks. Without them in state, the first update would miss a
 * trigger's change, and delete a resource without its hook. A preview hides a secret, so such a trigger starts later.
 */
export function withDeclaredTriggers(
  resources: readonly CheckpointResource[],
  { steps }: Preview,
): CheckpointResource[] {
  const declared = new Map(
    steps.flatMap(({ op, urn, newState }) => (op === "refresh" ? [] : [[urn, newState] as const])),
  );
  return resources.map((entry) => {
    const { replacementTrigger, resourceHooks } = declared.get(entry.urn) ?? entry;
    const isShown = replacementTrigger !== undefined && !JSON.stringify(replacementTrigger).includes('"[secret]"');
    return { ...entry, ...(isShown && { replacementTrigger }), ...(resourceHooks ? { resourceHooks } : {}) };
  });
}
