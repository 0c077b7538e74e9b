import { t, tf } from "@iac-interop/pulumi-tf-host/tf";

/** The prefix of every resource's name. */
export const name = tf.variable("name", t.string());
tf.assert(
  tf.can(() => tf.regex("^[a-z][a-z0-9-]*$", name)),
  "The name must be lower case.",
);

export const region = tf.variable("region", t.nullable(t.string().default("us-east-1")));

/** How many availability zones get a subnet. */
export const zoneCount = tf.variable("zone_count", t.number().default(2));

/** The services, each with its own log group and role. */
export const services = tf.variable(
  "services",
  t.map(
    t.object({
      port: t.nullable(t.number()),
      public: t.bool().default(false),
      retention_days: t.number().default(14),
    }),
  ),
);

/** Whether to create the topic for alerts. */
export const alerts = tf.variable("alerts", t.bool().default(true));

export const paymentApiKey = tf.secretVariable("payment_api_key", t.nullable(t.string()));

/** For LocalStack, which S3 Control cannot reach by its own host name. */
export const proxy = tf.variable("proxy", t.string().optional());
