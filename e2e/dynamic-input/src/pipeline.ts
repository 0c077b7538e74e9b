import * as secrets from "@aws-sdk/client-secrets-manager";
import { defineResource } from "@iac-interop/core-resources";
import { t } from "@iac-interop/core-values";

const client = new secrets.SecretsManagerClient();

const action = t.blocks({
  name: t.string(),
  provider: t.string(),
  configuration: t.variants("provider", {
    GitHub: { repo: t.string(), branch: t.string().default("main"), oauthToken: t.string().secret() },
    CodeBuild: { project: t.string(), variable: t.blocks({ name: t.string(), value: t.string() }) },
  }),
});

/** LocalStack's open release has no CodePipeline, so a pipeline's definition is kept in Secrets Manager. */
export const pipeline = defineResource({
  inputs: { name: t.string(), stage: t.blocks({ name: t.string(), action }) },
  replaceOn: ["name"],
  async create({ name, stage }) {
    const { ARN } = await client.send(
      new secrets.CreateSecretCommand({ Name: name, SecretString: JSON.stringify(stage) }),
    );
    return { id: ARN! };
  },
  async read({ id }) {
    try {
      const { Name, SecretString } = await client.send(new secrets.GetSecretValueCommand({ SecretId: id }));
      return { name: Name, stage: JSON.parse(SecretString!) };
    } catch (error) {
      if (error instanceof secrets.ResourceNotFoundException) return null;
      throw error;
    }
  },
  async update({ id, stage }) {
    await client.send(new secrets.PutSecretValueCommand({ SecretId: id, SecretString: JSON.stringify(stage) }));
  },
  delete: ({ id }) => client.send(new secrets.DeleteSecretCommand({ SecretId: id, ForceDeleteWithoutRecovery: true })),
});
