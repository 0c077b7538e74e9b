import * as pulumi from "@pulumi/pulumi";
import { t, tf } from "@iac-interop/pulumi-tf-host/tf";

export const vars = tf.variables({
  /** The prefix of every resource's name. */
  name: t.string(),
  region: t.nullable(t.string().default("us-east-1")),
  /** How many availability zones get a subnet. */
  zone_count: t.number().default(2),
  /** The services, each with its own log group and role. */
  services: t.map(
    t.object({
      port: t.nullable(t.number()),
      public: t.bool().default(false),
      retention_days: t.number().default(14),
    }),
  ),
  /** Whether to create the topic for alerts. */
  alerts: t.bool().default(true),
  /** For LocalStack, which S3 Control cannot reach by its own host name. */
  proxy: t.string().optional(),
});
if (!tf.can(() => tf.regex("^[a-z][a-z0-9-]*$", vars.name))) {
  throw new pulumi.RunError("The name must be lower case.");
}

export const paymentApiKey = tf.secretVariable("payment_api_key", t.nullable(t.string()));
