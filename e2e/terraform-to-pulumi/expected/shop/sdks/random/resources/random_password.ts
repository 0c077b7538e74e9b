// Generated from the provider's schema. `iac-interop sdk` writes it again, so do not edit it.
import * as host from "@iac-interop/pulumi-tf-host";
import type * as pulumi from "@pulumi/pulumi";
import { providerId } from "../provider.ts";

/** Terraform's `random_password`. */
export class Password extends host.HostedResource {
  /** Stored as a secret. */
  declare readonly bcryptHash: pulumi.Output<string>;
  declare readonly keepers: pulumi.Output<{ [key: string]: string }>;
  declare readonly length: pulumi.Output<number>;
  declare readonly lower: pulumi.Output<boolean>;
  declare readonly minLower: pulumi.Output<number>;
  declare readonly minNumeric: pulumi.Output<number>;
  declare readonly minSpecial: pulumi.Output<number>;
  declare readonly minUpper: pulumi.Output<number>;
  /** @deprecated */
  declare readonly number: pulumi.Output<boolean>;
  declare readonly numeric: pulumi.Output<boolean>;
  declare readonly overrideSpecial: pulumi.Output<string>;
  /** Stored as a secret. */
  declare readonly result: pulumi.Output<string>;
  declare readonly special: pulumi.Output<boolean>;
  declare readonly upper: pulumi.Output<boolean>;

  constructor(name: string, args: PasswordArgs, opts?: pulumi.CustomResourceOptions) {
    super(definition, name, args, opts);
  }
}

export interface PasswordArgs {
  readonly keepers?: host.Arg<{ readonly [key: string]: host.Arg<string> }>;
  readonly length: host.Arg<host.Numeric>;
  readonly lower?: host.Arg<boolean>;
  readonly minLower?: host.Arg<host.Numeric>;
  readonly minNumeric?: host.Arg<host.Numeric>;
  readonly minSpecial?: host.Arg<host.Numeric>;
  readonly minUpper?: host.Arg<host.Numeric>;
  /** @deprecated */
  readonly number?: host.Arg<boolean>;
  readonly numeric?: host.Arg<boolean>;
  readonly overrideSpecial?: host.Arg<string>;
  readonly special?: host.Arg<boolean>;
  readonly upper?: host.Arg<boolean>;
}

// Terraform's name and type of each field.
const shape: host.Shape = {
  bcrypt_hash: "string",
  id: "string",
  keepers: ["map", "string"],
  length: "number",
  lower: "bool",
  min_lower: "number",
  min_numeric: "number",
  min_special: "number",
  min_upper: "number",
  number: "bool",
  numeric: "bool",
  override_special: "string",
  result: "string",
  special: "bool",
  upper: "bool",
};

const definition: host.HostedType = { provider: providerId, type: "random_password", shape };
