// Generated from the provider's schema. `iac-interop sdk` writes it again, so do not edit it.
import * as host from "@iac-interop/pulumi-tf-host";
import type * as pulumi from "@pulumi/pulumi";

/** The lock file has the hashes of its binary. */
export const providerId: host.HostedProviderId = { source: "registry.opentofu.org/hashicorp/tls", version: "4.3.0", needsSettings: false };

/** A configuration of the `tls` provider. */
export class Provider extends host.HostedProvider {
  constructor(name: string, args: ProviderArgs = {}, opts?: pulumi.ResourceOptions) {
    super(providerId, shape, name, args, opts);
  }
}

export interface ProviderArgs {
  readonly proxies?: host.Arg<readonly host.Arg<ProviderProxiesArgs>[]>;
}

export interface ProviderProxiesArgs {
  readonly fromEnv?: host.Arg<boolean>;
  /** Stored as a secret. */
  readonly password?: host.Arg<string>;
  readonly url?: host.Arg<string>;
  readonly username?: host.Arg<string>;
}

// Terraform's name and type of each field.
const shape1: host.Shape = {
  from_env: "bool",
  password: "string",
  url: "string",
  username: "string",
};

const shape: host.Shape = {
  proxy: { name: "proxies", block: "list", type: ["list", ["object", shape1]] },
};
