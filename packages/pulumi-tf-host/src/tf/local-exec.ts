import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { hasSecret, reveal, toJs } from "@iac-interop/core-values";
import { fromInput } from "@iac-interop/pulumi-adapter";
import type { Dynamic } from "@iac-interop/tf-std";
import * as pulumi from "@pulumi/pulumi";
import { parsePathName } from "../state/names.ts";

type Setting<T> = pulumi.Input<T | null>;

export interface LocalExec {
  command: Setting<string>;
  workingDir?: Setting<string>;
  /** The program and its first arguments. The default is `/bin/sh -c`, or `cmd /C` on Windows. */
  interpreter?: Setting<readonly Setting<string>[]>;
  environment?: Setting<Readonly<Record<string, Setting<string>>>>;
  /** Leaves the command itself out of the log. */
  quiet?: Setting<boolean>;
  continueOnFailure?: boolean;
}

interface Settled {
  command: string;
  workingDir?: string | null;
  interpreter?: string[] | null;
  environment?: Record<string, string | null> | null;
  quiet?: boolean | null;
  continueOnFailure?: boolean;
}

const SHELL = process.platform === "win32" ? ["cmd", "/C"] : ["/bin/sh", "-c"];

async function run(
  { command, workingDir, interpreter, environment, quiet }: Settled,
  log: (line: string) => void,
): Promise<void> {
  const [program, ...words] = interpreter?.length ? interpreter : SHELL;
  const given = Object.entries(environment ?? {}).filter((entry): entry is [string, string] => entry[1] !== null);
  if (!quiet) log(`Running: ${command}`);
  const child = spawn(program!, [...words, command], {
    cwd: workingDir ?? undefined,
    env: { ...process.env, ...Object.fromEntries(given) },
    stdio: ["ignore", "pipe", "pipe"],
  });
  for (const stream of [child.stdout, child.stderr]) createInterface(stream).on("line", log);
  const [status] = await once(child, "close").catch(({ code }: NodeJS.ErrnoException) => [code]);
  if (status !== 0) throw new Error(`The local command failed (${status}).`);
}

/**
 * Terraform's `local-exec`, as a resource hook. `id` makes up the hook's name, which state records. `settings` gets
 * the resource's outputs and its `count` or `for_each` key. If a setting is secret, nothing of the run is logged.
 */
export function localExec(
  id: readonly (string | number)[],
  settings: (self: Record<string, Dynamic>, key: Dynamic) => LocalExec,
): pulumi.ResourceHook {
  return new pulumi.ResourceHook(id.join(":"), async ({ id, name, newOutputs, oldOutputs }) => {
    const value = await fromInput(settings({ id, ...(newOutputs ?? oldOutputs) }, parsePathName(name)?.at(-1)?.key));
    const settled = toJs(reveal(value)) as Settled;
    const log = hasSecret(value) ? (): void => {} : (line: string): void => void pulumi.log.info(`${name}: ${line}`);
    await run(settled, log).catch((error: Error) => {
      if (!settled.continueOnFailure) throw error;
      return pulumi.log.warn(`${name}: ${error.message}`);
    });
  });
}
