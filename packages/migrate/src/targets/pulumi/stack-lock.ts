import { join } from "node:path";
import type { PulumiOptions } from "@iac-interop/pulumi-adapter/internal/state";
import { openPulumi, PulumiError } from "@iac-interop/pulumi-adapter/state";
import type { Transaction } from "../../model/ports.ts";
import { messageOf, refusal } from "../../text/diagnostics.ts";
import { dropBrokenFiles } from "./broken-files.ts";
import type { ImportRequest } from "./import.ts";
import { stackFile } from "./scaffold.ts";

const LONGEST_NAME = 100;
const SUFFIX = ".migrating";

const removalOf = (reference: string): string => `pulumi stack rm --yes --force --stack ${reference}`;

/** The commands that remove a stack after a kill. Pulumi leaves its own lock behind if it is killed too. */
export function removalByHand(reference: string, folder: string): string[] {
  const place = folder ? ` --cwd ${JSON.stringify(folder)}` : "";
  return [`pulumi cancel --yes --stack ${reference}${place}`, removalOf(reference) + place];
}

/**
 * Keeps other migrations out from the look at a stack until it has its state. Pulumi locks a stack for one command
 * only, and an import replaces whatever is there. So the lock is a second, empty stack: only one caller can create it.
 * It gives the function that ends the lock.
 */
export async function lockStack(
  tx: Transaction,
  { cwd, env }: PulumiOptions,
  { folder, stack: { reference, stack, project } }: ImportRequest,
  /** The folder of a file backend. */
  stateDir: string | undefined,
): Promise<() => Promise<void>> {
  const name = stack.slice(0, LONGEST_NAME - SUFFIX.length) + SUFFIX;
  const lock = reference.slice(0, -stack.length) + name;
  // It holds no secret, so it needs no key of the user's. Nothing interrupts it, so it is always known whether it was made.
  const cli = await openPulumi({ cwd, env: { ...env, PULUMI_CONFIG_PASSPHRASE: "" }, shielded: true });
  const tidy = (): Promise<void> => dropBrokenFiles(stateDir, project, name);
  let isHeld = false;
  async function release(): Promise<void> {
    await tidy();
    if (isHeld) await cli.removeStack(lock, ["--remove-backups"]);
    isHeld = false;
  }
  await tx.claim(join(cwd, stackFile({ stack: name })));
  await tx.onFailure(release, removalByHand(lock, folder));
  await cli.run(["stack", "init", `--stack=${lock}`, "--no-select", "--secrets-provider=passphrase"]).catch((error) => {
    const isLocked = /currently locked/.test(messageOf(error));
    if (!isLocked && !(error instanceof PulumiError && error.code === "stack-exists")) throw error;
    const remedy = isLocked
      ? `delete the lock file.\n${messageOf(error)}`
      : `run \`${removalOf(lock)}\` in its folder.`;
    throw refusal(
      "stack-locked",
      `Another migration is writing to the stack ${reference} of the project ${project}, or was killed while it did.`,
      `If none is running, ${remedy}`,
    );
  });
  isHeld = true;
  return release;
}
