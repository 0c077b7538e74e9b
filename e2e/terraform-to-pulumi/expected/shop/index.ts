import { tf } from "@iac-interop/pulumi-tf-host/tf";
import { serviceRoles } from "./access.ts";
import { alertsTopic, network } from "./main.ts";
import { databasePassword } from "./secrets.ts";

export const subnet_ids = network.subnetIds;

/** Each service's role. */
export const role_arns = tf.output(tf.mapValues(serviceRoles, (role) => role.arn));

export const alerts_topic = alertsTopic?.arn ?? null;

export const database_password = tf.sensitive(databasePassword.result);
