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
  /** The body of OpenTofu's `encryption` block, whose `remote_state_data_sources` opens the state. `TF_ENCRYPTION` adds to it. */
  encryption?: pulumi.Input<string>;
  /** The data source's name in `remote_state_data_sources`. */
  name?: string;
}

/**
 * Terraform's `terraform_remote_state`. A sensitive output is a secret Output. A local path starts at `dir`, and any
 * other backend is read through `tofu` or `terraform`, which must be on PATH.
 */
export async function remoteState(
  { defaults, encryption, name, ...settings }: RemoteStateArgs,
  dir = ".",
): Promise<{ outputs: Record<string, Dynamic> } & Record<"backend" | "config" | "workspace" | "defaults", Dynamic>> {
  const { readRemoteOutputs } = await import("@iac-interop/tf-bridge/internal");
  const found = await readRemoteOutputs(
    fromJs(
      await known({ ...settings, encryption: encryption ?? null, name: name ?? null }, "A setting of a remote state"),
    ),
    dir,
  ).catch((error: Error) => {
    throw new pulumi.RunError(error.message);
  });
  const outputs = Array.from(found, ([name, value]) => [
    name,
    hasSecret(value) ? sensitive(toPlain(value)) : toPlain(value),
  ]);
  const given = { config: null, workspace: null, ...settings, defaults: defaults ?? null };
  return { ...given, outputs: { ...(defaults as object | null), ...Object.fromEntries(outputs) } };
}
