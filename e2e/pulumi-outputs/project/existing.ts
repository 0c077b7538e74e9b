// A dynamic provider as its author already had it. Pulumi serialises it, so each function loads its own modules.
import type * as pulumi from "@pulumi/pulumi";

export const existingProvider: pulumi.dynamic.ResourceProvider = {
  async create({ name, length }) {
    const crypto = await import("node:crypto");
    const aws = await import("@aws-sdk/client-secrets-manager");
    const password = crypto.randomBytes(length).toString("base64url").slice(0, length);
    const { ARN } = await new aws.SecretsManagerClient().send(
      new aws.CreateSecretCommand({ Name: name, SecretString: password }),
    );
    return { id: ARN!, outs: { password, hash: crypto.createHash("sha256").update(password).digest("hex") } };
  },
  async delete(id) {
    const aws = await import("@aws-sdk/client-secrets-manager");
    await new aws.SecretsManagerClient().send(
      new aws.DeleteSecretCommand({ SecretId: id, ForceDeleteWithoutRecovery: true }),
    );
  },
};
