import * as aws from "./sdks/aws/index.ts";
import * as random from "./sdks/random/index.ts";
import { awsProvider, randomProvider } from "./providers.ts";
import { paymentApiKey, vars } from "./variables.ts";

export const databasePassword = new random.Password("database", {
  length: 24,
  special: false,
}, { provider: randomProvider });

const databaseSecret = new aws.SecretsmanagerSecret("database", {
  name: `${vars.name}/database`,
  recoveryWindowInDays: 0,
}, { provider: awsProvider });

new aws.SecretsmanagerSecretVersion("database", {
  secretId: databaseSecret.id,
  secretString: databasePassword.result,
}, { provider: awsProvider });

new aws.SsmParameter("payment_api_key", {
  name: `/${vars.name}/payment-api-key`,
  type: "SecureString",
  value: paymentApiKey,
}, { provider: awsProvider });
