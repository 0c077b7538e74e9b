import { GetSecretValueCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { defineDataSource, defineProvider, type Context } from "@iac-interop/core-resources";
import { parseJson, t, valueFromJson } from "@iac-interop/core-values";

const entry = defineDataSource({
  inputs: { name: t.string() },
  outputs: { data: t.dynamic().secret(), versionId: t.string() },
  async read({ name }, { config: client, signal }: Context<SecretsManagerClient>) {
    const found = await client.send(new GetSecretValueCommand({ SecretId: name }), { abortSignal: signal });
    // JSON.parse would do as well, but it rounds a number past 2^53.
    return { data: valueFromJson(parseJson(found.SecretString ?? "null")), versionId: found.VersionId! };
  },
});

export default defineProvider({
  name: "store",
  version: "1.0.0",
  config: { region: t.string().default("us-east-1") },
  configure: ({ region }) => new SecretsManagerClient({ region }),
  dataSources: { entry },
});
