import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import type { Program } from "@iac-interop/hcl-to-pulumi";
import type { Checkpoint, CheckpointResource } from "@iac-interop/pulumi-adapter/internal/state";
import { openPulumi, type PulumiCli, PulumiError } from "@iac-interop/pulumi-adapter/state";
import { stringify } from "yaml";
import { type Backend, backendFolder, LOCAL_STATE } from "../../engines/pulumi/backend.ts";
import type { Run, Transaction } from "../../model/ports.ts";
import { refusal } from "../../text/diagnostics.ts";
import { dropBrokenFiles } from "./broken-files.ts";
import type { StackId } from "./names.ts";
import { stackFile } from "./scaffold.ts";
import { lockStack, removalByHand } from "./stack-lock.ts";

export interface ImportRequest {
  readonly dir: string;
  /** The project's folder in the output, from which a user would run Pulumi. */
  readonly folder: string;
  readonly stack: StackId;
  readonly backend: Backend;
  readonly secretsProvider?: string | undefined;
  /** Whether the new stack becomes the one that a `pulumi` command with no `--stack` means. */
  readonly select: boolean;
  readonly config: Program["config"];
  readonly resources: readonly CheckpointResource[];
}

export interface ImportedStack {
  readonly cli: PulumiCli;
  /** In Pulumi Cloud, the organization or the user that has the stack. */
  readonly owner: string | undefined;
  /** Replaces the entries that were imported. */
  store(resources: readonly CheckpointResource[]): Promise<void>;
}

const withResources = (checkpoint: Checkpoint, resources: readonly CheckpointResource[]): Checkpoint => ({
  ...checkpoint,
  deployment: { ...checkpoint.deployment, resources },
});

const isService = ({ url }: Backend): boolean => url === undefined || /^https?:/.test(url);

const sizeOf = ({ deployment: { resources = [], pending_operations: pending = [] } }: Checkpoint): number =>
  resources.length + pending.length;

/** Gives a handler that lets one kind of Pulumi's errors pass as undefined. */
export const ignoring =
  (code: PulumiError["code"]) =>
  (error: unknown): undefined => {
    if (!(error instanceof PulumiError && error.code === code)) throw error;
  };

/** Takes over a stack that exists, if it is empty. Its config gets the key of its state, so that one passphrase opens both. */
async function adopt(checkpoint: Checkpoint, { dir, stack, backend, secretsProvider }: ImportRequest): Promise<void> {
  const name = `The stack ${stack.reference} of the project ${stack.project}`;
  if (sizeOf(checkpoint) > 0)
    throw refusal(
      "stack-exists",
      `${name} is not empty: it has ${sizeOf(checkpoint)} resources.`,
      "Name another with --stack.",
    );
  type Stored = { type: string; state?: { salt?: string; url?: string; encryptedkey?: string } };
  const stored = checkpoint.deployment.secrets_providers as Stored | undefined;
  if (secretsProvider || (!stored && !isService(backend))) {
    throw refusal(
      "stack-exists",
      `${name} exists, so its secrets provider cannot be set.`,
      "Remove it with `pulumi stack rm`, or name another with --stack.",
    );
  }
  const { salt, url, encryptedkey } = stored?.state ?? {};
  const keys = stored?.type === "cloud" ? { secretsprovider: url, encryptedkey } : salt && { encryptionsalt: salt };
  if (keys) await appendFile(join(dir, stackFile(stack)), stringify(keys));
}

/** Creates a stack, and imports its config and state. It refuses a stack that is not empty, and puts the stack back as it was if the command fails. */
export async function importStack(run: Run, tx: Transaction, request: ImportRequest): Promise<ImportedStack> {
  const { dir, backend, secretsProvider, stack } = request;
  const { reference } = stack;
  const options = { cwd: dir, env: { ...run.env, ...(backend.url && { PULUMI_BACKEND_URL: backend.url }) } };
  // A command that writes to the backend is not interrupted: what it had done would then not be known, or undone.
  const [cli, steady] = await Promise.all([
    openPulumi({ ...options, signal: run.signal }),
    openPulumi({ ...options, shielded: true }),
  ]);
  const folder = await backendFolder(backend, run.env, dir);
  // State inside the output needs no lock: the folder is claimed.
  const isOwn = backend.inProject || (backend.shared && backend.url?.endsWith(LOCAL_STATE));
  const unlock = isOwn ? undefined : await lockStack(tx, options, request, folder);

  const existing = await cli.exportStack(reference).catch(ignoring("no-stack"));
  if (existing) await adopt(existing, request);

  let restore: (() => Promise<unknown>) | undefined;
  const tidy = (): Promise<void> => dropBrokenFiles(folder, stack.project, stack.stack);
  if (!backend.inProject)
    await tx.onFailure(
      async () => restore && tidy().then(restore).finally(tidy),
      removalByHand(reference, request.folder),
    );
  run.signal.throwIfAborted();
  if (!existing) {
    restore = () => steady.removeStack(reference).catch(ignoring("no-stack"));
    await steady.initStack(reference, { secretsProvider, select: request.select }).catch((error: unknown) => {
      // Someone else made it just now, so it is not ours to remove.
      if (error instanceof PulumiError && error.code === "stack-exists") restore = undefined;
      throw error;
    });
  }
  let empty = existing ?? (await cli.exportStack(reference));
  if (!empty.deployment.secrets_providers && isService(backend)) {
    // A new stack in Pulumi Cloud has no secrets provider in its state, and an import cannot encrypt without one.
    await steady.run(["stack", "change-secrets-provider", "default", `--stack=${reference}`]);
    empty = await cli.exportStack(reference);
  }
  const owner = isService(backend)
    ? (await cli.run(["stack", "--show-name", "--fully-qualify-stack-names", `--stack=${reference}`])).split("/")[0]
    : undefined;
  for (const { key, value, secret } of request.config)
    if (secret) await cli.setConfig(reference, key, value, { secret });

  run.signal.throwIfAborted();
  restore ??= async () => sizeOf(await steady.exportStack(reference)) > 0 && steady.importStack(reference, empty);
  const store = (entries: readonly CheckpointResource[]): Promise<void> =>
    steady.importStack(reference, withResources(empty, entries));
  await store(request.resources);
  await unlock?.();
  return { cli, owner, store };
}
