// Generated from the provider's schema. `iac-interop sdk` writes it again, so do not edit it.
import * as host from "@iac-interop/pulumi-tf-host";
import type * as pulumi from "@pulumi/pulumi";
import { providerId } from "../provider.ts";

/** Terraform's `tls_private_key`. */
export class PrivateKey extends host.HostedResource {
  declare readonly algorithm: pulumi.Output<string>;
  declare readonly ecdsaCurve: pulumi.Output<string>;
  /** Stored as a secret. */
  declare readonly privateKeyOpenssh: pulumi.Output<string>;
  /** Stored as a secret. */
  declare readonly privateKeyPem: pulumi.Output<string>;
  /** Stored as a secret. */
  declare readonly privateKeyPemPkcs8: pulumi.Output<string>;
  declare readonly publicKeyFingerprintMd5: pulumi.Output<string>;
  declare readonly publicKeyFingerprintSha256: pulumi.Output<string>;
  declare readonly publicKeyOpenssh: pulumi.Output<string>;
  declare readonly publicKeyPem: pulumi.Output<string>;
  declare readonly rsaBits: pulumi.Output<number>;

  constructor(name: string, args: PrivateKeyArgs, opts?: pulumi.CustomResourceOptions) {
    super(definition, name, args, opts);
  }
}

export interface PrivateKeyArgs {
  readonly algorithm: host.Arg<string>;
  readonly ecdsaCurve?: host.Arg<string>;
  readonly rsaBits?: host.Arg<host.Numeric>;
}

// Terraform's name and type of each field.
const shape: host.Shape = {
  algorithm: "string",
  ecdsa_curve: "string",
  id: "string",
  private_key_openssh: "string",
  private_key_pem: "string",
  private_key_pem_pkcs8: "string",
  public_key_fingerprint_md5: "string",
  public_key_fingerprint_sha256: "string",
  public_key_openssh: "string",
  public_key_pem: "string",
  rsa_bits: "number",
};

const definition: host.HostedType = { provider: providerId, type: "tls_private_key", shape };
