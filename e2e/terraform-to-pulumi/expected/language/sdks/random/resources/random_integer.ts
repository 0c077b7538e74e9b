// Generated from the provider's schema. `iac-interop sdk` writes it again, so do not edit it.
import * as host from "@iac-interop/pulumi-tf-host";
import type * as pulumi from "@pulumi/pulumi";
import { providerId } from "../provider.ts";

/** Terraform's `random_integer`. */
export class Integer extends host.HostedResource {
  declare readonly keepers: pulumi.Output<{ [key: string]: string }>;
  declare readonly max: pulumi.Output<number>;
  declare readonly min: pulumi.Output<number>;
  declare readonly result: pulumi.Output<number>;
  declare readonly seed: pulumi.Output<string>;

  constructor(name: string, args: IntegerArgs, opts?: pulumi.CustomResourceOptions) {
    super(definition, name, args, opts);
  }
}

export interface IntegerArgs {
  readonly keepers?: host.Arg<{ readonly [key: string]: host.Arg<string> }>;
  readonly max: host.Arg<host.Numeric>;
  readonly min: host.Arg<host.Numeric>;
  readonly seed?: host.Arg<string>;
}

// Terraform's name and type of each field.
const shape: host.Shape = {
  id: "string",
  keepers: ["map", "string"],
  max: "number",
  min: "number",
  result: "number",
  seed: "string",
};

const definition: host.HostedType = { provider: providerId, type: "random_integer", shape };
