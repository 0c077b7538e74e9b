import { type CheckpointResource, readCheckpoint, writeCheckpoint } from "@iac-interop/pulumi-adapter/internal/state";
import { openPulumi } from "@iac-interop/pulumi-adapter/state";
import { revisionChange } from "../../checks/state.ts";
import type { Run, SourceRequest, StateStore, StoredState } from "../../model/ports.ts";
import { refusal } from "../../text/diagnostics.ts";
import { nameIn } from "./entries.ts";
import { hashOf, readStack } from "./stack.ts";

/** The one resource of a retired stack. It is protected, so the preview of any update fails, and the error shows this type. */
const GUARD = "iac-interop:index:RetiredSeeMigrationMd";

/** A stack's state in its backend. Pulumi has no conditional write, so the state is compared just before each import. */
export async function openStackStore(run: Run, dir: string, request: SourceRequest): Promise<StateStore> {
  const stack = await readStack(run, dir, { ...request, state: undefined });
  const { name, projectName, backend } = stack;
  const env = { ...run.env, ...(backend && { PULUMI_BACKEND_URL: backend }) };
  const cli = await run.engine(openPulumi({ cwd: dir, env, shielded: true }));
  const urn = (type: string, own: string): string =>
    `urn:pulumi:${name.split("/").at(-1)}::${projectName}::${type}::${own}`;

  async function read(): Promise<StoredState> {
    const checkpoint = await run.engine(cli.exportStack(name));
    const guard = checkpoint.deployment.resources?.find(({ type }) => type === GUARD);
    return {
      text: writeCheckpoint(checkpoint),
      revision: { hash: hashOf(checkpoint) },
      backup: guard && nameIn(guard.urn),
    };
  }
  async function write(current: StoredState, resources: readonly CheckpointResource[] | undefined): Promise<void> {
    const change = revisionChange(current.revision, (await read()).revision);
    if (change) throw refusal("source-moved", change, "Run the command again.");
    const checkpoint = readCheckpoint(current.text);
    await run.engine(cli.importStack(name, { ...checkpoint, deployment: { ...checkpoint.deployment, resources } }));
  }
  return {
    title: `the Pulumi stack "${name}" of ${projectName}`,
    read,
    retire: (current, backup) => write(current, [{ urn: urn(GUARD, backup), type: GUARD, protect: true }]),
    restore: (current, text) => write(current, readCheckpoint(text).deployment.resources),
  };
}
