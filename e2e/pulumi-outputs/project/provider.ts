import { createHash, randomBytes } from "node:crypto";
import { CreateSecretCommand, DeleteSecretCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { defineProvider, defineResource } from "@iac-interop/core-resources";
import { t } from "@iac-interop/core-values";

const client = new SecretsManagerClient();

const hashedPassword = defineResource({
  inputs: { name: t.string(), length: t.number() },
  outputs: { password: t.string().secret(), hash: t.string() },
  async create({ name, length }) {
    const password = randomBytes(length).toString("base64url").slice(0, length);
    const { ARN } = await client.send(new CreateSecretCommand({ Name: name, SecretString: password }));
    return { id: ARN!, password, hash: createHash("sha256").update(password).digest("hex") };
  },
  delete: ({ id }) => client.send(new DeleteSecretCommand({ SecretId: id, ForceDeleteWithoutRecovery: true })),
});

export default defineProvider({ name: "vault", version: "1.0.0", resources: { hashedPassword } });
