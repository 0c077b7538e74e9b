import type { Program } from "@iac-interop/hcl-to-pulumi";
import {
  openPulumi,
  PulumiError,
  type Checkpoint,
  type CheckpointResource,
  type PulumiCli,
  type SavedPlan,
} from "@iac-interop/pulumi-adapter/state";
import { messageOf, type Run } from "../../run.ts";
import type { Backend } from "./backend.ts";
import type { StackId } from "./names.ts";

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

/** Step 4 of a migration. It refuses a stack that is not empty, and puts the stack back as it was if the command fails. */
export async function importStack(run: Run, request: ImportRequest): Promise<Imported> {
  const {
    out,
    backend,
    secretsProvider,
    stack: { reference, project },
  } = request;
  const options = { cwd: out, env: { ...run.env, ...(backend.url && { PULUMI_BACKEND_URL: backend.url }) } };
  // A command that writes to the backend is not interrupted: what it had done would then not be known, or undone.
  const [cli, steady] = await Promise.all([openPulumi({ ...options, signal: run.signal }), openPulumi(options)]);

  run.signal.throwIfAborted();
  const created = await steady.initStack(reference, { secretsProvider }).then(
    () => true,
    (error: unknown) => {
      if (error instanceof PulumiError && error.code === "stack-exists") return false;
      throw error;
    },
  );
  let restore = created ? () => steady.removeStack(reference) : undefined;
  run.atEnd(async (failed) => {
    if (!failed || backend.inProject) return;
    await restore?.().catch((error: unknown) => {
      const remedy = `pulumi stack rm --force ${reference}`;
      throw new Error(
        `The stack of the project ${project} could not be put back. Run \`${remedy}\`, which deletes no resource.\n${messageOf(error)}`,
      );
    });
  });

  const empty = await cli.exportStack(reference);
  const { resources = [], pending_operations: pending = [] } = empty.deployment;
  if (resources.length + pending.length > 0) {
    throw new Error(
      `The stack ${reference} of the project ${project} is not empty: it has ${resources.length} resources. Name another with --stack.`,
    );
  }
  if (!created && (secretsProvider || !empty.deployment.secrets_providers)) {
    throw new Error(
      `The stack ${reference} exists, without the secrets provider that is needed. Remove it with \`pulumi stack rm\`, or name another with --stack.`,
    );
  }
  for (const { key, value } of request.config.filter(({ secret }) => secret))
    await cli.setConfig(reference, key, value, { secret: true });

  run.signal.throwIfAborted();
  restore ??= () => steady.importStack(reference, empty);
  const store = (entries: readonly CheckpointResource[]): Promise<void> =>
    steady.importStack(reference, withResources(empty, entries));
  await store(request.resources);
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
