// Generated from the provider's schema. `iac-interop sdk` writes it again, so do not edit it.
import * as host from "@iac-interop/pulumi-tf-host";
import type * as pulumi from "@pulumi/pulumi";
import { providerId } from "../provider.ts";

/** Terraform's `random_id`. */
export class Id extends host.HostedResource {
  declare readonly b64Std: pulumi.Output<string>;
  declare readonly b64Url: pulumi.Output<string>;
  declare readonly byteLength: pulumi.Output<number>;
  declare readonly dec: pulumi.Output<string>;
  declare readonly hex: pulumi.Output<string>;
  declare readonly keepers: pulumi.Output<{ [key: string]: string }>;
  declare readonly prefix: pulumi.Output<string>;

  constructor(name: string, args: IdArgs, opts?: pulumi.CustomResourceOptions) {
    super(definition, name, args, opts);
  }
}

export interface IdArgs {
  readonly byteLength: host.Arg<host.Numeric>;
  readonly keepers?: host.Arg<{ readonly [key: string]: host.Arg<string> }>;
  readonly prefix?: host.Arg<string>;
}

// Terraform's name and type of each field.
const shape: host.Shape = {
  b64_std: "string",
  b64_url: "string",
  byte_length: "number",
  dec: "string",
  hex: "string",
  id: "string",
  keepers: ["map", "string"],
  prefix: "string",
};

const definition: host.HostedType = { provider: providerId, type: "random_id", shape };
