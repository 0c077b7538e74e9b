// Generated from the provider's schema. `iac-interop sdk` writes it again, so do not edit it.
import * as host from "@iac-interop/pulumi-tf-host";
import type * as pulumi from "@pulumi/pulumi";
import { providerId } from "../provider.ts";

/**
 * Terraform's `terraform_data`.
 *
 * Holds a value in state, and goes through the life cycle of a resource without managing anything.
 */
export class Data extends host.HostedResource {
  /** The value to hold. */
  declare readonly input: pulumi.Output<any>;
  /** The value of `input`, unknown while that is changing. */
  declare readonly output: pulumi.Output<any>;
  /** A change to this value replaces the instance. */
  declare readonly triggersReplace: pulumi.Output<any>;

  constructor(name: string, args: DataArgs = {}, opts?: pulumi.CustomResourceOptions) {
    super(definition, name, args, opts);
  }
}

export interface DataArgs {
  /** The value to hold. */
  readonly input?: unknown;
  /** A change to this value replaces the instance. */
  readonly triggersReplace?: unknown;
}

// Terraform's name and type of each field.
const shape: host.Shape = {
  id: "string",
  input: "dynamic",
  output: "dynamic",
  triggers_replace: "dynamic",
};

const definition: host.HostedType = { provider: providerId, type: "terraform_data", shape };
