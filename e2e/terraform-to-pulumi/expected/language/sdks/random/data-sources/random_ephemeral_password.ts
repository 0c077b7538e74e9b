// Generated from the provider's schema. `iac-interop sdk` writes it again, so do not edit it.
import * as host from "@iac-interop/pulumi-tf-host";
import type * as pulumi from "@pulumi/pulumi";
import { providerId } from "../provider.ts";

/** Reads Terraform's data source `random_ephemeral_password` now. */
export function getEphemeralPassword(args: GetEphemeralPasswordArgs, opts?: pulumi.InvokeOptions): Promise<host.WithSecrets<GetEphemeralPasswordResult, "bcryptHash" | "result">> {
  return host.read(definition, args, opts);
}

/** Reads `random_ephemeral_password` once its arguments and `opts.dependsOn` are ready. */
export function getEphemeralPasswordOutput(args: GetEphemeralPasswordArgs, opts?: pulumi.InvokeOutputOptions): pulumi.Output<GetEphemeralPasswordResult> {
  return host.readOutput(definition, args, opts);
}

export interface GetEphemeralPasswordArgs {
  readonly length: host.Arg<host.Numeric>;
  readonly lower?: host.Arg<boolean>;
  readonly minLower?: host.Arg<host.Numeric>;
  readonly minNumeric?: host.Arg<host.Numeric>;
  readonly minSpecial?: host.Arg<host.Numeric>;
  readonly minUpper?: host.Arg<host.Numeric>;
  readonly numeric?: host.Arg<boolean>;
  readonly overrideSpecial?: host.Arg<string>;
  readonly special?: host.Arg<boolean>;
  readonly upper?: host.Arg<boolean>;
}

export interface GetEphemeralPasswordResult {
  /** Stored as a secret. */
  readonly bcryptHash: string;
  readonly length: number;
  readonly lower: boolean;
  readonly minLower: number;
  readonly minNumeric: number;
  readonly minSpecial: number;
  readonly minUpper: number;
  readonly numeric: boolean;
  readonly overrideSpecial: string;
  /** Stored as a secret. */
  readonly result: string;
  readonly special: boolean;
  readonly upper: boolean;
}

// Terraform's name and type of each field.
const shape: host.Shape = {
  bcrypt_hash: "string",
  length: "number",
  lower: "bool",
  min_lower: "number",
  min_numeric: "number",
  min_special: "number",
  min_upper: "number",
  numeric: "bool",
  override_special: "string",
  result: "string",
  special: "bool",
  upper: "bool",
};

const definition: host.HostedType = { provider: providerId, type: "random_ephemeral_password", shape };
