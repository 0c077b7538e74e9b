import { tf } from "@iac-interop/pulumi-tf-host/tf";
import * as aws from "./sdks/aws/index.ts";
import * as tls from "./sdks/tls/index.ts";
import { awsProvider, tlsProvider } from "./providers.ts";
import { assets } from "./storage.ts";
import { vars } from "./variables.ts";

const readAssetsPolicyDocument = aws.getIamPolicyDocumentOutput({
  statements: [
    {
      actions: ["s3:GetObject"],
      resources: [tf.interpolate`${assets.arn}/*`],
    },
  ],
}, { provider: awsProvider });

const readAssetsPolicy = new aws.IamPolicy("read_assets", {
  name: `${vars.name}-read-assets`,
  policy: readAssetsPolicyDocument.json,
}, { provider: awsProvider });

export const serviceRoles = tf.forEach(vars.services, (key) =>
  new aws.IamRole(`service[${tf.key(key)}]`, {
    name: `${vars.name}-${key}`,
    assumeRolePolicy: tf.jsonencode({
      Version: "2012-10-17",
      Statement: [
        {
          Effect: "Allow",
          Action: "sts:AssumeRole",
          Principal: { Service: "ecs-tasks.amazonaws.com" },
        },
      ],
    }),
  }, { provider: awsProvider }),
);

tf.forEach(serviceRoles, (key, role) =>
  new aws.IamRolePolicyAttachment(`read_assets[${tf.key(key)}]`, {
    role: role.name,
    policyArn: readAssetsPolicy.arn,
  }, { provider: awsProvider }),
);

const deployPrivateKey = new tls.PrivateKey("deploy", {
  algorithm: "RSA",
}, { provider: tlsProvider });

new aws.KeyPair("deploy", {
  keyName: `${vars.name}-deploy`,
  publicKey: deployPrivateKey.publicKeyOpenssh,
}, { provider: awsProvider });
