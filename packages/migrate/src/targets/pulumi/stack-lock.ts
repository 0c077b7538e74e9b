import { openPulumi, PulumiError } from "@iac-interop/pulumi-adapter/state";
import type { PulumiOptions } from "@iac-interop/pulumi-adapter/internal/state";
import { messageOf, type Run } from "../../run/run.ts";
import { recordUndo } from "../../run/out-dir.ts";
import { dropBrokenFiles } from "./broken-files.ts";
import type { StackId } from "./names.ts";

const LONGEST_NAME = 100;
const SUFFIX = ".migrating";

export const removalOf = (reference: string): string => `pulumi stack rm --yes --force --stack ${reference}`;

/**
 * Keeps other migrations out from the look at a stack until it has its state. Pulumi locks a stack for one command
 * only, and an import replaces whatever is there. So the lock is a second, empty stack: only one caller can create it.
 * It gives the function that ends the lock early.
 */
export async function lockStack(
  run: Run,
  { cwd, env }: PulumiOptions,
  { reference, stack, project }: StackId,
  /** Of a file backend. */
  folder: string | undefined,
): Promise<() => Promise<void>> {
  const name = stack.slice(0, LONGEST_NAME - SUFFIX.length) + SUFFIX;
  const lock = reference.slice(0, -stack.length) + name;
  // It holds no secret, so it needs no key of the user's. Nothing interrupts it, so it is always known whether it was made.
  const cli = await openPulumi({ cwd, env: { ...env, PULUMI_CONFIG_PASSPHRASE: "" }, shielded: true });
  await recordUndo(cwd, `pulumi cancel --yes --stack ${lock}`);
  await recordUndo(cwd, removalOf(lock));
  const tidy = (): Promise<void> => dropBrokenFiles(folder, project, name);
  run.atEnd(tidy);
  await cli.run(["stack", "init", `--stack=${lock}`, "--no-select", "--secrets-provider=passphrase"]).catch((error) => {
    const isLocked = /currently locked/.test(messageOf(error));
    if (!isLocked && !(error instanceof PulumiError && error.code === "stack-exists")) throw error;
    const remedy = isLocked
      ? `delete the lock file.\n${messageOf(error)}`
      : `run \`${removalOf(lock)}\` in its folder.`;
    throw new Error(
      `Another migration is writing to the stack ${reference} of the project ${project}, or was killed while it did. If none is running, ${remedy}`,
    );
  });

  let isHeld = true;
  async function release(): Promise<void> {
    if (!isHeld) return;
    await tidy();
    await cli.run(["stack", "rm", `--stack=${lock}`, "--yes", "--remove-backups"]);
    isHeld = false;
  }
  run.atEnd(release);
  return release;
}
