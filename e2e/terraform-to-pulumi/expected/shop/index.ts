import { tf } from "@iac-interop/pulumi-tf-host/tf";
import { alertsTopics, network } from "./main.ts";
import { serviceRoles } from "./access.ts";
import { databasePassword } from "./secrets.ts";

export const subnet_ids = network.subnetIds;

/** Each service's role. */
export const role_arns = tf.output(tf.object(tf.entries(serviceRoles).map(([nameKey, role]) => [nameKey, role.arn])));

export const alerts_topic = alertsTopics[0]?.arn ?? null;

export const database_password = tf.sensitive(databasePassword.result);
