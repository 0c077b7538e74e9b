import { fromJs, hasSecret } from "@iac-interop/core-values";
import { known } from "@iac-interop/pulumi-adapter";
import type { Dynamic } from "@iac-interop/tf-std";
import { toPlain } from "@iac-interop/tf-std/internal";
import * as pulumi from "@pulumi/pulumi";
import { sensitive } from "./secrets.ts";

export interface RemoteStateArgs {
  backend: pulumi.Input<string>;
  config?: unknown;
  workspace?: pulumi.Input<string | null>;
  /** Values for the outputs that the state lacks. */
  defaults?: unknown;
}

/**
 * Terraform's `terraform_remote_state`. A sensitive output is a secret Output. A local path starts at `dir`, and any
 * other backend is read through `tofu` or `terraform`, which must be on PATH.
 */
export async function remoteState(
  { defaults, ...settings }: RemoteStateArgs,
  dir = ".",
): Promise<{ outputs: Record<string, Dynamic> }> {
  const { readRemoteOutputs } = await import("@iac-interop/tf-bridge/internal");
  const found = await readRemoteOutputs(fromJs(await known(settings, "A setting of a remote state")), dir).catch(
    (error: Error) => {
      throw new pulumi.RunError(error.message);
    },
  );
  const outputs = Array.from(found, ([name, value]) => [
    name,
    hasSecret(value) ? sensitive(toPlain(value)) : toPlain(value),
  ]);
  return { outputs: { ...(defaults as object | null), ...Object.fromEntries(outputs) } };
}
