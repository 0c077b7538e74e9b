// Generated from the provider's schema. `iac-interop sdk` writes it again, so do not edit it.
import * as host from "@iac-interop/pulumi-tf-host";
import type * as pulumi from "@pulumi/pulumi";

/** The lock file has the hashes of its binary. */
export const providerId: host.HostedProviderId = { source: "registry.opentofu.org/hashicorp/random", version: "3.9.0", needsSettings: false };

/** A configuration of the `random` provider. */
export class Provider extends host.HostedProvider {
  constructor(name: string, args: ProviderArgs = {}, opts?: pulumi.ResourceOptions) {
    super(providerId, shape, name, args, opts);
  }
}

export interface ProviderArgs {}

// Terraform's name and type of each field.
const shape: host.Shape = {};
