// Terraform's `local-exec` provisioner.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { convert, hasSecret, reveal, t, toJs, type Value } from "@iac-interop/core-values";
import { unwrapSecret, type Wire, wireSecret } from "../wire/wire.ts";
import type { Provisioner } from "./declaration.ts";

export interface LocalCommand {
  readonly command: string;
  readonly workingDir?: string | null;
  readonly interpreter?: readonly string[] | null;
  readonly environment?: Readonly<Record<string, string | null>> | null;
  readonly quiet?: boolean | null;
  readonly continueOnFailure?: boolean | null;
}

const SETTINGS = t.object({
  command: t.string(),
  workingDir: t.string().optional(),
  interpreter: t.list(t.string()).optional(),
  environment: t.map(t.string()).optional(),
  quiet: t.bool().optional(),
  continueOnFailure: t.bool().optional(),
});

/** Known settings in one form, so that two of the same meaning have the same JSON. */
export function toProvisioner(settings: Value): Provisioner {
  const given = Object.entries(toJs(convert(reveal(settings), SETTINGS)) as object).filter(([, item]) => item !== null);
  return { ...(Object.fromEntries(given) as LocalCommand), ...(hasSecret(settings) && { secret: true }) };
}

/** Destroy-time provisioners as state holds them. They must run after their resource has left the program. */
export function provisionersToWire(provisioners: readonly Provisioner[]): Wire | undefined {
  if (provisioners.length === 0) return undefined;
  const text = JSON.stringify(provisioners.map((each) => ({ ...each, secret: undefined })));
  return provisioners.some(({ secret }) => secret) ? wireSecret(text) : text;
}

export function provisionersFromWire(wire: Wire | undefined): Provisioner[] {
  const commands = JSON.parse((unwrapSecret(wire) as string | null) ?? "[]") as LocalCommand[];
  return typeof wire === "string" ? commands : commands.map((each) => ({ ...each, secret: true }));
}

const SHELL = process.platform === "win32" ? ["cmd", "/C"] : ["/bin/sh", "-c"];

/** These hold the stack's whole config in clear, and the passphrase that opens it. */
const isStackSecret = (name: string): boolean => name.startsWith("PULUMI_CONFIG");

export interface Log {
  info(line: string): unknown;
  warn(line: string): unknown;
}

/** Runs provisioners in turn. It rejects at the first that fails, unless that one continues on failure. */
export async function provision(provisioners: readonly Provisioner[], log: Log): Promise<void> {
  for (const { command, workingDir, interpreter, environment, quiet, continueOnFailure, secret } of provisioners) {
    const [program, ...words] = interpreter?.length ? interpreter : SHELL;
    const inherited = Object.entries(process.env).filter(([name]) => !isStackSecret(name));
    const given = Object.entries(environment ?? {}).filter(([, value]) => value !== null);
    // The lines keep their order, and all are shown before the step ends.
    let shown: Promise<unknown> = Promise.resolve();
    const show = (line: string): void => void (secret || (shown = shown.then(() => log.info(line))));
    if (!quiet) show(`Running: ${command}`);
    const child = spawn(program!, [...words, command], {
      cwd: workingDir ?? undefined,
      env: Object.fromEntries([...inherited, ...given]) as NodeJS.ProcessEnv,
      stdio: ["ignore", "pipe", "pipe"],
    });
    for (const stream of [child.stdout, child.stderr]) createInterface(stream).on("line", show);
    const [status, signal] = await once(child, "close").catch(({ code }: NodeJS.ErrnoException) => [code]);
    await shown;
    if (status === 0) continue;
    const failure = `The local command failed (${status ?? signal}).`;
    if (!continueOnFailure) throw new Error(failure);
    await log.warn(failure);
  }
}
