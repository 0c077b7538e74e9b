// Generated from the provider's schema. `iac-interop sdk` writes it again, so do not edit it.
import * as host from "@iac-interop/pulumi-tf-host";
import type * as pulumi from "@pulumi/pulumi";
import { providerId } from "../provider.ts";

/** Terraform's `random_pet`. */
export class Pet extends host.HostedResource {
  declare readonly keepers: pulumi.Output<{ [key: string]: string }>;
  declare readonly length: pulumi.Output<number>;
  declare readonly prefix: pulumi.Output<string>;
  declare readonly separator: pulumi.Output<string>;

  constructor(name: string, args: PetArgs = {}, opts?: pulumi.CustomResourceOptions) {
    super(definition, name, args, opts);
  }
}

export interface PetArgs {
  readonly keepers?: host.Arg<{ readonly [key: string]: host.Arg<string> }>;
  readonly length?: host.Arg<host.Numeric>;
  readonly prefix?: host.Arg<string>;
  readonly separator?: host.Arg<string>;
}

// Terraform's name and type of each field.
const shape: host.Shape = {
  id: "string",
  keepers: ["map", "string"],
  length: "number",
  prefix: "string",
  separator: "string",
};

const definition: host.HostedType = { provider: providerId, type: "random_pet", shape };
